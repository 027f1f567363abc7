// Puts the levels of an item in their natural order. The order affects only how results are shown.

/** How strong a label is, by the first of these that it has. */
const DEGREES: [RegExp, number][] = [
  [/\b(neutral|neither|undecided|medium|average|same|maybe|no change)\b/, 0],
  [/\b(not (very|so|too|much)|hardly|rarely|seldom|almost never)\b/, 0.5],
  [/\b(no|not|none|never|nothing)\b/, -6],
  [/\b(slight(ly)?|marginal(ly)?|little|few|fair)\b/, 1],
  [/\b(mild(ly)?|occasionally)\b/, 1.5],
  [/\b(some(what|times)?|partly|partially|tend to|probably)\b/, 2],
  [/\b(moderate(ly)?|fairly|rather)\b/, 2.5],
  [/\b(considerabl[ey]|quite|mostly|most of|usually|almost always)\b/, 3.5],
  [/\b(very|strongly|highly|much|a lot|great deal|definitely)\b/, 4],
  [/\b(extreme(ly)?|completely|totally|always|excellent|terrible|all of)\b/, 5],
];
const NEGATIVE =
  /\b(dis(agree|satisfied|approve|like)|un(likely|satisfied|important|happy|comfortable|true)|ineffective|oppose|poor|bad|terrible|worse|less|low|difficult|false|negative)\b/;
const POSITIVE =
  /\b(agree|satisfied|approve|like(ly)?|important|happy|comfortable|effective|support|good|better|more|high|easy|true|positive|severe|often|frequently|yes)\b/;
const NON_ANSWER =
  /^(don't know|do not know|not sure|unsure|other|refused|prefer not|not applicable|no opinion)/;
const PLAIN_DEGREE = 3;

function rank(key: string): number | undefined {
  const degree = DEGREES.find(([words]) => words.test(key))?.[1];
  if (degree !== undefined && degree <= 0) return degree;
  if (NEGATIVE.test(key)) return -(degree ?? PLAIN_DEGREE);
  return degree ?? (POSITIVE.test(key) ? PLAIN_DEGREE : undefined);
}

function firstNumber(key: string): number | undefined {
  const [digits] = /(?<![\w)] ?)-?\d+([.,]\d+)?|\d+/.exec(key.replace(/,(\d{3})\b/g, "$1")) ?? [];
  if (digits === undefined) return undefined;
  const isBelow = /^(<|under|below|less|fewer|up to)/.test(key);
  const isAbove = /^(>|over|above|more)/.test(key);
  return Number(digits.replace(",", ".")) + (isBelow ? -1e-6 : isAbove ? 1e-6 : 0);
}

/** Sorts answer keys: a rating scale from low to high, then by number, then by alphabet. */
export function inNaturalOrder(keys: readonly string[]): string[] {
  const alphabetical = keys.toSorted();
  const answers = alphabetical.filter((key) => !NON_ANSWER.test(key));
  const ranks = answers.map(rank);
  const isScale =
    !ranks.includes(undefined) &&
    new Set(ranks).size === ranks.length &&
    !answers.some((key) => /^\d/.test(key));
  const position = (key: string): number =>
    isScale
      ? (rank(key) ?? 0)
      : (firstNumber(key) ?? (/^(none|never)\b/.test(key) ? -1 : 1) * Number.MAX_VALUE);
  answers.sort((a, b) => position(a) - position(b));
  return [...answers, ...alphabetical.filter((key) => NON_ANSWER.test(key))];
}
