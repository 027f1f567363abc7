// The tables and sentences of a collocation study.
import { counted, formatCount, listed, quoted } from "../io/wording.js";
import { isAvoiding, MEASURES, type MeasureName, type Ranking } from "../words/measures.js";
import type { CollocationResult, Pair } from "../words/result.js";
import { columns, type Format, type ReportTable } from "./table.js";
import { droppedTable, splittingSentence, vocabularySentence } from "./text.js";

export function measureName(ranking: Ranking): string {
  return ranking === "o11" ? "Count" : ranking === "fisherP" ? "Fisher's p" : MEASURES[ranking][0];
}

/** Higher for a stronger pair, on whichever side of chance the ranking is. */
export function strengthOf(pair: Pair, ranking: Ranking): number {
  const value = ranking === "fisherP" ? pair.fisherLog10P : pair[ranking];
  if (value === null) return -Infinity;
  return isAvoiding(pair) && (ranking === "oeRatio" || ranking === "dice")
    ? -value
    : Math.abs(value);
}

/** Ready-made tables come in any order, and may be on the other side of chance. */
export function rankedPairs({ pairs, settings, kind }: CollocationResult): Pair[] {
  if (kind !== "tables") return pairs;
  return pairs
    .map((pair, row) => ({ ...pair, a: pair.a ?? `row ${row + 1}` }))
    .filter((pair) => isAvoiding(pair) === settings.avoiding)
    .sort((a, b) => strengthOf(b, settings.sort) - strengthOf(a, settings.sort));
}

function wordColumns({ kind }: CollocationResult): ReportTable["columns"] {
  return columns(
    kind === "keywords" ? { Word: "text", Group: "text" } : { First: "text", Second: "text" },
  );
}

/** For people: these pairs, with these measures. */
export function rankingTable(
  result: CollocationResult,
  pairs: Pair[],
  measures: Ranking[],
): ReportTable {
  const { sort, avoiding } = result.settings;
  const shown = [...new Set(["o11" as const, sort, ...measures])];
  const formatOf = (ranking: Ranking): Format => (ranking === "o11" ? "count" : "significant");
  return {
    name: "pairs",
    title: `${result.kind === "keywords" ? "Keywords" : "Pairs"}${avoiding ? " below chance" : ""}, by ${measureName(sort)}`,
    columns: [
      ...wordColumns(result),
      ...shown.map((ranking) => ({ heading: measureName(ranking), format: formatOf(ranking) })),
    ],
    rows: pairs.map((pair) => [pair.a, pair.b ?? "", ...shown.map((ranking) => pair[ranking])]),
    sortKeys: pairs.map((pair) => [
      null,
      null,
      ...shown.map((ranking) => strengthOf(pair, ranking)),
    ]),
  };
}

/** For programs: every pair, with the names of the JSON. */
function allPairs({ pairs }: CollocationResult): ReportTable {
  const keys = Object.keys(pairs[0] ?? {}).filter((key) => key !== "lines") as Exclude<
    keyof Pair,
    "lines"
  >[];
  return {
    name: "pairs",
    title: "All pairs",
    columns: keys.map((heading, index) => ({
      heading,
      format: index < 2 ? "text" : "significant",
    })),
    rows: pairs.map((pair) => keys.map((key) => pair[key])),
  };
}

function lineTable({ pairs }: CollocationResult): ReportTable {
  return {
    name: "lines",
    title: "Lines",
    columns: columns({
      First: "text",
      Second: "text",
      Row: "count",
      Before: "text",
      Match: "text",
      After: "text",
    }),
    rows: pairs.flatMap(({ a, b, lines = [] }) =>
      lines.map(({ row, before, match, after }) => [a, b, row + 1, before, match, after]),
    ),
  };
}

function correlationTable({ comparison }: CollocationResult): ReportTable {
  const { measures = [], correlations = [] } = comparison ?? {};
  return {
    name: "correlations",
    title: "Correlations of the measures",
    columns: [
      ...columns({ Measure: "text" }),
      ...measures.map((name) => ({ heading: measureName(name), format: 2 })),
    ],
    rows: measures.map((name, index) => [measureName(name), ...correlations[index]]),
  };
}

export const MEASURE_TABLE: ReportTable = {
  name: "measures",
  title: "What each measure favours",
  note: "A good short list is the t-score, G², φ and O/E.",
  columns: columns({ Measure: "text", Key: "text", Favours: "text" }),
  rows: Object.entries(MEASURES).map(([key, [name, favours]]) => [name, key, favours]),
};

export function pairTables(result: CollocationResult): ReportTable[] {
  return [
    allPairs(result),
    lineTable(result),
    correlationTable(result),
    MEASURE_TABLE,
    droppedTable(result.cleaning ? [result.cleaning] : []),
  ];
}

export function findingSentence(result: CollocationResult): string {
  const { kind, settings, found, pairs, minCount = 1, cleaning } = result;
  const { window, within, word, group, avoiding } = settings;
  const side = `${avoiding ? "less" : "more"} often than chance would have it`;
  if (!cleaning)
    return `Of ${counted(found, "table")}, ${formatCount(rankedPairs(result).length)} have words that meet ${side}.`;
  const near = window
    ? `at most ${counted(window, "place")} apart`
    : within
      ? `in one ${within}`
      : "side by side";
  const what =
    kind === "keywords"
      ? `${counted(found, "word")} of a group of ${quoted(group ?? "")} occur`
      : `${counted(found, "pair")}${word === undefined ? " of words" : ` with ${quoted(word)}`} occur ${near}`;
  const cut =
    pairs.length < found
      ? ` The strongest ${formatCount(pairs.length)} are given, and --top gives more.`
      : "";
  return `In ${counted(cleaning.documents, "document")} with ${counted(cleaning.tokens.before, "token")}, ${what} ${minCount > 1 ? `at least ${formatCount(minCount)} times and ` : ""}${side}.${cut}`;
}

export function comparisonSentence({ comparison }: CollocationResult): string {
  if (!comparison) return "";
  const [first, second] = comparison.groups.map((group: MeasureName[]) =>
    listed(group.map(measureName)),
  );
  return `Over these ${formatCount(comparison.pairs)} pairs, the measures fall into two groups: ${first}; and ${second}. The simple G² rises with G² at a slope of ${comparison.slope.toFixed(2)}.`;
}

export function pairMethods({ kind, settings, cleaning, version }: CollocationResult): string {
  const { window, within, smoothing } = settings;
  const sample = within
    ? `Each table counts ${within}s.`
    : `Each table counts the pairs of words ${window ? `at most ${counted(window, "place")} apart in a sentence, once from each side` : "that are adjacent in a sentence"}. Dropped words keep their places, and count in the margins.`;
  return [
    `Association measures were computed with latentkit ${version}.`,
    cleaning && `${splittingSentence(cleaning)} ${vocabularySentence(cleaning)}`,
    kind === "pairs" && sample,
    kind === "keywords" &&
      "Each table counts the mentions of the remaining words, in one group and in all the others.",
    smoothing > 0 && `${smoothing} was added to each cell, except for Fisher's exact test.`,
    "The p-values are not corrected for the number of tests.",
  ]
    .filter(Boolean)
    .join(" ");
}
