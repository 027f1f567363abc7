// What results say about a column of text.
import { type Column, cellText } from "../io/table.js";
import type { LearnedText } from "./documents.js";
import type { DroppedWord } from "./vocabulary.js";

const QUOTES = 3;
const LONGEST_QUOTE = 400;

export interface TextSummary {
  name: string;
  documents: number;
  /** Before and after words were dropped. */
  words: { before: number; after: number };
  tokens: { before: number; after: number };
  minCount: number;
  maxShare: number;
  dropped: { tooCommon: DroppedWord[]; stopWords: string[]; tooRare: number };
}

export function summariseText(name: string, { vocabulary, answered }: LearnedText): TextSummary {
  const { keys, dropped, minCount, maxShare, tokens } = vocabulary;
  const because = (reason: string): typeof dropped =>
    dropped.filter((word) => word.reason === reason);
  return {
    name,
    documents: Math.round(answered),
    words: { before: keys.length + dropped.length, after: keys.length },
    tokens: {
      before: Math.round(dropped.reduce((sum, { count }) => sum + count, tokens)),
      after: Math.round(tokens),
    },
    minCount,
    maxShare,
    dropped: {
      tooCommon: [...because("too common"), ...because("form of a common word")],
      stopWords: because("stop word").map(({ word }) => word),
      tooRare: because("too rare").length,
    },
  };
}

/** The first few different texts of these rows, each on one line and cut to length. */
export function quoteTexts(column: Column, ranked: Iterable<{ row: number }>): string[] {
  const chosen = new Map<string, string>();
  for (const { row } of ranked) {
    const answer = cellText(column, row)
      .normalize()
      .replace(/[\s\p{Cc}]+/gu, " ");
    const letters = answer.toLowerCase().replace(/\P{L}/gu, "");
    const characters = Array.from(answer.slice(0, 2 * LONGEST_QUOTE + 2));
    const shown =
      characters.length > LONGEST_QUOTE
        ? `${characters.slice(0, LONGEST_QUOTE).join("")}…`
        : answer;
    if (!chosen.has(letters)) chosen.set(letters, shown);
    if (chosen.size === QUOTES) break;
  }
  return [...chosen.values()];
}
