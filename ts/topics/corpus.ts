// From a table to documents that the core holds.
import type { Engine } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import type { Counts } from "../engine/generated/protocol.js";
import { optionName } from "../engine/options.js";
import { beginReading, type Reading } from "../io/cells.js";
import { isContent } from "../io/chunks.js";
import { withWords, wordsNeeded } from "../io/counts.js";
import { readLines } from "../io/formats/texts.js";
import { ColumnFinder } from "../io/select.js";
import { type Column, place, type Table } from "../io/table.js";
import { applyText, emptyRows, FOR_DOCUMENTS, learnText, textColumn } from "../text/documents.js";
import { TEXT_CHECKS } from "../text/options.js";
import { summariseText, type TextSummary } from "../text/summary.js";
import { PLAIN_TOKENISER } from "../text/tokeniser.js";
import type { Lexicon } from "./model.js";
import type { TopicFitOptions } from "./options.js";

export interface Corpus {
  handle: number;
  reading: Reading;
  finder: ColumnFinder;
  lexicon: Lexicon;
  /** Absent for a file of word counts. */
  column?: Column;
  /** Present where a vocabulary was chosen. */
  cleaning?: TextSummary;
  /** The vocabulary words in each row. A row with none is left out. */
  lengths: Uint32Array;
  leftOut: { row: number; reason: string }[];
  documents: number;
  tokens: number;
  /** The non-zero cells of the document-term matrix. */
  entries: number;
}

interface Counted extends Pick<Corpus, "lexicon" | "column" | "cleaning"> {
  counts: Counts;
  missing?: Uint8Array;
}

async function countText(
  reading: Reading,
  finder: ColumnFinder,
  options: TopicFitOptions,
  known?: Lexicon,
): Promise<Counted> {
  const column = textColumn(reading, finder, options.text, known?.source?.column);
  if (known) {
    const tokeniser = known.source?.tokeniser ?? PLAIN_TOKENISER;
    return {
      ...(await applyText(reading, column, tokeniser, known.keys, options.dropDuplicates)),
      lexicon: known,
      column,
    };
  }
  const text = await learnText(reading, column, options, FOR_DOCUMENTS);
  const { keys, words } = text.vocabulary;
  const lexicon = { keys, words, source: { column: column.name, tokeniser: text.tokeniser } };
  return {
    counts: text.counts,
    missing: text.missing,
    lexicon,
    column,
    cleaning: summariseText(text),
  };
}

async function withVocab(
  engine: Engine,
  table: Table,
  vocab: TopicFitOptions["vocab"],
): Promise<Table> {
  if (vocab === undefined) return table;
  const words = isContent(vocab)
    ? await readLines(engine, { name: "--vocab", content: vocab })
    : [...vocab];
  return withWords(table, words);
}

/** Renumbers words as a model knows them, and drops the others. */
function inTermsOf(known: Lexicon, words: string[], from: Counts): Counts {
  const numbers = new Map(
    [known.words, known.keys].flatMap((list) =>
      list.map((word, number) => [word, number] as const),
    ),
  );
  const renumbered = words.map((word) => numbers.get(word));
  const to = { ends: from.ends.slice(), words: from.words.slice(), counts: from.counts.slice() };
  let kept = 0;
  from.ends.forEach((end, row) => {
    for (let entry = from.ends[row - 1] ?? 0; entry < end; entry++) {
      const number = renumbered[from.words[entry]];
      if (number !== undefined) [to.words[kept], to.counts[kept++]] = [number, from.counts[entry]];
    }
    to.ends[row] = kept;
  });
  return { ends: to.ends, words: to.words.subarray(0, kept), counts: to.counts.subarray(0, kept) };
}

function takeCounts(table: Table, counts: Counts, known?: Lexicon): Counted {
  if (known) {
    // Without words of its own, the file is taken to number them as the model does.
    if (!table.words) withWords({ ...table, matrixColumns: undefined }, known.keys);
    return { counts: table.words ? inTermsOf(known, table.words, counts) : counts, lexicon: known };
  }
  const words =
    table.words ?? Array.from({ length: wordsNeeded(counts) }, (_, word) => String(word));
  return { counts, lexicon: { keys: words, words } };
}

function refuseTextOptions(options: TopicFitOptions, why: string): void {
  const given = Object.keys(TEXT_CHECKS).find(
    (key) => options[key as keyof typeof TEXT_CHECKS] !== undefined,
  );
  if (given)
    throw new InputError(`${optionName(given)} has no effect, because ${why}. Leave it out.`);
}

/** With `known`, the documents are read in a model's own terms. */
export async function prepareCorpus(
  engine: Engine,
  given: Table,
  options: TopicFitOptions,
  known?: Lexicon,
): Promise<Corpus> {
  const table = await withVocab(engine, given, options.vocab);
  if (known) refuseTextOptions(options, "the model's own vocabulary is used");
  else if (table.counts) refuseTextOptions(options, "word counts are taken as they are");
  if (table.counts && options.dropDuplicates)
    throw new InputError(
      "--drop-duplicates needs the text, and this file has word counts. Leave it out.",
    );
  const finder = new ColumnFinder(table);
  const reading = beginReading(engine, table, options);
  const { counts, missing, ...found } = table.counts
    ? takeCounts(table, table.counts, known)
    : await countText(reading, finder, options, known);

  const lengths = new Uint32Array(table.rows);
  for (let row = 0, entry = 0; row < table.rows; row++)
    for (; entry < counts.ends[row]; entry++) lengths[row] += counts.counts[entry];
  const leftOut = emptyRows(reading, { counts, missing });
  if (leftOut.length === table.rows) {
    throw new InputError(
      `${place(table, found.column)}: No document has a word ${known ? "that the model knows" : "in it"}. Check that this is the right file.`,
    );
  }
  return {
    ...found,
    handle: await engine.open("topics.prepare", { counts, words: found.lexicon.keys.length }),
    reading,
    finder,
    lengths,
    leftOut,
    documents: table.rows - leftOut.length,
    tokens: lengths.reduce((sum, length) => sum + length, 0),
    entries: counts.words.length,
  };
}
