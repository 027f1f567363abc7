// From a column of text to sequences of terms, which the core holds.
import { InputError } from "../engine/errors.js";
import type { CodedColumn, Selection, Splitting, Strings } from "../engine/generated/protocol.js";
import { exclude, fault, isUsed, type Reading, weighCodes } from "../io/cells.js";
import { byteLengthAt, packStrings, sliceStrings, stringAt, unpackStrings } from "../io/strings.js";
import { asCoded, type Column, place } from "../io/table.js";
import { quoted } from "../io/wording.js";
import type { Tokeniser } from "./tokeniser.js";

const CHUNK_BYTES = 1 << 19;
const LONGEST_MISSING_CODE = 40;
/** Between the words that the user's own function gives. */
export const OWN_SEPARATOR = "\t";

/** Its documents are the column's distinct values. */
export interface TokenCorpus {
  reading: Reading;
  handle: number;
  column: CodedColumn & Column;
  /** By document. */
  isMissing: Uint8Array;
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
  /** By document: its words, stop words included. */
  lengths: Uint32Array;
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

async function addDocuments(
  { reading, handle, column, isMissing }: TokenCorpus,
  isOwn: boolean,
): Promise<void> {
  const { engine, missing } = reading;
  const [{ values }, total] = [column, isMissing.length];
  // In prepared text, only an empty cell is missing.
  const longest = column.prepared ? 0 : missing.codes.length > 0 ? LONGEST_MISSING_CODE : 8;
  for (let done = 0; done < total; ) {
    engine.report({ stage: `Finding the words of ${quoted(column.name)}`, done, total });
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
}

async function excludeDuplicates({
  reading,
  handle,
  column,
  isMissing,
}: TokenCorpus): Promise<void> {
  const originals = await reading.engine.call("corpus.originals", handle);
  const [firstRows, repeats] = [new Map<number, number>(), new Map<number, string>()];
  column.codes.forEach((document: number, row: number) => {
    if (isMissing[document] || !isUsed(reading, row)) return;
    const first = firstRows.get(originals[document]);
    if (first === undefined) firstRows.set(originals[document], row);
    else repeats.set(row, `duplicate of row ${first + 1}`);
  });
  exclude(reading, repeats, "whose text repeats an earlier one");
}

/** Applies all of a tokeniser but its phrases. */
export async function tokenise(
  reading: Reading,
  given: Column,
  tokeniser: Tokeniser,
  dropDuplicates = false,
): Promise<TokenCorpus> {
  const { engine } = reading;
  const column = asCoded(given);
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
  });
  const corpus = {
    reading,
    handle,
    column,
    isMissing: new Uint8Array(column.values.ends.length),
    hasKorean: false,
  };
  if (column.caveat) reading.warnings.push(`${place(reading.table, column)}: ${column.caveat}`);
  await addDocuments(corpus, Boolean(tokeniser.isOwn) && !isPrepared);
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
  return { ...corpus, hasKorean: forms.length > 0 };
}

/** By document: the total weight of the rows that have it. */
export function weighDocuments({ reading, column, isMissing }: TokenCorpus): Float64Array {
  const weights = weighCodes(reading, column.codes, isMissing.length).map((weight, document) =>
    isMissing[document] ? 0 : weight,
  );
  if (!weights.some((weight) => weight > 0))
    throw fault(reading, column, undefined, "Every text is missing. Take it out of --text.");
  return weights;
}

export async function readTerms(
  { reading, handle }: TokenCorpus,
  weights: Float64Array,
): Promise<Terms> {
  const terms = await reading.engine.call("corpus.terms", { corpus: handle, weights });
  const [keys, labels] = [terms.keys, terms.labels].map((bytes) =>
    new TextDecoder().decode(bytes).split("\n"),
  );
  return { ...terms, keys, labels: labels.map((label, term) => label || keys[term]) };
}

/** Names, for the core, these terms in each row's document. */
export function selectRows(
  { reading, handle, column, isMissing }: TokenCorpus,
  keys: string[],
): Selection {
  const documents = new Uint32Array(column.codes);
  const missing = new Uint8Array(documents.map((document) => isMissing[document]));
  for (const row of reading.excluded.keys()) missing[row] = 1;
  return { corpus: handle, keys, documents, missing };
}
