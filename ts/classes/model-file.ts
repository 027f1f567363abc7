// The saved model: a safetensors file, described in docs/results.md.
import * as z from "zod/mini";
import { Engine, type EngineOptions } from "../engine/engine.js";
import { FileError } from "../engine/errors.js";
import type { ModelFile } from "../engine/generated/protocol.js";
import { MOST_LEVELS } from "../io/items.js";
import {
  type Block,
  blocksOf,
  type ClassModel,
  type IndicatorSet,
  parameterRows,
} from "./model.js";
import { MOST_CLASSES } from "./options.js";

const FORMAT_VERSION = 1;

/** A model from `lca`, or the content of a saved one. */
export type ModelSource = ClassModel | Uint8Array | ArrayBuffer;

const strings = z.array(z.string());
const names = strings.check(z.minLength(1));

const ITEM = z
  .object({
    name: z.string(),
    label: z.optional(z.string()),
    levels: names.check(z.maxLength(MOST_LEVELS)),
    recode: z.array(z.object({ from: z.string(), to: z.string() })),
    sources: names,
  })
  .check(z.refine((item) => item.sources.length === item.levels.length));

const SET: z.ZodMiniType<IndicatorSet> = z.union([
  z.object({ family: z.literal("categorical"), items: z.array(ITEM).check(z.minLength(1)) }),
  z.object({ family: z.enum(["poisson", "negbin"]), columns: names }),
  z.object({ family: z.literal("normal"), columns: names, equalVariances: z.boolean() }),
  z
    .object({
      family: z.literal("text"),
      column: z.string(),
      tokeniser: z.object({ whiteSpaceOnly: z.boolean(), stem: z.boolean(), stopWords: strings }),
      keys: names,
      words: names,
      givenLength: z.boolean(),
    })
    .check(z.refine((set) => set.keys.length === set.words.length)),
]);

const DESCRIPTION = z.object({
  model: z.literal("lca"),
  classes: z.int().check(z.gte(1), z.lte(MOST_CLASSES)),
  sets: z.array(SET).check(z.minLength(1)),
  missing: strings,
  meanWords: z.array(z.array(z.number().check(z.gte(0), z.lte(1e9)))),
});

function tensorName(set: IndicatorSet, index: number): string {
  return `${index}.${set.family}`;
}

/**
 * The content of a `model.safetensors` file.
 *
 * @example
 * await writeFile("model.safetensors", await saveModel(result.model));
 */
export function saveModel(model: ClassModel, options: EngineOptions = {}): Promise<Uint8Array> {
  const { parameters, classes } = model;
  const description = JSON.stringify({
    formatVersion: FORMAT_VERSION,
    ...DESCRIPTION.parse(model),
  });
  const tensors = blocksOf(model).map(({ set, values }, index) => ({
    name: tensorName(set, index),
    shape: [parameterRows(set), classes],
    values,
  }));
  tensors.unshift({ name: "shares", shape: [classes], values: parameters.subarray(0, classes) });
  return Engine.use(options, (engine) => engine.call("model.write", { description, tensors }));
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
): Promise<ClassModel> {
  return Engine.use(options, (engine) => toModel(engine, content));
}

export async function toModel(engine: Engine, source: ModelSource): Promise<ClassModel> {
  if (source instanceof Uint8Array || source instanceof ArrayBuffer) {
    return fromFile(await engine.call("model.read", new Uint8Array(source)));
  }
  if (source?.parameters instanceof Float64Array && DESCRIPTION.safeParse(source).success)
    return checked(source);
  throw new FileError({
    message:
      "The model must be the `model` of a result, or the content of a model.safetensors file.",
  });
}

function damaged(): FileError {
  return new FileError({
    message: "The model is damaged. Fit it again, or restore it from a copy.",
  });
}

function parseJson(text: string): { formatVersion?: unknown } | null {
  try {
    return JSON.parse(text);
  } catch {
    throw damaged();
  }
}

function fromFile({ description, tensors }: ModelFile): ClassModel {
  const json = parseJson(description);
  if (Number(json?.formatVersion) > FORMAT_VERSION) {
    throw new FileError({
      message: `The model has format version ${json?.formatVersion}, from a newer latentkit. Upgrade latentkit to open it.`,
    });
  }
  const { data } = DESCRIPTION.safeParse(json);
  if (!data || json?.formatVersion !== FORMAT_VERSION) throw damaged();
  const wanted = [
    { name: "shares", rows: 1 },
    ...data.sets.map((set, index) => ({ name: tensorName(set, index), rows: parameterRows(set) })),
  ];
  const parameters = wanted.flatMap(({ name, rows }) => {
    const values = tensors.find((tensor) => tensor.name === name)?.values;
    if (values?.length !== rows * data.classes) throw damaged();
    return Array.from(values);
  });
  return checked({ ...data, parameters: Float64Array.from(parameters) });
}

function checked(model: ClassModel): ClassModel {
  const { classes, sets, parameters, meanWords } = model;
  const isSound =
    parameters.length === classes * sets.reduce((rows, set) => rows + parameterRows(set), 1) &&
    meanWords.length === sets.filter((set) => set.family === "text").length &&
    meanWords.every((means) => means.length === classes) &&
    isDistribution(Array.from(parameters.subarray(0, classes))) &&
    blocksOf(model).every(isSoundBlock);
  if (!isSound) throw damaged();
  return model;
}

function isDistribution(values: number[]): boolean {
  return (
    values.every((value) => value > 1e-200) &&
    Math.abs(values.reduce((sum, value) => sum + value) - 1) < 1e-4
  );
}

function isSoundBlock(block: Block): boolean {
  const { set, values } = block;
  if (set.family === "normal") {
    return values.every((value, at) =>
      at < values.length / 2 ? Math.abs(value) < 1e51 : value > 1e-200 && value < 1e102,
    );
  }
  if (set.family !== "categorical") return values.every((value) => value > 1e-200 && value < 1e10);
  let end = 0;
  return set.items.every(({ levels }) => {
    end += levels.length;
    return block.byClass(end - levels.length, levels.length).every(isDistribution);
  });
}
