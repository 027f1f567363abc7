// From a column of text to a document-term matrix.
import type { CodedColumn, Counts, Tokeniser } from "../engine/generated/protocol.js";
import { fault, type Reading, weighCodes } from "../io/cells.js";
import { byteLengthAt, sliceStrings, stringAt } from "../io/strings.js";
import { asCoded, type Column } from "../io/table.js";
import { counted, listed, quoted } from "../io/wording.js";
import { type TextOptions, tokeniserOf } from "./options.js";
import { chooseVocabulary, type Vocabulary } from "./vocabulary.js";

const CHUNK_BYTES = 1 << 18;
const LONGEST_MISSING_CODE = 40;

export interface Documents {
  counts: Counts;
  /** 1 for a row without a text. */
  missing: Uint8Array;
}

export interface LearnedText extends Documents {
  tokeniser: Tokeniser;
  vocabulary: Vocabulary;
  /** The total weight of the rows that have a text. */
  answered: number;
  /** The number of words in each row, before any were dropped. */
  lengths: Float64Array;
}

/** A tokenised column. Its documents are the column's distinct values. */
interface Corpus {
  handle: number;
  column: CodedColumn;
  isMissing: Uint8Array;
}

async function tokenise(
  { engine, missing }: Reading,
  given: Column,
  tokeniser: Tokeniser,
): Promise<Corpus> {
  const column = asCoded(given);
  const { values } = column;
  const total = values.ends.length;
  const handle = await engine.open("corpus.open", tokeniser);
  const isMissing = new Uint8Array(total);
  for (let done = 0; done < total; ) {
    engine.report({ stage: `Finding the words of ${quoted(column.name)}`, done, total });
    const texts = sliceStrings(values, done, CHUNK_BYTES);
    await engine.call("corpus.add", { corpus: handle, texts });
    for (const end = done + texts.ends.length; done < end; done++) {
      const mayBe =
        byteLengthAt(values, done) <= (missing.codes.length > 0 ? LONGEST_MISSING_CODE : 8);
      isMissing[done] = Number(mayBe && missing.has(stringAt(values, done)));
    }
  }
  return { handle, column, isMissing };
}

async function countWords(
  { engine, excluded }: Reading,
  corpus: Corpus,
  keys: string[],
): Promise<Documents> {
  const documents = Uint32Array.from(corpus.column.codes);
  const missing = new Uint8Array(documents.map((document) => corpus.isMissing[document]));
  for (const row of excluded.keys()) missing[row] = 1;
  const counts = await engine.call("corpus.counts", {
    corpus: corpus.handle,
    keys,
    documents,
    missing,
  });
  engine.dispose(corpus.handle);
  return { counts, missing };
}

/** Chooses a vocabulary for a column, and counts its words. */
export async function learnText(
  reading: Reading,
  given: Column,
  options: TextOptions,
  defaultMinCount: (documents: number) => number,
): Promise<LearnedText> {
  const tokeniser = tokeniserOf(options);
  const corpus = await tokenise(reading, given, tokeniser);
  const { column, isMissing } = corpus;
  const weights = weighCodes(reading, column.codes, isMissing.length).map((weight, document) =>
    isMissing[document] ? 0 : weight,
  );
  const answered = weights.reduce((sum, weight) => sum + weight, 0);
  if (answered === 0)
    throw fault(reading, column, undefined, "Every text is missing. Take it out of --text.");
  const terms = await reading.engine.call("corpus.terms", { corpus: corpus.handle, weights });
  const vocabulary = chooseVocabulary(
    terms,
    answered,
    options.minCount ?? defaultMinCount(answered),
    options,
  );
  if (vocabulary.keys.length === 0) throw fault(reading, column, undefined, whyNoWords(vocabulary));
  const lengths = new Float64Array(column.codes).map((document) =>
    isMissing[document] ? 0 : terms.lengths[document],
  );
  return {
    ...(await countWords(reading, corpus, vocabulary.keys)),
    tokeniser,
    vocabulary,
    answered,
    lengths,
  };
}

/** Counts the words of a known vocabulary. */
export async function applyText(
  reading: Reading,
  column: Column,
  tokeniser: Tokeniser,
  keys: string[],
): Promise<Documents> {
  return countWords(reading, await tokenise(reading, column, tokeniser), keys);
}

function whyNoWords({ dropped, minCount }: Vocabulary): string {
  const common = dropped
    .filter(({ reason }) => reason === "too common")
    .map(({ word }) => quoted(word));
  if (common.length > 0) {
    return `No word is left, because ${listed(common, 5)} passed the ceiling on a word's share of the texts. Give --max-share 1 to keep them.`;
  }
  const rare = dropped.find(({ reason }) => reason === "too rare");
  return rare
    ? `No word has the ${counted(minCount, "mention")} that it needs; the most frequent, ${quoted(rare.word)}, has ${Math.floor(rare.count)}. Lower --min-count.`
    : "It holds only numbers and stop words. Check that this is the right column; for codes, give --language none.";
}
