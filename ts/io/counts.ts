// Tables of word counts.
import { InputError } from "../engine/errors.js";
import type { Counts } from "../engine/generated/protocol.js";
import { joinArrays } from "./chunks.js";
import { place, type Table } from "./table.js";
import { counted, formatCount, quoted } from "./wording.js";

export function joinCounts(parts: Counts[]): Counts {
  let entries = 0;
  const ends = parts.map((part) => {
    const before = entries;
    entries += part.words.length;
    return part.ends.map((end) => before + end);
  });
  const [words, counts] = (["words", "counts"] as const).map((key) =>
    joinArrays(
      Uint32Array,
      parts.map((part) => part[key]),
    ),
  );
  return { ends: joinArrays(Uint32Array, ends), words, counts };
}

function transposed({ ends, words, counts }: Counts, columns: number): Counts {
  const next = new Uint32Array(columns + 1);
  for (const column of words) next[column + 1]++;
  for (let column = 0; column < columns; column++) next[column + 1] += next[column];
  const to = { ends: next.slice(1), words: words.slice(), counts: counts.slice() };
  for (let row = 0, entry = 0; row < ends.length; row++) {
    for (; entry < ends[row]; entry++) {
      const at = next[words[entry]]++;
      [to.words[at], to.counts[at]] = [row, counts[entry]];
    }
  }
  return to;
}

/** One more than the highest word number. */
export function wordsNeeded({ words }: Counts): number {
  return 1 + words.reduce((most, word) => Math.max(most, word), 0);
}

/** Names the words of a table of counts. A matrix that has them as its rows is turned. */
export function withWords(table: Table, words: string[]): Table {
  const { counts, matrixColumns = words.length, rows } = table;
  if (!counts) {
    throw new InputError(
      `--vocab goes with an LDA-C or Matrix Market file, and ${place(table)} is a table. Leave it out.`,
    );
  }
  const seen = new Set<string>();
  const repeat = words.findIndex((word) => seen.size === seen.add(word).size);
  if (repeat >= 0) {
    throw new InputError(
      `--vocab, line ${repeat + 1}: ${quoted(words[repeat])} is listed twice. Each word needs one line.`,
    );
  }
  if (matrixColumns !== words.length) {
    if (rows === words.length) {
      const turned = { counts: transposed(counts, matrixColumns), rows: matrixColumns };
      return { ...table, ...turned, matrixColumns: rows, words };
    }
    throw new InputError(
      `${place(table)} has ${counted(rows, "row")} and ${counted(matrixColumns, "column")}, but the vocabulary has ${formatCount(words.length)} words. Give the --vocab that belongs to this file.`,
    );
  }
  const needed = wordsNeeded(counts);
  if (needed > words.length) {
    const entry = counts.words.indexOf(needed - 1);
    const row = counts.ends.findIndex((end) => end > entry);
    throw new InputError(
      `${place(table, undefined, row)} has word number ${needed - 1}, but the vocabulary has ${counted(words.length, "word")}, numbered from 0. Give the --vocab that belongs to this file.`,
    );
  }
  return { ...table, words };
}
