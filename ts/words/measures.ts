// The association measures of 2x2 tables.
import type { Engine } from "../engine/engine.js";
import type { Measure } from "../engine/generated/protocol.js";
import type { Pair } from "./result.js";

/** What pairs can be ranked by: each one's name for people, and what it favours. */
export const MEASURES = {
  logLikelihood: ["G²", "Frequent pairs with firm evidence. A good default."],
  simpleLogLikelihood: ["Simple G²", "The same as G², from the joint count alone."],
  tScore: ["t-score", "The most frequent pairs, even if they are only a little above chance."],
  weightedEuclidean: ["Weighted distance", "Frequent pairs, much as the t-score does."],
  chiSquared: ["χ²", "Rare words that seldom occur apart. Its p-value fails where e11 is below 5."],
  chiSquaredYates: ["χ² Yates", "The same as χ², a little less for rare pairs."],
  phi: ["φ", "Words that seldom occur apart, however rare. It orders pairs as χ² does."],
  zScore: ["z-score", "Rare pairs, much as χ² does."],
  oeRatio: ["O/E", "The rarest pairs: the size of the effect, with no regard for evidence."],
  pmi: ["PMI", "The rarest pairs. It is the logarithm of O/E."],
  npmi: [
    "NPMI",
    "Fixed expressions. It is PMI scaled to reach 1 where two words only occur together.",
  ],
  dice: ["Dice", "Fixed expressions of two equally frequent words."],
} as const satisfies Partial<Record<Measure, readonly [string, string]>>;

export type MeasureName = keyof typeof MEASURES;
export type Ranking = MeasureName | "o11" | "fisherP";
export const RANKINGS = [...Object.keys(MEASURES), "o11", "fisherP"] as Ranking[];

const P_VALUES = ["logLikelihoodP", "chiSquaredP", "chiSquaredYatesP", "fisherLog10P"] as const;

/** An undefined value is `null`. */
export interface Association
  extends Record<MeasureName | (typeof P_VALUES)[number] | "e11" | "fisherP", number | null> {
  /** Both words, only the first, only the second, and neither. Never smoothed. */
  o11: number;
  o10: number;
  o01: number;
  o00: number;
}

export function coreMeasure(ranking: Ranking): Measure {
  return ranking === "o11" ? "observed" : ranking === "fisherP" ? "fisherLog10P" : ranking;
}

export function isAvoiding({ o11, o10, o01, o00 }: Association): boolean {
  return o11 * o00 < o10 * o01;
}

/** Takes four cells for each table, and the two words of each by its number. */
export async function measureTables(
  engine: Engine,
  cells: Float64Array,
  smoothing: number,
  wordsOf: (table: number) => [string | null, string | null],
): Promise<Pair[]> {
  const measures: Measure[] = [
    "expected",
    ...(Object.keys(MEASURES) as MeasureName[]),
    ...P_VALUES,
  ];
  const pairs: Pair[] = [];
  await engine.inSlices(4000, async (tables) => {
    const part = cells.subarray(4 * pairs.length, 4 * (pairs.length + tables));
    const { values } = await engine.call("pairs.measure", {
      cells: part,
      smoothing,
      measures,
      ranking: "observed",
    });
    const columns = Object.fromEntries(measures.map((name, index) => [name, values[index]]));
    for (let table = 0; 4 * table < part.length; table++) {
      const [a, b] = wordsOf(pairs.length);
      const at = (column: Float64Array): number | null =>
        Number.isFinite(column[table]) ? column[table] : null;
      const fisherLog10P = at(columns.fisherLog10P);
      // Written out, because an object built key by key takes ten times as long.
      pairs.push({
        a,
        b,
        o11: part[4 * table],
        o10: part[4 * table + 1],
        o01: part[4 * table + 2],
        o00: part[4 * table + 3],
        e11: at(columns.expected),
        logLikelihood: at(columns.logLikelihood),
        simpleLogLikelihood: at(columns.simpleLogLikelihood),
        chiSquared: at(columns.chiSquared),
        chiSquaredYates: at(columns.chiSquaredYates),
        phi: at(columns.phi),
        tScore: at(columns.tScore),
        zScore: at(columns.zScore),
        oeRatio: at(columns.oeRatio),
        pmi: at(columns.pmi),
        npmi: at(columns.npmi),
        dice: at(columns.dice),
        weightedEuclidean: at(columns.weightedEuclidean),
        logLikelihoodP: at(columns.logLikelihoodP),
        chiSquaredP: at(columns.chiSquaredP),
        chiSquaredYatesP: at(columns.chiSquaredYatesP),
        fisherP: fisherLog10P === null ? null : 10 ** fisherLog10P,
        fisherLog10P,
      });
    }
    return 4 * pairs.length === cells.length || undefined;
  });
  return pairs;
}
