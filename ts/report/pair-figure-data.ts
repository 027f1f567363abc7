// The little that the figures of a collocation study need.
import type { Comparison } from "../words/comparison.js";
import type { MeasureName } from "../words/measures.js";
import type { CollocationResult } from "../words/result.js";
import { MOST_IN_FIGURE, NETWORK_PAIRS } from "./figure-names.js";
import { rankedPairs, strengthOf } from "./pair-tables.js";

export const SCATTERED: MeasureName[] = [
  "tScore",
  "logLikelihood",
  "weightedEuclidean",
  "phi",
  "dice",
  "oeRatio",
];
const MOST_DOTS = 400;
const KEYWORDS = 10;

export interface PairFigureData {
  /** `sizes` are how often each of the two words occurs. */
  links: { words: string[]; sizes: number[]; strength: number }[];
  keywords: { group: string; words: { word: string; value: number }[] }[];
  /** By pair, then as in `SCATTERED`. */
  dots: (number | null)[][];
  comparison?: Comparison;
}

export function pairFigureData(result: CollocationResult): PairFigureData {
  const { kind, settings, comparison } = result;
  const pairs = rankedPairs(result);
  const groups = kind === "keywords" ? [...new Set(pairs.map(({ b }) => b ?? ""))] : [];
  const step = Math.ceil(pairs.length / MOST_DOTS);
  return {
    links: pairs.slice(0, NETWORK_PAIRS).map((pair) => ({
      words: [pair.a ?? "", pair.b ?? ""],
      sizes: [pair.o11 + pair.o10, pair.o11 + pair.o01],
      strength: strengthOf(pair, settings.sort),
    })),
    keywords: groups.slice(0, MOST_IN_FIGURE).map((group) => ({
      group,
      words: pairs
        .filter(({ b }) => b === group)
        .slice(0, KEYWORDS)
        .map((pair) => ({ word: pair.a ?? "", value: Math.abs(strengthOf(pair, settings.sort)) })),
    })),
    dots: pairs
      .filter((_, index) => index % step === 0)
      .map((pair) => SCATTERED.map((name) => pair[name])),
    comparison,
  };
}
