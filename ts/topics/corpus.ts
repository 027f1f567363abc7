// From a table to documents that the core holds.
import type { Engine } from "../engine/engine.js";
import { FileError, InputError } from "../engine/errors.js";
import type { Counts } from "../engine/generated/protocol.js";
import { optionName } from "../engine/options.js";
import type { Reading } from "../io/cells.js";
import { isContent } from "../io/chunks.js";
import { MissingCodes } from "../io/missing.js";
import { readWordList } from "../io/read-ldac.js";
import { ColumnFinder } from "../io/select.js";
import { type Column, place, type Table } from "../io/table.js";
import { counted, listed, quoted } from "../io/wording.js";
import { applyText, learnText } from "../text/documents.js";
import { TEXT_CHECKS, tokeniserOf } from "../text/options.js";
import { summariseText, type TextSummary } from "../text/summary.js";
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

function defaultMinCount(documents: number): number {
  return Math.max(2, Math.min(5, Math.floor(documents / 100)));
}

function textColumn(
  { table }: Reading,
  finder: ColumnFinder,
  name: string | undefined,
  usual = "text",
): Column {
  const column =
    name === undefined
      ? table.columns.length === 1
        ? table.columns[0]
        : finder.find(usual)
      : finder.one(name, "--text");
  if (column) return column;
  throw new InputError(
    `Name the column of text with --text. ${place(table)} has ${listed(table.columns.map((other) => quoted(other.name, 30)))}.`,
  );
}

async function countText(
  reading: Reading,
  finder: ColumnFinder,
  options: TopicFitOptions,
  known?: Lexicon,
): Promise<Counted> {
  if (options.vocab !== undefined)
    throw new InputError(
      `--vocab goes with an LDA-C file, and ${place(reading.table)} is a table. Leave it out.`,
    );
  const column = textColumn(reading, finder, options.text, known?.source?.column);
  if (known) {
    const tokeniser = known.source?.tokeniser ?? { ...tokeniserOf({}), stopWords: [] };
    return { ...(await applyText(reading, column, tokeniser, known.keys)), lexicon: known, column };
  }
  const text = await learnText(reading, column, options, defaultMinCount);
  const { keys, words } = text.vocabulary;
  const lexicon = { keys, words, source: { column: column.name, tokeniser: text.tokeniser } };
  return {
    counts: text.counts,
    missing: text.missing,
    lexicon,
    column,
    cleaning: summariseText(column.name, text),
  };
}

async function givenWords(vocab: TopicFitOptions["vocab"]): Promise<string[] | undefined> {
  const words = isContent(vocab)
    ? await readWordList(vocab).catch(namingVocab)
    : vocab && [...vocab];
  const seen = new Set<string>();
  const repeat = words?.findIndex((word) => seen.size === seen.add(word).size) ?? -1;
  if (words && repeat >= 0)
    throw new InputError(
      `--vocab, line ${repeat + 1}: ${quoted(words[repeat])} is listed twice. Each word needs one line.`,
    );
  return words;
}

function namingVocab(error: unknown): never {
  throw error instanceof FileError ? error.in("--vocab") : error;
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

async function takeCounts(
  table: Table,
  counts: Counts,
  options: TopicFitOptions,
  known?: Lexicon,
): Promise<Counted> {
  const given = await givenWords(options.vocab);
  const needed = 1 + counts.words.reduce((most, word) => Math.max(most, word), 0);
  const words = given ?? known?.words ?? Array.from({ length: needed }, (_, word) => String(word));
  if (needed > words.length) {
    const row = counts.ends.findIndex((end) => end > counts.words.indexOf(needed - 1));
    throw new InputError(
      `${place(table, undefined, row)} has word number ${needed - 1}, but the vocabulary has ${counted(words.length, "word")}, numbered from 0. Give the --vocab that belongs to this file.`,
    );
  }
  if (known) return { counts: given ? inTermsOf(known, given, counts) : counts, lexicon: known };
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
  table: Table,
  options: TopicFitOptions,
  known?: Lexicon,
): Promise<Corpus> {
  if (table.rows === 0)
    throw new InputError(
      `${place(table)} has no documents. Give a file with one document per row.`,
    );
  if (known) refuseTextOptions(options, "the model's own vocabulary is used");
  else if (table.counts)
    refuseTextOptions(options, "the word counts of an LDA-C file are taken as they are");
  const finder = new ColumnFinder(table);
  const reading: Reading = {
    engine,
    table,
    missing: new MissingCodes(options.missing),
    warnings: [],
  };
  const { counts, missing, ...found } = table.counts
    ? await takeCounts(table, table.counts, options, known)
    : await countText(reading, finder, options, known);

  const lengths = new Uint32Array(table.rows);
  const leftOut: Corpus["leftOut"] = [];
  for (let row = 0, entry = 0; row < table.rows; row++) {
    for (; entry < counts.ends[row]; entry++) lengths[row] += counts.counts[entry];
    if (lengths[row] === 0)
      leftOut.push({ row, reason: missing?.[row] ? "no text" : "no vocabulary word" });
  }
  if (leftOut.length === table.rows) {
    throw new InputError(
      `${place(table, found.column)}: No document has a word ${known ? "that the model knows" : "in it"}. Check that this is the right file.`,
    );
  }
  if (leftOut.length > 0)
    reading.warnings.push(
      `Left out: ${counted(leftOut.length, "document")} without any vocabulary word.`,
    );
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
