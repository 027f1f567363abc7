// What `expand` returns. Topics keep the numbers that they have in the base.
import type { Provenance } from "../engine/engine.js";
import type { TextSummary } from "../text/summary.js";
import type { TopicModel } from "../topics/model.js";
import type { DocumentTopics, TopicFit } from "../topics/result.js";
import type { VectorUse } from "../topics/word-vectors.js";
import type { Rule } from "./options.js";

export type TopicState = Pick<TopicFit, "tcPmi" | "tcW2v" | "npmi" | "shares" | "topWords">;

export interface ExpansionFit extends TopicState, Pick<TopicFit, "k" | "passes" | "converged"> {
  admit: Rule;
  /** The top words that the base lacked. */
  newTopWords: string[];
  /** How many new words the rule let into no topic, one, and several; and into how many on average. */
  joined: { none: number; one: number; several: number; mean: number | null };
  /** By topic: one less the cosine with what it was. */
  moved: number[];
  /** The words that were kept from the top of too many topics. */
  heldBack: string[];
}

export interface NewWord {
  word: string;
  /** In the outside corpus. */
  count: number;
  documents: number;
  /** What its similarities come from: its vector, or without one the topics of its documents. */
  basis: "vector" | "documents";
  /** The most similar topic, whether it joined or not. Topics count from 1. */
  closest: { topic: number; similarity: number };
  /** Those that it joined and has mentions in, the most first. `like` is the top word nearest to it there. */
  topics: { topic: number; similarity: number; mentions: number; like?: string }[];
}

/** What `--json` prints. */
export interface ExpansionSummary extends Provenance {
  command: "expand";
  version: string;
  file?: string;
  /** Of the outside corpus. `words` counts the base's too. */
  rows: number;
  documents: number;
  tokens: number;
  words: number;
  k: number;
  /** The rule of the model, of `newWords` and of the documents' topics. */
  selected: Rule;
  fits: ExpansionFit[];
  base: TopicState & { file?: string; documents: number; words: number; cleaning?: TextSummary };
  /** Most frequent first. */
  newWords: NewWord[];
  /** New words that were left out for being in too many documents. */
  tooCommon: string[];
  settings: {
    threshold: number;
    isThresholdGiven: boolean;
    minCount: number;
    weight: number;
    listLength: number;
    /** The most topics among whose top words the outside documents could put one word. */
    mostLed: number;
    vectors: VectorUse;
  };
}

export interface ExpansionResult extends ExpansionSummary {
  model: TopicModel;
  /** Of the outside documents. */
  documentTopics: DocumentTopics;
}
