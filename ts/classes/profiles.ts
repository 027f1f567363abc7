// Names the numbers of a fitted model.
import type { Engine } from "../engine/engine.js";
import type { Block, TextSet } from "./model.js";
import type { Profiles, RankedWord, TextProfile } from "./result.js";

const TOP_WORDS = 30;
/** Below this many mentions in a class, a word is there only by the floor on rates. */
const LEAST_MENTIONS = 0.01;

export function describeIndicators(blocks: Block[]): Profiles {
  const profiles: Profiles = { items: [], counts: [], continuous: [] };
  for (const block of blocks) {
    const { set } = block;
    if (set.family === "categorical") {
      let first = 0;
      for (const { name, label, levels } of set.items) {
        profiles.items.push({
          name,
          label,
          levels,
          probabilities: block.byClass(first, levels.length),
        });
        first += levels.length;
      }
    } else if (set.family !== "text") {
      set.columns.forEach((name, j) => {
        const [means, second] = [block.row(j), block.row(set.columns.length + j)];
        if (set.family === "normal") profiles.continuous.push({ name, means, variances: second });
        else profiles.counts.push({ name, means, dispersion: second[0] });
      });
    }
  }
  return profiles;
}

/** Each class's sums over the rows that have the text. */
export interface TextTotals {
  documents: number[];
  allWords: number[];
  vocabularyWords: number[];
}

function leading(scores: ArrayLike<number>): number[] {
  const cutoff = Float64Array.from(scores).sort().at(-TOP_WORDS) ?? -Infinity;
  const indices = Array.from(scores, (_, word) => word).filter((word) => scores[word] >= cutoff);
  return indices.sort((a, b) => scores[b] - scores[a]).slice(0, TOP_WORDS);
}

export async function describeText(
  engine: Engine,
  block: Block<TextSet>,
  totals: TextTotals,
): Promise<TextProfile> {
  const { column, words, givenLength } = block.set;
  const rates = block.byClass(0, words.length);
  const exposures = givenLength ? totals.vocabularyWords : totals.documents;
  const mentions = rates.map((ofClass, c) =>
    new Float64Array(ofClass).map((rate) => rate * exposures[c]),
  );
  const scores = await engine.call("keywords", mentions);
  const ranked = (c: number, word: number): RankedWord => ({
    word: words[word],
    rate: rates[c][word],
    g2: block.classes > 1 ? scores[c][word] : null,
  });
  return {
    name: column,
    meanLength: totals.documents.map((documents, c) =>
      documents > 1e-6 ? totals.allWords[c] / documents : null,
    ),
    frequent: rates.map((ofClass, c) => leading(ofClass).map((word) => ranked(c, word))),
    distinctive: scores.map((ofClass, c) =>
      leading(ofClass)
        .filter(
          (word) => block.classes > 1 && ofClass[word] > 0 && mentions[c][word] >= LEAST_MENTIONS,
        )
        .map((word) => ranked(c, word)),
    ),
  };
}
