import type { LcaSummary } from "../classes/result.js";
import type { ExpansionSummary } from "../expansion/result.js";
import type { LdaSummary, SampleSizeResult } from "../topics/result.js";
import type { VectorSummary } from "../vectors/vectors.js";
import type { DtmSummary } from "../words/dtm.js";
import type { CollocationResult } from "../words/result.js";

/** A result that has a report. */
export type Summary =
  | LcaSummary
  | LdaSummary
  | SampleSizeResult
  | DtmSummary
  | CollocationResult
  | ExpansionSummary
  | VectorSummary;
