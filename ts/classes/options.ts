import {
  flag,
  numberFrom,
  oneOf,
  seed,
  text,
  texts,
  textsOrNumbers,
  wholeNumber,
} from "../engine/options.js";
import { ROW_CHECKS, type RowOptions } from "../io/row-options.js";
import type { ColumnList } from "../io/select.js";
import { TEXT_CHECKS, type TextOptions } from "../text/options.js";

export const CRITERIA = ["bic", "aic", "caic", "sabic"] as const;
export type Criterion = (typeof CRITERIA)[number];

export const MOST_CLASSES = 100;

export interface SearchOptions {
  /** The exact number of independent starts. Default: by the data, and more until the best is replicated. */
  starts?: number;
  /** The most passes over the data in one run. Default 5000. */
  maxIterations?: number;
  /** A run has converged when a pass gains less log-likelihood than this per row. Default 1e-9. */
  tolerance?: number;
  /** Default 1. */
  seed?: number;
}

export interface LcaOptions extends RowOptions, SearchOptions, TextOptions {
  /** Categorical indicators. */
  items?: ColumnList;
  /** Count indicators. */
  counts?: ColumnList;
  /** Normal indicators. */
  continuous?: ColumnList;
  /** Free-text indicators. */
  text?: ColumnList;
  /** The numbers of classes to fit: `4`, `"1-6"` or `[2, 3, 4]`. Default `"1-6"`. */
  k?: number | string | readonly number[];
  /** The criterion that selects among them. Default `bic`. */
  select?: Criterion;
  /** Default `poisson`. */
  countFamily?: "poisson" | "negbin";
  /** Gives each continuous column one variance for all classes. */
  equalVariances?: boolean;
  /** Takes each text's length as given, so that classes differ in what was written and not in how much. */
  lengthExposure?: boolean;
  /** Merges levels of an item, as in `"rating=1-2:low,3-5:high"`. */
  recode?: string | readonly string[];
  /** A column of whole-number frequencies. */
  weights?: string;
  /** A column of survey weights, which are rescaled to sum to the number of rows. */
  samplingWeights?: string;
  /** `false` leaves typical answers, which quote respondents, out of the result. */
  examples?: boolean;
}

export const LCA_CHECKS = {
  ...ROW_CHECKS,
  ...TEXT_CHECKS,
  starts: wholeNumber(1, 100_000),
  maxIterations: wholeNumber(1, 10_000_000),
  tolerance: numberFrom(0, 1),
  seed,
  items: texts,
  counts: texts,
  continuous: texts,
  text: texts,
  k: textsOrNumbers,
  select: oneOf(CRITERIA),
  countFamily: oneOf(["poisson", "negbin"]),
  equalVariances: flag,
  lengthExposure: flag,
  recode: texts,
  weights: text,
  samplingWeights: text,
  examples: flag,
};
