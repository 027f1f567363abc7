// The shapes of text on which whole analyses are timed.
import { join } from "node:path";
import { type CorpusShape, writeCorpus } from "./generated-corpus.js";
import type { Analysis, Shape } from "./shapes.js";

const USUAL: CorpusShape = { documents: 2000, tokens: 100, words: 10_000, topics: 20 };
const HUGE_VOCABULARY = { words: 1_000_000 };

function textShape(
  command: string,
  title: string,
  differences: Partial<CorpusShape>,
  options: Analysis["options"] = {},
): Shape {
  return {
    title: `\`${command}\`: ${title}`,
    async prepare(folder, scale) {
      const shape = { ...USUAL, ...differences };
      const documents = scale * shape.documents;
      const file = writeCorpus(join(folder, "texts.jsonl"), { ...shape, documents });
      if (command !== "expand") return { command, files: [file], options };
      const base = writeCorpus(join(folder, "base.jsonl"), { ...shape, seed: 2 });
      return { command, files: [file], options, base };
    },
  };
}

export const TEXT_SHAPES: Shape[] = [
  textShape("lda", "20,000 documents of 8 tokens", { documents: 20_000, tokens: 8 }, { k: 20 }),
  textShape("lda", "30 documents of 10,000 tokens", { documents: 30, tokens: 10_000 }, { k: 20 }),
  textShape("lda", "2,000 documents from a million words", HUGE_VOCABULARY, { k: 20, minCount: 1 }),
  textShape(
    "lda",
    "600 documents, 500 topics, 30 passes",
    { documents: 600 },
    { k: 500, passes: 30 },
  ),
  textShape(
    "sample-size",
    "500 documents, 5 repeats",
    { documents: 500, topics: 10 },
    { repeats: 5 },
  ),
  textShape("expand", "2,000 documents, from a base of 2,000", {}, { k: 20 }),
  textShape("vectors", "2,000 documents", {}),
  textShape("dtm", "2,000 documents from a million words", HUGE_VOCABULARY, { minCount: 1 }),
  textShape("collocations", "the same, in windows of 5", HUGE_VOCABULARY, { window: 5 }),
];
