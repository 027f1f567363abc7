// Decides which words a model gets.
import type { Terms } from "../engine/generated/protocol.js";
import { keptWords, type TextOptions } from "./options.js";

export interface DroppedWord {
  word: string;
  reason: "stop word" | "too common" | "form of a common word" | "too rare";
  count: number;
  /** The share of the texts that have it. */
  share: number;
}

export interface Vocabulary {
  /** What the tokeniser makes of each word: with stemming, its stem. Most frequent first. */
  keys: string[];
  words: string[];
  /** The mentions of all these words. */
  tokens: number;
  minCount: number;
  maxShare: number;
  dropped: DroppedWord[];
}

/**
 * Words that echo the question are in far more answers than any other. So the ceiling stands well
 * above the twentieth most common word: in short answers it is about 20%, while in long texts, or where
 * all words come from a short list, it rises to spare the ordinary ones.
 */
function defaultMaxShare(shares: number[]): number {
  const ordinary = shares.toSorted((a, b) => b - a)[Math.min(19, shares.length >> 1)] ?? 0;
  return Math.round(100 * Math.min(0.7, Math.max(0.2, ordinary + 0.18, 2.5 * ordinary))) / 100;
}

export function chooseVocabulary(
  terms: Terms,
  documents: number,
  minCount: number,
  options: TextOptions,
): Vocabulary {
  const { keys, labels, counts, isStopWord } = terms;
  const used = keys.map((_, term) => term).filter((term) => counts[term] > 0);
  used.sort((a, b) => counts[b] - counts[a] || (keys[a] < keys[b] ? -1 : 1));
  const shareOf = (term: number): number => terms.documents[term] / documents;
  const candidates = used.filter((term) => !isStopWord[term] && counts[term] >= minCount);
  const maxShare = options.maxShare ?? defaultMaxShare(candidates.map(shareOf));
  const spared = keptWords(options);

  const isSpared = (term: number): boolean => spared.has(labels[term]) || spared.has(keys[term]);
  const isCommon = (term: number): boolean => shareOf(term) > maxShare && !isSpared(term);
  const common = new Set(candidates.filter(isCommon).map((term) => keys[term]));
  // Where "effects" echoes the question, so does "effect".
  const isFormOfCommon = (key: string): boolean =>
    options.language !== "none" && (common.has(`${key}s`) || common.has(key.replace(/s$/, "")));
  const reasonToDrop = (term: number): DroppedWord["reason"] | undefined => {
    if (isStopWord[term]) return "stop word";
    if (counts[term] < minCount) return "too rare";
    if (isCommon(term)) return "too common";
    return isFormOfCommon(keys[term]) && !isSpared(term) ? "form of a common word" : undefined;
  };

  const vocabulary: Vocabulary = {
    keys: [],
    words: [],
    tokens: 0,
    minCount,
    maxShare,
    dropped: [],
  };
  for (const term of used) {
    const [word, count, reason] = [labels[term], counts[term], reasonToDrop(term)];
    if (reason) vocabulary.dropped.push({ word, reason, count, share: shareOf(term) });
    else {
      vocabulary.keys.push(keys[term]);
      vocabulary.words.push(word);
      vocabulary.tokens += count;
    }
  }
  return vocabulary;
}
