import type { Provenance } from "../engine/engine.js";
import type { TextSummary } from "../text/summary.js";
import type { Comparison } from "./comparison.js";
import type { Association } from "./measures.js";
import type { CollocationSettings } from "./options.js";

/** A place where a pair occurs. `match` runs from one word to the other. */
export interface Line {
  /** From 0. */
  row: number;
  before: string;
  match: string;
  after: string;
}

export interface Pair extends Association {
  /** For keywords, the word and its group. `null` for a table without these columns. */
  a: string | null;
  b: string | null;
  /** For the strongest partners of a word. */
  lines?: Line[];
}

/** What each way of finding pairs gives. */
export interface Findings {
  /** The strongest first, and keywords group by group. Ready-made tables keep their order. */
  pairs: Pair[];
  /** How many pairs qualified, of which `top` are given. */
  found: number;
  /** The fewest times that a pair had to occur. */
  minCount?: number;
  cleaning?: TextSummary;
}

export interface CollocationResult extends Findings, Provenance {
  command: "collocations";
  kind: "pairs" | "keywords" | "tables";
  version: string;
  file?: string;
  settings: CollocationSettings;
  comparison?: Comparison;
}
