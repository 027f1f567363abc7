import type { Engine, Provenance } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import type { Indicators } from "../engine/generated/protocol.js";
import { listOf } from "../engine/options.js";
import { beginReading, provenanceOf } from "../io/cells.js";
import { findLabelColumns } from "../io/row-labels.js";
import type { RowOptions } from "../io/row-options.js";
import { ColumnFinder } from "../io/select.js";
import { place, type Table } from "../io/table.js";
import { answeredTests, applyIndicators } from "./indicators.js";
import { type ClassModel, kindOf } from "./model.js";
import { classifyRows } from "./posterior.js";
import type { Posterior } from "./result.js";

export interface ClassPrediction extends Provenance {
  command: "predict";
  kind: "classes";
  /** The rows that have any answer. */
  n: number;
  k: number;
  /** Of the new rows under the model. */
  logLik: number;
  entropy: number | null;
  /** The mean posterior of each class. */
  shares: number[];
  posterior: Posterior;
}

export async function predictClasses(
  engine: Engine,
  model: ClassModel,
  table: Table,
  options: RowOptions,
): Promise<ClassPrediction> {
  const finder = new ColumnFinder(table);
  const missing = [...model.missing, ...listOf(options.missing)];
  const reading = beginReading(engine, table, { ...options, missing });
  const indicators: Indicators[] = [];
  for (const set of model.sets)
    indicators.push({ kind: kindOf(set), values: await applyIndicators(reading, finder, set) });
  const tests = indicators.flatMap(({ values }) => answeredTests(values));
  if (new Uint8Array(table.rows).every((_, row) => !tests.some((test) => test(row)))) {
    throw new InputError(
      `${place(table)} has no row with an answer that the model knows. Check that it is the right file.`,
    );
  }

  const { dataset, totalWeight: n } = await engine.call("classes.prepare", {
    indicators,
    weights: reading.weights,
    sizes: [],
  });
  const { posterior, logLik, entropy } = await classifyRows(
    reading,
    engine.own(dataset),
    model.parameters,
    findLabelColumns(finder, options),
  );
  return {
    command: "predict",
    kind: "classes",
    n,
    k: model.classes,
    logLik,
    entropy,
    shares: posterior.probabilities.map(
      (column) => column.reduce((sum, value) => sum + (value || 0), 0) / n,
    ),
    ...provenanceOf(reading),
    posterior,
  };
}
