// From a table to documents that the core holds.
import type { Engine } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import { place, type Table } from "../io/table.js";
import { emptyRows, FOR_DOCUMENTS, prepareText, textColumn } from "../text/documents.js";
import { summariseText, type TextSummary } from "../text/summary.js";
import type { Lexicon } from "./model.js";
import type { TopicFitOptions } from "./options.js";
import { countIn, openSource, refuseTextOptions, type Source } from "./source.js";

export interface Corpus extends Source {
  handle: number;
  lexicon: Lexicon;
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

export async function holdCorpus(source: Source, lexicon: Lexicon): Promise<Corpus> {
  const { engine, table } = source.reading;
  const { counts, missing } = await countIn(source, lexicon);
  const lengths = new Uint32Array(table.rows);
  for (let row = 0, entry = 0; row < table.rows; row++)
    for (; entry < counts.ends[row]; entry++) lengths[row] += counts.counts[entry];
  const leftOut = emptyRows(source.reading, { counts, missing });
  if (leftOut.length === table.rows) {
    throw new InputError(
      `${place(table, source.text?.column)}: No document has a word that the model knows. Check that this is the right file.`,
    );
  }
  return {
    ...source,
    handle: await engine.open("topics.prepare", { counts, words: lexicon.keys.length }),
    lexicon,
    lengths,
    leftOut,
    documents: table.rows - leftOut.length,
    tokens: lengths.reduce((sum, length) => sum + length, 0),
    entries: counts.words.length,
  };
}

/** With `known`, the documents are read in a model's own terms. */
export async function prepareCorpus(
  engine: Engine,
  table: Table,
  options: TopicFitOptions,
  known?: Lexicon,
): Promise<Corpus> {
  if (known) refuseTextOptions(options, "the model's own vocabulary is used");
  else if (table.counts) refuseTextOptions(options, "word counts are taken as they are");
  const source = await openSource(engine, table, options, known);
  const { reading, finder } = source;
  if (known) return holdCorpus(source, known);
  const { words: named } = reading.table;
  if (named) return holdCorpus(source, { keys: named, words: named });

  const column = textColumn(reading, finder, options.text);
  const text = await prepareText(reading, column, options, FOR_DOCUMENTS);
  const { keys, words } = text.vocabulary;
  const cleaning = summariseText(text);
  const tooCommon = cleaning.dropped.tooCommon.map(({ word }) => word);
  const lexicon = {
    keys,
    words,
    source: { column: column.name, tokeniser: text.tokeniser, tooCommon },
  };
  return { ...(await holdCorpus({ ...source, text: text.corpus }, lexicon)), cleaning };
}
