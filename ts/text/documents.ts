// The one way from a column of text to a vocabulary and a document-term matrix.
import { InputError } from "../engine/errors.js";
import type { Counts, Strings } from "../engine/generated/protocol.js";
import { fault, type Reading } from "../io/cells.js";
import type { ColumnFinder } from "../io/select.js";
import { type Column, place } from "../io/table.js";
import { counted, listed, quoted } from "../io/wording.js";
import {
  readTerms,
  selectRows,
  type Terms,
  type TokenCorpus,
  tokenise,
  weighDocuments,
} from "./corpus.js";
import type { DocumentOptions } from "./options.js";
import { joinPhrases, PHRASES } from "./phrases.js";
import { settingsFor, type TextSettings } from "./settings.js";
import { isTokenised, type Tokeniser, tokeniserOf } from "./tokeniser.js";
import { chooseVocabulary, type Vocabulary, whyNoWords } from "./vocabulary.js";

export interface Documents {
  counts: Counts;
  /** 1 for a row without a text. */
  missing: Uint8Array;
}

export interface PreparedText {
  corpus: TokenCorpus;
  settings: TextSettings;
  tokeniser: Tokeniser;
  terms: Terms;
  vocabulary: Vocabulary;
  /** By document of the corpus. */
  weights: Float64Array;
  /** The total weight of the rows that have a text. */
  answered: number;
  /** Each document before its phrases were joined, if that was asked for. */
  tokenTexts?: Strings;
}

export interface LearnedText extends PreparedText, Documents {
  /** The number of words in each row, before any were dropped. */
  lengths: Float64Array;
}

export interface Needs {
  /** From the number of texts. */
  defaultMinCount(documents: number): number;
  defaultMaxShare?: number;
  tokenTexts?: boolean;
}

/** For analyses of documents, where a rare word costs little. */
export const FOR_DOCUMENTS: Needs = {
  defaultMinCount: (documents) => Math.max(2, Math.min(5, Math.floor(documents / 100))),
};

/** `usual` is the name to look for when no option gives one. */
export function textColumn(
  { table }: Reading,
  finder: ColumnFinder,
  name: string | undefined,
  usual = "text",
): Column {
  if (table.rows === 0)
    throw new InputError(
      `${place(table)} has no documents. Give a file with one document per row.`,
    );
  if (table.counts)
    throw new InputError(`${place(table)} has word counts, and this needs the text.`);
  if (name !== undefined) return finder.one(name, "--text");
  const column =
    table.columns.length === 1
      ? table.columns[0]
      : (finder.find(table.roles?.text ?? usual) ?? finder.find("text"));
  if (column) return column;
  throw new InputError(
    `Name the column of text with --text. ${place(table)} has ${listed(table.columns.map((other) => quoted(other.name, 30)))}.`,
  );
}

/** Tokenises a column, and chooses its vocabulary. */
export async function prepareText(
  reading: Reading,
  column: Column,
  options: Omit<DocumentOptions, "text">,
  needs: Needs,
): Promise<PreparedText> {
  const { engine } = reading;
  const settings = await settingsFor(engine, options, column);
  const tokeniser = tokeniserOf(reading, column, settings);
  const corpus = await tokenise(reading, column, tokeniser, options.dropDuplicates);
  if (options.pos !== undefined && !corpus.hasKorean)
    throw fault(
      reading,
      column,
      undefined,
      "--pos is for Korean, and none was analysed here. Leave it out.",
    );
  const tokenTexts = needs.tokenTexts
    ? await engine.call("corpus.prepared", corpus.handle)
    : undefined;
  const weights = weighDocuments(corpus);
  const answered = weights.reduce((sum, weight) => sum + weight, 0);
  const minCount = settings.minCount ?? needs.defaultMinCount(answered);
  if (settings.phrases || settings.phrases === 0) {
    const leastNpmi = settings.phrases === true ? PHRASES.npmi : settings.phrases;
    tokeniser.phrases = await joinPhrases(corpus, weights, leastNpmi, minCount);
  }
  const terms = await readTerms(corpus, weights);
  const bounds = { maxShare: needs.defaultMaxShare, ...settings, minCount };
  const vocabulary = chooseVocabulary(terms, answered, bounds, isTokenised(tokeniser, column));
  if (vocabulary.keys.length === 0) throw fault(reading, column, undefined, whyNoWords(vocabulary));
  return { corpus, settings, tokeniser, terms, vocabulary, weights, answered, tokenTexts };
}

export async function countWords(corpus: TokenCorpus, keys: string[]): Promise<Documents> {
  const selection = selectRows(corpus, keys);
  return {
    counts: await corpus.reading.engine.call("corpus.counts", selection),
    missing: selection.missing,
  };
}

/** Chooses a vocabulary for a column, and counts its words. */
export async function learnText(...asked: Parameters<typeof prepareText>): Promise<LearnedText> {
  const text = await prepareText(...asked);
  const { corpus, terms, vocabulary } = text;
  const documents = await countWords(corpus, vocabulary.keys);
  corpus.reading.engine.dispose(corpus.handle);
  const lengths = new Float64Array(corpus.column.codes).map((document, row) =>
    documents.missing[row] ? 0 : terms.lengths[document],
  );
  return { ...text, ...documents, lengths };
}

/** Tokenises a column as another was. */
export async function retokenise(
  reading: Reading,
  column: Column,
  tokeniser: Tokeniser,
  dropDuplicates = false,
): Promise<TokenCorpus> {
  const corpus = await tokenise(reading, column, tokeniser, dropDuplicates);
  for (const phrases of tokeniser.phrases ?? [])
    await reading.engine.call("corpus.join", { corpus: corpus.handle, phrases });
  return corpus;
}

/** Counts the words of a known vocabulary. */
export async function applyText(
  reading: Reading,
  column: Column,
  tokeniser: Tokeniser,
  keys: string[],
): Promise<Documents> {
  const corpus = await retokenise(reading, column, tokeniser);
  const documents = await countWords(corpus, keys);
  reading.engine.dispose(corpus.handle);
  return documents;
}

/** The rows without any vocabulary word, each with the reason. Warns of those that are news. */
export function emptyRows(
  { excluded, warnings }: Reading,
  { counts: { ends }, missing }: Pick<Documents, "counts"> & Partial<Documents>,
): { row: number; reason: string }[] {
  const rows: { row: number; reason: string }[] = [];
  for (let row = 0; row < ends.length; row++) {
    if (ends[row] === (row === 0 ? 0 : ends[row - 1]))
      rows.push({
        row,
        reason: excluded.get(row) ?? (missing?.[row] ? "no text" : "no vocabulary word"),
      });
  }
  if (rows.length > excluded.size)
    warnings.push(
      `Left out: ${counted(rows.length - excluded.size, "document")} without any vocabulary word.`,
    );
  return rows;
}
