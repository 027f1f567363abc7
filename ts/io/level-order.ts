// Puts the levels of an item in their natural order. The order affects only how results are shown.

/** How strong a label is, by the first of these that it has. */
const DEGREES: [RegExp, number][] = [
  [
    /\b(neutral|neither|undecided|mid(dle)?|medium|average|same|maybe|no change)\b|보통|중립|반반|그저/,
    0,
  ],
  [/\b(not (very|so|too|much|really)|hardly|rarely|seldom|almost never)\b/, -0.5],
  [/\b(no|not|none|never|nothing)\b|전혀/, -6],
  [/\b(slight(ly)?|marginal(ly)?|little|few|fair)\b|별로|조금|약간/, 1],
  [/\b(mild(ly)?|occasionally)\b|가끔/, 1.5],
  [/\b(some(what|times)?|partly|partially|tend to|probably)\b|다소|때때로|어느 정도/, 2],
  [/\b(moderate(ly)?|fairly|rather)\b|대체로| 편/, 2.5],
  [/\b(considerabl[ey]|quite|mostly|most of|usually|almost always)\b|상당히|거의/, 3.5],
  [/\b(very|strongly|highly|much|a lot|great deal|definitely)\b|매우|아주|적극|정말/, 4],
  [/\b(extreme(ly)?|completely|totally|always|excellent|terrible|all of)\b|항상|완전/, 5],
];
const NEGATIVE =
  /\b(dis(agree|satisfied|approve|like)|un(likely|satisfied|important|happy|comfortable|true)|ineffective|oppose|poor|bad|terrible|worse|less|low|difficult|false|negative)\b|않|아니|없|못|불만|불필요|비동의|반대|나[쁘쁨쁜]|싫|낮|부정|어렵|(^| )안 /;
const POSITIVE =
  /\b(agree|satisfied|approve|like(ly)?|important|happy|comfortable|effective|support|good|better|more|high|easy|true|positive|severe|often|frequently|yes)\b|그[렇런]|만족|동의|찬성|좋|높|중요|필요|자주|긍정|쉽|있|^[예네]$/;
const NON_ANSWER =
  /^(don't know|do not know|not sure|unsure|other|refused|prefer not|not applicable|no opinion|(잘 )?모[름르]|기타|무응답|해당 ?(사항 ?)?없)/;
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
function inNaturalOrder(keys: readonly string[]): string[] {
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

/** The different keys of some answers: by their codes if the file labels those, or else naturally. */
export function inOrder(
  answers: readonly { key: string; text: string }[],
  isLabelled: boolean,
): string[] {
  const lowestCode = new Map<string, number>();
  for (const { key, text } of answers) {
    const code = Number.isNaN(Number(text)) ? Number.MAX_VALUE : Number(text);
    lowestCode.set(key, Math.min(code, lowestCode.get(key) ?? code));
  }
  const keys = inNaturalOrder([...lowestCode.keys()]);
  return isLabelled
    ? keys.sort((a, b) => (lowestCode.get(a) ?? 0) - (lowestCode.get(b) ?? 0))
    : keys;
}
