import { InputError } from "../engine/errors.js";
import {
  checkOptions,
  flag,
  numberFrom,
  oneOf,
  optionName,
  text,
  wholeNumber,
} from "../engine/options.js";
import { DOCUMENT_CHECKS, type DocumentOptions, TEXT_CHECKS } from "../text/options.js";
import { RANKINGS, type Ranking } from "./measures.js";

export interface CollocationOptions extends DocumentOptions {
  /** Takes each row as a ready-made table, in the columns `o11`, `o10`, `o01` and `o00`. */
  tables?: boolean;
  /** Pairs of words at most this many places apart, in either order. Default: adjacent words, in order. */
  window?: number;
  /** Pairs of words in one sentence, or in one document. */
  within?: "sentence" | "document";
  /** Only the partners of this word, with lines in which they occur. */
  word?: string;
  /** A column of groups, to find each one's keywords against the rest. */
  group?: string;
  /** The measure to rank by. Default `logLikelihood`. */
  sort?: Ranking;
  /** How many pairs to give. Default 10,000, or for keywords 100 per group. */
  top?: number;
  /** Adds this to each cell first. Default 0. */
  smoothing?: number;
  /** Ranks the pairs that occur less than chance would have it, instead of more. */
  avoiding?: boolean;
  /** `false` quotes no lines. */
  examples?: boolean;
}

export interface CollocationSettings
  extends Pick<CollocationOptions, "window" | "within" | "word" | "group"> {
  sort: Ranking;
  top: number;
  smoothing: number;
  avoiding: boolean;
}

const CHECKS = {
  ...DOCUMENT_CHECKS,
  tables: flag,
  window: wholeNumber(1, 1000),
  within: oneOf(["sentence", "document"]),
  word: text,
  group: text,
  sort: oneOf(RANKINGS),
  top: wholeNumber(1, 1_000_000),
  smoothing: numberFrom(0, 1000),
  avoiding: flag,
  examples: flag,
};

const CONFLICTS = {
  tables: [
    "window",
    "within",
    "word",
    "group",
    "top",
    "text",
    "dropDuplicates",
    ...Object.keys(TEXT_CHECKS),
  ],
  group: ["window", "within", "word"],
  window: ["within"],
};

/** Throws for bad options, before any data is read. */
export function checkCollocationOptions(options: CollocationOptions): CollocationSettings {
  checkOptions(options, CHECKS);
  const isGiven = (key: string): boolean => Boolean(options[key as keyof CollocationOptions]);
  for (const [key, others] of Object.entries(CONFLICTS)) {
    const other = isGiven(key) && others.find(isGiven);
    if (other)
      throw new InputError(
        `${optionName(other)} does not go with ${optionName(key)}. Leave one out.`,
      );
  }
  const {
    window,
    within,
    word,
    group,
    sort = "logLikelihood",
    smoothing = 0,
    avoiding = false,
  } = options;
  return {
    window,
    within,
    word,
    group,
    sort,
    smoothing,
    avoiding,
    top: options.top ?? (group ? 100 : 10_000),
  };
}
