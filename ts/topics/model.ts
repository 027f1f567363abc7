import * as z from "zod/mini";
import type { Engine } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import type { TopicParameters } from "../engine/generated/protocol.js";
import {
  damaged,
  names,
  readModelFile,
  type SavedModel,
  strings,
  writeModelFile,
} from "../io/model-file.js";
import { sum } from "../io/sums.js";
import { TOKENISER, type Tokeniser } from "../text/tokeniser.js";
import { MOST_TOPICS } from "./options.js";

const CELLS_WORTH_A_COLLECTION = 500_000;

/** The words of a model, with all that is needed to find them in new documents. */
export interface Lexicon {
  /** What the tokeniser makes of each word. */
  keys: string[];
  words: string[];
  /** Absent if the model was fitted to word counts. `tooCommon` are words that it is never to learn. */
  source?: { column: string; tokeniser: Tokeniser; tooCommon?: string[] };
}

/** A fitted topic model. It holds no documents. */
export interface TopicModel extends Lexicon, TopicParameters {
  model: "lda";
  /** How many documents it has learned from. */
  documents: number;
}

const DESCRIPTION = z.object({
  model: z.literal("lda"),
  documents: z.number().check(z.gte(1)),
  alpha: z
    .array(z.number().check(z.gte(1e-6), z.lte(1000)))
    .check(z.minLength(1), z.maxLength(MOST_TOPICS)),
  eta: z.number().check(z.gte(1e-6), z.lte(1000)),
  keys: names,
  words: names,
  source: z.optional(
    z.object({ column: z.string(), tokeniser: TOKENISER, tooCommon: z.optional(strings) }),
  ),
});

export async function writeTopicModel(engine: Engine, model: TopicModel): Promise<Uint8Array> {
  // For a moment this holds several copies of the counts, which should add to no other peak.
  const isLarge = model.counts.length >= CELLS_WORTH_A_COLLECTION;
  if (isLarge) await engine.releaseMemory();
  const counts = {
    name: "counts",
    shape: [model.keys.length, model.alpha.length],
    values: new Float64Array(model.counts),
  };
  const bytes = await writeModelFile(engine, DESCRIPTION.parse(model), [counts]);
  if (isLarge) await engine.releaseMemory();
  return bytes;
}

export function readTopicModel({ description, tensor }: SavedModel): TopicModel {
  const { data } = DESCRIPTION.safeParse(description);
  if (!data) throw damaged();
  return checkedTopicModel({
    ...data,
    counts: new Float32Array(tensor("counts", data.keys.length * data.alpha.length)),
  });
}

export function checkedTopicModel(model: TopicModel): TopicModel {
  const { counts, keys, words, alpha } = model;
  const isSound =
    DESCRIPTION.safeParse(model).success &&
    counts instanceof Float32Array &&
    keys.length === words.length &&
    counts.length === keys.length * alpha.length &&
    counts.every((count) => count >= 0 && count < 1e15);
  if (!isSound) throw damaged();
  return model;
}

/** From the option `model`. */
export async function toTopicModel(
  engine: Engine,
  source: TopicModel | Uint8Array | ArrayBuffer,
): Promise<TopicModel> {
  const saved = "model" in source ? undefined : await readModelFile(engine, source);
  if ((saved?.description ?? (source as TopicModel)).model !== "lda")
    throw new InputError("--model must be a topic model, from lda or expand.");
  return saved ? readTopicModel(saved) : checkedTopicModel(source as TopicModel);
}

/** Hands a model to the core, and returns its handle. */
export function holdModel(
  engine: Engine,
  { counts, alpha, eta }: TopicParameters,
): Promise<number> {
  return engine.open("topics.hold", { counts, alpha, eta });
}

/** The probability of each word in each topic in turn. */
export function* topicWordRows({ counts, alpha, eta, words }: TopicModel): Generator<number[]> {
  for (let topic = 0; topic < alpha.length; topic++) {
    const weights = words.map((_, word) => counts[word * alpha.length + topic] + eta);
    const total = sum(weights);
    yield weights.map((weight) => weight / total);
  }
}
