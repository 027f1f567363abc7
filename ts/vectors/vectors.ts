import { Engine, type Provenance } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import { checkOptions, listOf, seed, suggestion, texts, wholeNumber } from "../engine/options.js";
import { VERSION } from "../engine/version.js";
import { beginReading, provenanceOf } from "../io/cells.js";
import { type Data, toTable } from "../io/read.js";
import { ColumnFinder } from "../io/select.js";
import { counted, quoted } from "../io/wording.js";
import { FOR_DOCUMENTS, prepareText, textColumn } from "../text/documents.js";
import { DOCUMENT_CHECKS, type DocumentOptions } from "../text/options.js";
import { joinSequences, sequencesOf } from "../text/sequences.js";
import { summariseText, type TextSummary } from "../text/summary.js";
import { spelled } from "../text/tokeniser.js";
import { MOST_DIMENSIONS, type WordVectors } from "./file.js";
import {
  DEFAULT_DIMENSIONS,
  type TrainingOptions,
  type TrainingSettings,
  trainVectors,
} from "./train.js";

export interface VectorOptions extends DocumentOptions, TrainingOptions {
  /** The words whose nearest neighbours to give. Default: the 30 most frequent. */
  words?: string | readonly string[];
  /** How many for each. Default 10. */
  top?: number;
}

/** What `--json` prints. */
export interface VectorSummary extends Provenance {
  command: "vectors";
  version: string;
  file?: string;
  documents: number;
  words: number;
  tokens: number;
  settings: TrainingSettings;
  cleaning: TextSummary;
  /** The cosines are of centred vectors. */
  neighbours: { word: string; nearest: { word: string; cosine: number }[] }[];
}

export interface VectorResult extends VectorSummary {
  /** As trained, with the most frequent word first. */
  vectors: WordVectors;
}

const USUAL_WORDS = 30;
const FEW_TOKENS = 100_000;
const MOST_TOKENS = 1e9;
const MOST_CELLS = 5e8;

export function checkVectorOptions(options: VectorOptions): void {
  checkOptions(options, {
    ...DOCUMENT_CHECKS,
    dimensions: wholeNumber(2, MOST_DIMENSIONS),
    window: wholeNumber(1, 100),
    passes: wholeNumber(1, 10_000),
    seed,
    words: texts,
    top: wholeNumber(1, 1000),
  });
}

function numberOf(word: string, words: string[]): number {
  const number = [true, false]
    .map((isAsGiven) => words.indexOf(spelled(word, isAsGiven)))
    .find((at) => at >= 0);
  if (number !== undefined) return number;
  throw new InputError(
    `--words has ${quoted(word)}, which is a stop word, too rare or not in the text.${suggestion(word, words)}`,
  );
}

/**
 * Trains word2vec on some documents, and gives the nearest neighbours of some words.
 *
 * @example
 * const { neighbours, vectors: trained } = await vectors(table, { text: "text", words: ["oil"] });
 */
export async function vectors(data: Data, options: VectorOptions = {}): Promise<VectorResult> {
  checkVectorOptions(options);
  return Engine.use(options, async (engine) => {
    const table = await toTable(engine, data, options);
    const reading = beginReading(engine, table, options);
    const column = textColumn(reading, new ColumnFinder(table), options.text);
    const text = await prepareText(reading, column, options, {
      ...FOR_DOCUMENTS,
      defaultMaxShare: 1,
    });
    const { keys, words, tokens } = text.vocabulary;
    if (tokens > MOST_TOKENS)
      throw new InputError(
        "The text passes the limit of a billion tokens for vectors. Use a part of it.",
      );
    if (words.length * (options.dimensions ?? DEFAULT_DIMENSIONS) > MOST_CELLS)
      throw new InputError(
        "The vectors pass the limit of 500 million numbers. Lower --dimensions, or raise --min-count.",
      );
    const asked = options.words
      ? listOf(options.words).map((word) => numberOf(word, words))
      : [...words.keys()].slice(0, USUAL_WORDS);
    const sequences = await joinSequences(sequencesOf(text.corpus, keys));
    const { settings, ...trained } = await trainVectors(
      engine,
      { sequences, words: words.length, areBags: false },
      options,
    );
    const found = await engine.call("vectors.neighbours", {
      vectors: await engine.open("vectors.hold", trained),
      queries: asked.map((word) => ({ word })),
      most: options.top ?? 10,
    });
    if (tokens < FEW_TOKENS)
      reading.warnings.push(
        `With ${counted(tokens, "token")}, only the most frequent words get reliable neighbours.`,
      );
    return {
      command: "vectors",
      version: VERSION,
      file: table.name,
      documents: text.terms.answered,
      words: words.length,
      tokens,
      settings,
      cleaning: summariseText(text),
      neighbours: found.map((nearest, index) => ({
        word: words[asked[index]],
        nearest: nearest.map(([word, cosine]) => ({ word: words[word], cosine })),
      })),
      ...provenanceOf(reading, options.seed),
      vectors: { words, ...trained },
    };
  });
}
