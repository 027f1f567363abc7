// From a column of text to sequences of terms, which the core holds.
import { InputError } from "../engine/errors.js";
import type {
  BlockOf,
  Selection,
  Splitting,
  Strings,
  WeighedBlock,
} from "../engine/generated/protocol.js";
import { exclude, fault, isUsed, type Reading, weighCodes } from "../io/cells.js";
import { LONGEST_MISSING_CODE } from "../io/missing.js";
import { codedPartsOf } from "../io/parts.js";
import { loadAll, neededDisk } from "../io/shelf.js";
import { byteLengthAt, packStrings, sliceStrings, stringAt, unpackStrings } from "../io/strings.js";
import { type CodedPart, type Column, place } from "../io/table.js";
import { quoted } from "../io/wording.js";
import type { Tokeniser } from "./tokeniser.js";

const CHUNK_BYTES = 1 << 19;
const MOST_DUPLICATES = 1e7;
/** Between the words that the user's own function gives. */
export const OWN_SEPARATOR = "\t";

/** Some rows of a column, and the core's block of them. Its documents are their distinct values. */
export interface TextPart extends CodedPart {
  of: BlockOf;
  firstRow: number;
  /** By document. */
  isMissing: Uint8Array;
}

export interface TokenCorpus {
  reading: Reading;
  handle: number;
  column: Column;
  /** One, unless the column is on disk. */
  parts: TextPart[];
  /** Where the core keeps the words of such a column. */
  folder?: string;
  /** Whether any Korean was analysed. */
  hasKorean: boolean;
}

/** By term. One that is no word has a count of zero. */
export interface Terms {
  /** What the tokeniser makes of a word: with stemming, its stem. */
  keys: string[];
  labels: string[];
  isStopWord: Uint8Array;
  counts: Float64Array;
  documents: Float64Array;
  /** By row: its words, stop words included. */
  lengths: Uint32Array;
  /** The total weight of the rows that have a text. */
  answered: number;
}

function splittingOf(tokeniser: Tokeniser, column: Column): Splitting {
  const separator = tokeniser.isOwn ? OWN_SEPARATOR : (column.separator ?? tokeniser.separator);
  if (separator) return { separator };
  return tokeniser.whiteSpaceOnly ? "whiteSpace" : tokeniser.korean ? "wordsAndKorean" : "words";
}

async function byOwnFunction({ tokenise }: Reading, texts: Strings): Promise<Strings> {
  if (!tokenise) {
    throw new InputError(
      "This model's words came from a tokeniser function. Give the same one as the option `tokenise`, in the library.",
    );
  }
  const tokenised: string[] = [];
  for (const text of unpackStrings(texts)) {
    const words = text === "" ? [] : await tokenise(text);
    if (!Array.isArray(words) || words.some((word) => typeof word !== "string"))
      throw new InputError(
        `The tokeniser function must return a list of words, and did not for ${quoted(text)}.`,
      );
    // The separator in front keeps a first word such as "[" from passing for a printed list.
    tokenised.push(
      ["", ...words.map((word) => word.replaceAll(OWN_SEPARATOR, " "))].join(OWN_SEPARATOR),
    );
  }
  return packStrings(tokenised);
}

async function addDocuments(corpus: TokenCorpus, part: TextPart, isOwn: boolean): Promise<void> {
  const { reading, handle, column } = corpus;
  const [{ engine, missing, table }, { isMissing, firstRow, codes }] = [reading, part];
  const values = loadAll<Strings>(part.values);
  // In prepared text, only an empty cell is missing.
  const longest = column.prepared ? 0 : missing.codes.length > 0 ? LONGEST_MISSING_CODE : 8;
  for (let done = 0; done < isMissing.length; ) {
    engine.report({
      stage: `Finding the words of ${quoted(column.name)}`,
      done: firstRow + Math.floor((codes.length * done) / isMissing.length),
      total: table.rows,
    });
    const texts = sliceStrings(values, done, CHUNK_BYTES);
    await engine.call("corpus.add", {
      corpus: handle,
      texts: isOwn ? await byOwnFunction(reading, texts) : texts,
    });
    for (const end = done + texts.ends.length; done < end; done++)
      isMissing[done] = Number(
        byteLengthAt(values, done) <= longest && missing.has(stringAt(values, done)),
      );
  }
  await engine.call("corpus.shelve", handle);
}

async function excludeDuplicates({ reading, parts }: TokenCorpus): Promise<void> {
  // By document of the whole corpus: the first row that has it, from 1.
  const firstRows = new Uint32Array(parts.reduce((sum, part) => sum + part.isMissing.length, 0));
  const repeats = new Map<number, string>();
  let before = 0;
  for (const { of, codes, firstRow, isMissing } of parts) {
    const originals = await reading.engine.call("corpus.originals", { of, before });
    codes.subarray().forEach((document: number, at: number) => {
      const [row, original] = [firstRow + at, originals[document]];
      if (isMissing[document] || !isUsed(reading, row)) return;
      if (firstRows[original] === 0) firstRows[original] = row + 1;
      else repeats.set(row, `duplicate of row ${firstRows[original]}`);
    });
    if (repeats.size > MOST_DUPLICATES)
      throw new InputError(
        "--drop-duplicates passes the limit of 10 million duplicates. Remove them first.",
      );
    before += isMissing.length;
  }
  exclude(reading, repeats, "whose text repeats an earlier one");
}

async function rewrite({ reading, parts }: TokenCorpus): Promise<void> {
  for (const { of } of parts) await reading.engine.call("corpus.rewrite", of);
}

/** Makes one term of each of these sequences of terms. */
export async function joinTerms(corpus: TokenCorpus, phrases: string[][]): Promise<void> {
  await corpus.reading.engine.call("corpus.join", { corpus: corpus.handle, phrases });
  await rewrite(corpus);
}

/** Applies all of a tokeniser but its phrases. */
export async function tokenise(
  reading: Reading,
  column: Column,
  tokeniser: Tokeniser,
  dropDuplicates = false,
): Promise<TokenCorpus> {
  const { engine } = reading;
  const folder = column.parts && neededDisk().folder();
  const { stem, stopWords, dictionary = [], synonyms = [], korean } = tokeniser;
  const isPrepared = column.prepared !== undefined;
  const splitting = splittingOf(tokeniser, column);
  const handle = await engine.open("corpus.open", {
    splitting,
    isPrepared,
    findsDuplicates: dropDuplicates,
    stem,
    stopWords,
    dictionary,
    synonyms,
    folder,
  });
  let rows = 0;
  const parts = codedPartsOf(column).map(({ values, codes }, block): TextPart => {
    const [of, isMissing] = [{ corpus: handle, block }, new Uint8Array(values.ends.length)];
    rows += codes.length;
    return { values, codes, of, isMissing, firstRow: rows - codes.length };
  });
  const corpus = { reading, handle, column, parts, folder, hasKorean: false };
  if (column.caveat) reading.warnings.push(`${place(reading.table, column)}: ${column.caveat}`);
  for (const part of parts)
    await addDocuments(corpus, part, Boolean(tokeniser.isOwn) && !isPrepared);
  if (dropDuplicates) await excludeDuplicates(corpus);

  const forms = unpackStrings(await engine.call("corpus.forms", handle));
  const analyses =
    korean && forms.length > 0
      ? await (await import("./korean/forms.js")).readForms(engine, forms, {
          ...korean,
          dictionary,
        })
      : [];
  await engine.call("corpus.settle", { corpus: handle, texts: packStrings(analyses) });
  await rewrite(corpus);
  return { ...corpus, hasKorean: forms.length > 0 };
}

/** With each document's weight: that of all the rows that have it. */
export function weighed({ reading }: TokenCorpus, part: TextPart): WeighedBlock {
  const { of, codes, isMissing, firstRow } = part;
  const weights = weighCodes(reading, codes.subarray(), isMissing.length, firstRow);
  return { of, weights: weights.map((weight, document) => (isMissing[document] ? 0 : weight)) };
}

export async function readTerms(corpus: TokenCorpus): Promise<Terms> {
  const { reading, handle, column, parts } = corpus;
  const lengths = new Uint32Array(reading.table.rows);
  let answered = 0;
  for (const part of parts) {
    const [block, codes] = [weighed(corpus, part), part.codes.subarray()];
    const ofDocument = await reading.engine.call("corpus.tally", block);
    for (let at = 0; at < codes.length; at++) lengths[part.firstRow + at] = ofDocument[codes[at]];
    answered = block.weights.reduce((sum, weight) => sum + weight, answered);
  }
  if (answered === 0)
    throw fault(reading, column, undefined, "Every text is missing. Take it out of --text.");
  const terms = await reading.engine.call("corpus.terms", handle);
  const [keys, labels] = [terms.keys, terms.labels].map((bytes) =>
    new TextDecoder().decode(bytes).split("\n"),
  );
  return {
    ...terms,
    keys,
    labels: labels.map((label, term) => label || keys[term]),
    lengths,
    answered,
  };
}

/** Names, for the core, these terms in each row's document, part by part. */
export async function* selectRows(
  { reading, handle, parts }: TokenCorpus,
  keys: string[],
): AsyncGenerator<Selection & { firstRow: number }> {
  const { engine, excluded } = reading;
  const choice = await engine.open("choice.open", { corpus: handle, keys });
  for (const { of, codes, isMissing, firstRow } of parts) {
    const documents = new Uint32Array(codes.subarray());
    const missing = new Uint8Array(documents.length);
    for (let at = 0; at < missing.length; at++)
      missing[at] = excluded.size > 0 && excluded.has(firstRow + at) ? 1 : isMissing[documents[at]];
    yield { of, choice, documents, missing, firstRow };
  }
  engine.dispose(choice);
}
