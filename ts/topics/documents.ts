// Each document's topics.
import { type LabelColumns, readRowLabels } from "../io/row-labels.js";
import type { Column } from "../io/table.js";
import { quoteTexts } from "../text/summary.js";
import type { Corpus } from "./corpus.js";
import type { DocumentTopics } from "./result.js";

const EXAMPLE_CANDIDATES = 24;

export async function findDocumentTopics(
  corpus: Corpus,
  model: number,
  k: number,
  labels: LabelColumns = { carried: [] },
): Promise<DocumentTopics> {
  const { lengths, leftOut, reading } = corpus;
  const { engine } = reading;
  const query = { model, corpus: corpus.handle, threads: engine.threads };
  const shares = Array.from({ length: k }, () => new Float32Array(lengths.length).fill(Number.NaN));
  const topics = new Uint32Array(lengths.length);
  let first = 0;
  await engine.inSlices(128, async (rows) => {
    engine.report({ stage: "Finding each document's topics", done: first, total: lengths.length });
    const end = Math.min(lengths.length, first + rows);
    const found = await engine.call("topics.shares", { query, first, end });
    for (let at = 0; first < end; first++, at += k) {
      if (lengths[first] === 0) continue;
      let main = 0;
      for (let topic = 0; topic < k; topic++) {
        shares[topic][first] = found[at + topic];
        if (found[at + topic] > found[at + main]) main = topic;
      }
      topics[first] = main + 1;
    }
    return first === lengths.length || undefined;
  });
  return { ...readRowLabels(labels), topics, shares, leftOut };
}

/** Topics from 0, as the core compares them. A row that was left out is never looked at. */
export function mainTopics({ topics }: DocumentTopics): Uint32Array {
  return topics.map((topic) => Math.max(0, topic - 1));
}

/** The documents with the largest share of a topic. */
export function examplesOf(column: Column, shares: Float32Array): string[] {
  const best: { row: number; share: number }[] = [];
  for (let row = 0, least = 0; row < shares.length; row++) {
    if (!(shares[row] > least)) continue;
    best.splice(best.findLastIndex(({ share }) => share >= shares[row]) + 1, 0, {
      row,
      share: shares[row],
    });
    if (best.length > EXAMPLE_CANDIDATES) least = best.pop()?.share ?? 0;
  }
  return quoteTexts(column, best);
}
