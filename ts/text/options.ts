import * as z from "zod/mini";
import { flag, numberFrom, oneOf, text, texts, wholeNumber } from "../engine/options.js";
import { isContent } from "../io/chunks.js";
import { ROW_CHECKS, type RowOptions } from "../io/row-options.js";

/** Words with commas or line breaks between them, or the content of such a file. */
type Words = string | Uint8Array | ArrayBuffer | Blob;
export type WordList = Words | readonly Words[];

/** How text is cut into words. */
export interface SplittingOptions {
  /**
   * Default `auto`, which like `ko` takes English words and Korean nouns. `en` leaves Korean as it
   * is written. `none` splits on white space alone, and has no stop words.
   */
  language?: "auto" | "en" | "ko" | "none";
  /** For text that is already tokenised: the character between its words. */
  separator?: string;
  /** Of Korean: any of `nouns`, `verbs`, `adjectives` and `adverbs`. Default `nouns`. */
  pos?: string | readonly string[];
  /** Cuts Korean compounds into their nouns. A negating prefix still stays attached. */
  splitCompounds?: boolean;
  /** Words and phrases to keep whole, such as `C++`, `New York` or `갓생`. */
  dictionary?: WordList;
}

export interface TextOptions extends SplittingOptions {
  /** Counts the forms of an English word as one, shown by its most common form. */
  stem?: boolean;
  /** More words to drop. */
  stopWords?: WordList;
  /** `false` turns the built-in stop words off. */
  defaultStopWords?: boolean;
  /** Words to keep although the stop list or the ceiling would drop them. */
  keepWords?: WordList;
  /** `{ car: ["auto", "automobile"] }`, or lines such as `car, auto, automobile`. */
  synonyms?: WordList | Readonly<Record<string, string | readonly string[]>>;
  /** Joins strong collocations into single terms. A number is the NPMI that they need; `true` means 0.5. */
  phrases?: boolean | number;
  /** The fewest mentions that a word needs. Default: by the number of texts. */
  minCount?: number;
  /** The fewest texts that a word must be in. Default 1. */
  minDocuments?: number;
  /** Drops words that are in more than this share of the texts. Default: from 0.2 to 0.7, by the data. */
  maxShare?: number;
  /** The fewest characters that a word needs. */
  minLength?: number;
  /** Keeps only this many words, the most frequent. */
  maxWords?: number;
}

const words = z.custom((value) => isContent(value));
const wordList = z.optional(
  z.union([words, z.array(words)], { error: "words, or the content of a file of them" }),
);

export const SPLITTING_CHECKS = {
  language: oneOf(["auto", "en", "ko", "none"]),
  separator: z.optional(
    z.string({ error: "one character" }).check(z.length(1, { error: "one character" })),
  ),
  pos: texts,
  splitCompounds: flag,
  dictionary: wordList,
};

export const TEXT_CHECKS = {
  ...SPLITTING_CHECKS,
  stem: flag,
  stopWords: wordList,
  defaultStopWords: flag,
  keepWords: wordList,
  synonyms: z.union([wordList, z.record(z.string(), texts)], {
    error: "sets of words, or the content of a file of them",
  }),
  phrases: z.union([numberFrom(0, 1), z.boolean()], { error: "a number from 0 to 1" }),
  minCount: wholeNumber(1, 1e9),
  minDocuments: wholeNumber(1, 1e9),
  maxShare: numberFrom(0, 1),
  minLength: wholeNumber(1, 100),
  maxWords: wholeNumber(1, 1e7),
};

/** Options of every analysis that takes each row as a document. */
export interface DocumentOptions extends RowOptions, TextOptions {
  /** The column of text. Default: the only column, or the one called `text`. */
  text?: string;
  /** Leaves out documents that repeat an earlier one, apart from case, spacing and punctuation. */
  dropDuplicates?: boolean;
}

export const DOCUMENT_CHECKS = { ...ROW_CHECKS, ...TEXT_CHECKS, text, dropDuplicates: flag };
