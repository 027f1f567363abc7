import type { ClassModel } from "../classes/model.js";
import { checkedClassModel, readClassModel, writeClassModel } from "../classes/model-file.js";
import { Engine, type EngineOptions } from "../engine/engine.js";
import { FileError } from "../engine/errors.js";
import { readModelFile } from "../io/model-file.js";
import {
  checkedTopicModel,
  readTopicModel,
  type TopicModel,
  writeTopicModel,
} from "../topics/model.js";

export type Model = ClassModel | TopicModel;

/** The `model` of a result, or the content of a saved one. */
export type ModelSource = Model | Uint8Array | ArrayBuffer;

/**
 * The content of a `model.safetensors` file.
 *
 * @example
 * await writeFile("model.safetensors", await saveModel(result.model));
 */
export function saveModel(model: Model, options: EngineOptions = {}): Promise<Uint8Array> {
  return Engine.use(options, (engine) =>
    model.model === "lca" ? writeClassModel(engine, model) : writeTopicModel(engine, model),
  );
}

/**
 * Opens the content of a `model.safetensors` file.
 *
 * @example
 * const model = await loadModel(await readFile("out/model.safetensors"));
 */
export function loadModel(
  content: Uint8Array | ArrayBuffer,
  options: EngineOptions = {},
): Promise<Model> {
  return Engine.use(options, (engine) => toModel(engine, content));
}

export async function toModel(engine: Engine, source: ModelSource): Promise<Model> {
  if (source instanceof Uint8Array || source instanceof ArrayBuffer) {
    const saved = await readModelFile(engine, source);
    return saved.description.model === "lda" ? readTopicModel(saved) : readClassModel(saved);
  }
  if (source?.model === "lca") return checkedClassModel(source);
  if (source?.model === "lda") return checkedTopicModel(source);
  throw new FileError({
    message:
      "The model must be the `model` of a result, or the content of a model.safetensors file.",
  });
}
