// Each document's topics.
import { eachRowPart, resultInParts } from "../io/by-row.js";
import { betweenStages } from "../io/cells.js";
import { joinArrays } from "../io/chunks.js";
import { type LabelColumns, readRowLabels } from "../io/row-labels.js";
import { Shelf, type Stored } from "../io/shelf.js";
import type { Corpus } from "./corpus.js";
import type { Examples } from "./examples.js";
import type { DocumentTopics } from "./result.js";

const SHARES_PER_PART = 100_000;

/** The shares of the rows from `start` on, topic after topic. Writes their main topics to `topics`. */
async function inferShares(
  { handle, reading: { engine, table } }: Corpus,
  model: number,
  k: number,
  start: number,
  topics: Uint32Array,
): Promise<Float32Array> {
  const [query, rows] = [{ model, threads: engine.threads }, topics.length];
  const shares = new Float32Array(k * rows).fill(Number.NaN);
  let row = 0;
  await engine.inSlices(128, async (budget) => {
    engine.report({
      stage: "Finding each document's topics",
      done: start + row,
      total: table.rows,
    });
    const end = Math.min(rows, row + budget);
    const range = { corpus: handle, first: start + row, end: start + end };
    const found = await engine.call("topics.shares", { query, rows: range });
    for (let at = 0; row < end; row++, at += k) {
      if (topics[row] === 0) continue;
      let main = 0;
      for (let topic = 0; topic < k; topic++) {
        shares[topic * rows + row] = found[at + topic];
        if (found[at + topic] > found[at + main]) main = topic;
      }
      topics[row] = main + 1;
    }
    return row === rows || undefined;
  });
  return shares;
}

function sharesOf(all: Stored<Float32Array>, topic: number, k: number): Float32Array {
  return all.subarray((topic * all.length) / k, ((topic + 1) * all.length) / k);
}

export async function findDocumentTopics(
  corpus: Corpus,
  model: number,
  k: number,
  labels: LabelColumns = { carried: [] },
  examples?: Examples,
): Promise<DocumentTopics> {
  const { leftOut, reading } = corpus;
  const topics = new Uint32Array(reading.table.rows).fill(1);
  for (const { row } of leftOut) topics[row] = 0;
  const byTopic = <T>(make: (topic: number) => T): T[] =>
    Array.from({ length: k }, (_, topic) => make(topic));
  const columnsOf = (all: Float32Array): Float32Array[] =>
    byTopic((topic) => sharesOf(all, topic, k));
  const infer = async (start: number, own: Uint32Array): Promise<Float32Array> => {
    const all = await inferShares(corpus, model, k, start, own);
    examples?.add(columnsOf(all), start);
    return all;
  };
  if (!reading.streams) {
    const all = await infer(0, topics);
    return {
      ...readRowLabels(labels),
      topics,
      shares: columnsOf(all),
      leftOut,
    };
  }
  await betweenStages(reading);
  const [shelf, size] = [new Shelf(), Math.ceil(SHARES_PER_PART / k)];
  const parts: { topics: Uint32Array; stored: Stored<Float32Array> }[] = [];
  for (let start = 0; start < topics.length; start += size) {
    const own = topics.subarray(start, start + size);
    parts.push({ topics: own, stored: shelf.put(await infer(start, own)) });
  }
  await betweenStages(reading);
  const pieces = parts.map(({ topics, stored }) => ({
    rows: topics.length,
    fields: { topics },
    load(): Pick<DocumentTopics, "shares"> {
      const all = stored.subarray();
      return { shares: columnsOf(all) };
    },
  }));
  return resultInParts<DocumentTopics, "shares">(
    { topics, leftOut },
    labels,
    pieces,
    ["shares"],
    () => ({
      shares: byTopic((topic) =>
        joinArrays(
          Float32Array,
          parts.map(({ stored }) => sharesOf(stored, topic, k)),
        ),
      ),
    }),
  );
}

/** Topics from 0, as the core compares them. A row that was left out is never looked at. */
export function mainTopics({ topics }: DocumentTopics): Uint32Array {
  return topics.map((topic) => Math.max(0, topic - 1));
}

/** The mean shares of the documents with each key, in ascending order, and how many have NaN. */
export async function meanShares(
  { reading: { engine } }: Corpus,
  documents: DocumentTopics,
  keyOf: (row: number) => number,
): Promise<{ means: { key: number; documents: number; shares: number[] }[]; without: number }> {
  const totals = new Map<number, { documents: number; sums: Float64Array }>();
  for (const { topics, shares, firstRow } of eachRowPart(documents)) {
    await engine.breathe();
    for (let at = 0; at < topics.length; at++) {
      if (topics[at] === 0) continue;
      const key = keyOf(firstRow + at);
      const total = totals.get(key) ?? { documents: 0, sums: new Float64Array(shares.length) };
      if (total.documents++ === 0) totals.set(key, total);
      for (let topic = 0; topic < shares.length; topic++) total.sums[topic] += shares[topic][at];
    }
  }
  const without = totals.get(Number.NaN)?.documents ?? 0;
  totals.delete(Number.NaN);
  const means = Array.from(totals, ([key, { documents, sums }]) => ({
    key,
    documents,
    shares: Array.from(sums, (sum) => sum / documents),
  }));
  return { means: means.sort((a, b) => a.key - b.key), without };
}
