import type { Engine } from "../engine/engine.js";
import type { Sequences, Vectors } from "../engine/generated/protocol.js";
import { DEFAULT_SEED } from "../engine/options.js";

export interface TrainingOptions {
  /** Default 160. */
  dimensions?: number;
  /** The most words to each side that count as context. Default 5. */
  window?: number;
  /** Default: from 5 to 50, and more for a smaller corpus. */
  passes?: number;
  /** Default 1. */
  seed?: number;
}

export type TrainingSettings = Required<Omit<TrainingOptions, "seed">>;

export const DEFAULT_DIMENSIONS = 160;
/** A small corpus needs more passes before its rarer words settle. */
const ENOUGH_TOKENS = 4e6;

/** With `areBags`, the order of a document's words means nothing. */
export async function trainVectors(
  engine: Engine,
  corpus: { sequences: Sequences; words: number; areBags: boolean },
  options: TrainingOptions,
): Promise<Vectors & { settings: TrainingSettings }> {
  const enough = Math.round(ENOUGH_TOKENS / corpus.sequences.words.length);
  const {
    dimensions = DEFAULT_DIMENSIONS,
    window = 5,
    passes = Math.max(5, Math.min(50, enough)),
    seed = DEFAULT_SEED,
  } = options;
  const settings = { dimensions, window, passes };
  const jobs = await engine.open("vectors.start", { ...corpus, ...settings, seed });
  const [vectors] = await engine.finish("vectors.step", jobs, 1, ({ rounds }) =>
    engine.report({ stage: "Training word vectors, passes", done: rounds, total: passes }),
  );
  return { ...vectors, settings };
}
