import type { Engine, EngineOptions, Provenance } from "../engine/engine.js";
import type { Counts, Values } from "../engine/generated/protocol.js";
import { DEFAULT_SEED } from "../engine/options.js";
import { type ClassModel, columnNames, type IndicatorSet, kindOf, textBlocksOf } from "./model.js";

/** A text without any word. It cannot be empty, because an empty text is a missing one. */
const NO_WORDS = "...";
/** Rows are drawn in batches, each from its own random stream, so that drawing can be stopped. */
const BATCH_ROWS = 10_000;

export interface SimulateOptions extends EngineOptions {
  /** The number of rows. Default 1000. */
  n?: number;
  /** Default 1. */
  seed?: number;
}

export interface Simulation extends Provenance {
  command: "simulate";
  n: number;
  /** The model's columns, ready for `lca` or `predict`. */
  columns: Record<string, (string | number)[]>;
  /** The class that each row was drawn from, counting from 1. */
  classes: number[];
}

export async function simulateClasses(
  engine: Engine,
  model: ClassModel,
  options: SimulateOptions,
): Promise<Simulation> {
  const { n = 1000, seed = DEFAULT_SEED } = options;
  const began = performance.now();
  const request = {
    kinds: model.sets.map(kindOf),
    parameters: withWordRates(model),
    seed,
  };
  const names = model.sets.flatMap(columnNames);
  const cells = names.map((): (string | number)[] => []);
  const classes: number[] = [];
  for (let stream = 0; classes.length < n; stream++) {
    engine.report({ stage: "Drawing rows", done: classes.length, total: n });
    const rows = Math.min(BATCH_ROWS, n - classes.length);
    const drawn = await engine.call("classes.simulate", { ...request, rows, stream });
    const batch = model.sets.flatMap((set, i) => toCells(set, drawn.values[i]));
    for (const [j, column] of batch.entries()) cells[j].push(...column);
    classes.push(...drawn.classes);
  }
  return {
    command: "simulate",
    n,
    columns: Object.fromEntries(names.map((name, j) => [name, cells[j]])),
    classes,
    ...engine.provenance(began, { seed }),
  };
}

/** A model of word shares says nothing of length, so each class's mean length supplies it. */
function withWordRates(model: ClassModel): Float64Array {
  const parameters = model.parameters.slice();
  textBlocksOf({ ...model, parameters }).forEach(({ set, values }, text) => {
    const lengths = model.meanWords[text];
    if (set.givenLength)
      values.set(values.map((share, at) => share * Math.max(lengths[at % model.classes], 1e-12)));
  });
  return parameters;
}

function toCells(set: IndicatorSet, values: Values): (string | number)[][] {
  if (set.family === "categorical" && "levels" in values) {
    return values.levels.map((levels, j) =>
      Array.from(levels, (level) => set.items[j].sources[level]),
    );
  }
  if (set.family === "text" && "words" in values) return [toTexts(values.words.counts, set.words)];
  return "numbers" in values ? values.numbers.map((numbers) => Array.from(numbers)) : [];
}

function toTexts({ ends, words, counts }: Counts, labels: string[]): string[] {
  let entry = 0;
  return Array.from(ends, (end) => {
    let text = "";
    for (; entry < end; entry++) text += `${labels[words[entry]]} `.repeat(counts[entry]);
    return text.trimEnd() || NO_WORDS;
  });
}
