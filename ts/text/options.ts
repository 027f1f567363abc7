import type { Tokeniser } from "../engine/generated/protocol.js";
import { flag, listOf, numberFrom, oneOf, texts, wholeNumber } from "../engine/options.js";
import { ENGLISH_STOP_WORDS } from "./stop-words.js";

export interface TextOptions {
  /** `none` splits on white space and has no stop words. Default `auto`, which is English. */
  language?: "auto" | "en" | "none";
  /** Counts the forms of an English word as one, shown by its most common form. */
  stem?: boolean;
  /** The fewest mentions that a word needs. Default: by the number of texts. */
  minCount?: number;
  /** Drops words that are in more than this share of the texts. Default: from 0.2 to 0.7, by the data. */
  maxShare?: number;
  /** More words to drop. */
  stopWords?: string | readonly string[];
  /** Words to keep although the stop list or the ceiling would drop them. */
  keepWords?: string | readonly string[];
}

export const TEXT_CHECKS = {
  language: oneOf(["auto", "en", "none"]),
  stem: flag,
  minCount: wholeNumber(1, 1e9),
  maxShare: numberFrom(0, 1),
  stopWords: texts,
  keepWords: texts,
};

export function keptWords({ keepWords, language }: TextOptions): Set<string> {
  return new Set(
    listOf(keepWords).map((word) => (language === "none" ? word : word.toLowerCase()).normalize()),
  );
}

export function tokeniserOf(options: TextOptions): Tokeniser {
  const whiteSpaceOnly = options.language === "none";
  const kept = keptWords(options);
  const stopWords = [...(whiteSpaceOnly ? [] : ENGLISH_STOP_WORDS), ...listOf(options.stopWords)];
  return {
    whiteSpaceOnly,
    stem: options.stem ?? false,
    stopWords: stopWords.filter((word) => !kept.has(word)),
  };
}
