// What the latent class functions return. Arrays by class start with class 1, the largest.
import type { Provenance } from "../engine/engine.js";
import type { RowLabels } from "../io/row-labels.js";
import type { TextSummary } from "../text/summary.js";
import type { ClassModel } from "./model.js";
import type { Criterion } from "./options.js";

export interface ItemProfile {
  name: string;
  label?: string;
  levels: string[];
  /** By class, then level. */
  probabilities: number[][];
}

export interface CountProfile {
  name: string;
  means: number[];
  /** For negative binomial counts: the variance is mean + dispersion · mean². */
  dispersion?: number;
}

export interface ContinuousProfile {
  name: string;
  means: number[];
  variances: number[];
}

export interface RankedWord {
  word: string;
  /** Mentions per text or, with length as an exposure, the word's share of all mentions. */
  rate: number;
  /** G² of the class against the others; negative if the class uses the word less. */
  g2: number | null;
}

export interface TextProfile {
  name: string;
  /** Words per text, before any were dropped. */
  meanLength: (number | null)[];
  frequent: RankedWord[][];
  distinctive: RankedWord[][];
}

export interface Profiles {
  items: ItemProfile[];
  counts: CountProfile[];
  continuous: ContinuousProfile[];
}

export interface ClassFit extends Profiles, Record<Criterion, number> {
  k: number;
  /** Set these to show your own names for the classes in a report. */
  names?: string[];
  logLik: number;
  /** The number of free parameters. */
  parameters: number;
  /** Relative entropy, from 0 to 1. */
  entropy: number | null;
  shares: number[];
  /** Standard errors are not computed. */
  sharesSe: null;
  converged: boolean;
  iterations: number;
  starts: {
    run: number;
    atBest: number;
    refits: number;
    /** If the best is not replicated: its mean adjusted Rand index with the next best starts. */
    agreement: number | null;
  };
  /** How many rows have each class as their most likely. */
  assigned: number[];
  /** For the rows assigned to each class, their mean posterior of every class. */
  averagePosteriors: (number | null)[][];
  texts: TextProfile[];
  /** The 30 words of the first text with the highest rates. */
  topWords?: string[][];
}

export interface ClassTextSummary extends TextSummary {
  /** Of the selected model, by class. Absent if examples are turned off. */
  typicalAnswers?: string[][];
}

export interface LcaSettings {
  criterion: Criterion;
  tolerance: number;
  maxIterations: number;
  countFamily: "poisson" | "negbin";
  equalVariances: boolean;
  lengthExposure: boolean;
  recode: string[];
  missing: string[];
  weights?: string;
  samplingWeights?: string;
}

export const CLASS_COMMANDS = ["lca", "lta", "jlca", "lcpa", "latentTree"] as const;
export type ClassCommand = (typeof CLASS_COMMANDS)[number];

export function isClassResult<R extends { command: string }>(
  result: R,
): result is Extract<R, { command: ClassCommand }> {
  return CLASS_COMMANDS.some((command) => command === result.command);
}

/** What `--json` prints. */
export interface LcaSummary extends Provenance {
  command: ClassCommand;
  version: string;
  file?: string;
  n: number;
  rows: { read: number; used: number };
  /** For each indicator, how many of the rows used lack it, and what its file says of it. */
  missingAnswers: { column: string; rows: number; label?: string; declaredMissing?: string[] }[];
  selected: number;
  fits: ClassFit[];
  texts: ClassTextSummary[];
  settings: LcaSettings;
}

/** One entry per input row, in input order. */
export interface Posterior extends RowLabels {
  /** The most likely class from 1, or 0 for a row that was left out. */
  classes: Uint8Array;
  /** One array per class, with NaN for a row that was left out. */
  probabilities: Float64Array[];
  /** Rows count from 0. */
  leftOut: { row: number; reason: string }[];
}

export interface LcaResult extends LcaSummary {
  /** The selected model. */
  model: ClassModel;
  posterior: Posterior;
}

export function selectedFit({ fits, selected }: LcaSummary): ClassFit {
  return fits.find((fit) => fit.k === selected) ?? fits[0];
}
