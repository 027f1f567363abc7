import * as z from "zod/mini";
import type { Engine } from "../engine/engine.js";
import { MOST_LEVELS } from "../io/items.js";
import { damaged, names, type SavedModel, strings, writeModelFile } from "../io/model-file.js";
import { TOKENISER } from "../text/tokeniser.js";
import {
  type Block,
  blocksOf,
  type ClassModel,
  type IndicatorSet,
  parameterRows,
} from "./model.js";
import { MOST_CLASSES } from "./options.js";

const ITEM = z
  .object({
    name: z.string(),
    label: z.optional(z.string()),
    levels: names.check(z.maxLength(MOST_LEVELS)),
    recode: z.array(z.object({ from: z.string(), to: z.string() })),
    sources: names,
    valueLabels: z.optional(z.record(z.string(), z.string())),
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
      tokeniser: TOKENISER,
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

export function writeClassModel(engine: Engine, model: ClassModel): Promise<Uint8Array> {
  const { parameters, classes } = model;
  const tensors = blocksOf(model).map(({ set, values }, index) => ({
    name: tensorName(set, index),
    shape: [parameterRows(set), classes],
    values,
  }));
  tensors.unshift({ name: "shares", shape: [classes], values: parameters.subarray(0, classes) });
  return writeModelFile(engine, DESCRIPTION.parse(model), tensors);
}

export function readClassModel({ description, tensor }: SavedModel): ClassModel {
  const { data } = DESCRIPTION.safeParse(description);
  if (!data) throw damaged();
  const blocks = data.sets.map((set, index) =>
    tensor(tensorName(set, index), parameterRows(set) * data.classes),
  );
  const parameters = [tensor("shares", data.classes), ...blocks].flatMap((values) =>
    Array.from(values),
  );
  return checkedClassModel({ ...data, parameters: Float64Array.from(parameters) });
}

export function checkedClassModel(model: ClassModel): ClassModel {
  if (!(model.parameters instanceof Float64Array) || !DESCRIPTION.safeParse(model).success)
    throw damaged();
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
