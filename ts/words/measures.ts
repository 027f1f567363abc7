// The association measures of 2x2 tables.
import type { Engine } from "../engine/engine.js";
import type { Measure } from "../engine/generated/protocol.js";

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

/** Takes four cells for each table. */
export async function measureTables(
  engine: Engine,
  cells: Float64Array,
  { smoothing, sort }: { smoothing: number; sort: Ranking },
): Promise<Association[]> {
  const names = ["e11", ...Object.keys(MEASURES), ...P_VALUES] as (keyof Association)[];
  const measures = names.with(0, "expected" as never) as Measure[];
  const associations: Association[] = [];
  await engine.inSlices(1000, async (tables) => {
    const part = cells.subarray(4 * associations.length, 4 * (associations.length + tables));
    const found = await engine.call("pairs.measure", {
      cells: part,
      smoothing,
      measures,
      ranking: coreMeasure(sort),
    });
    found.strengths.forEach((_, table) => {
      const [o11, o10, o01, o00] = part.subarray(4 * table);
      const association = { o11, o10, o01, o00 } as Association;
      names.forEach((name, index) => {
        const value = found.values[index][table];
        association[name] = (Number.isFinite(value) ? value : null) as number;
      });
      association.fisherP =
        association.fisherLog10P === null ? null : 10 ** association.fisherLog10P;
      associations.push(association);
    });
    return 4 * associations.length === cells.length || undefined;
  });
  return associations;
}
