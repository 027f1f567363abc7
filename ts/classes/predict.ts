import { Engine } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import type { Indicators } from "../engine/generated/protocol.js";
import { checkOptions, DEFAULT_SEED, listOf } from "../engine/options.js";
import type { Reading } from "../io/cells.js";
import { MissingCodes } from "../io/missing.js";
import { type Data, toTable } from "../io/read.js";
import { ColumnFinder } from "../io/select.js";
import { place } from "../io/table.js";
import { answeredTests, applyIndicators } from "./indicators.js";
import { kindOf } from "./model.js";
import { type ModelSource, toModel } from "./model-file.js";
import { ROW_CHECKS, type RowOptions } from "./options.js";
import { classifyRows, findIdColumn } from "./posterior.js";
import type { Posterior, Provenance } from "./result.js";

export type PredictOptions = RowOptions;

export interface Prediction extends Provenance {
  command: "predict";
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

/**
 * Gives new rows their posterior probability of each class of a model. The rows are read with the
 * model's own levels, recoding, missing codes and vocabulary.
 *
 * @example
 * const { posterior } = await predict(result.model, [{ rating: 5, review: "Dry skin" }]);
 */
export async function predict(
  source: ModelSource,
  data: Data,
  options: PredictOptions = {},
): Promise<Prediction> {
  checkOptions(options, ROW_CHECKS);
  return Engine.use(options, async (engine) => {
    const model = await toModel(engine, source);
    const table = await toTable(engine, data, options);
    const began = performance.now();
    const finder = new ColumnFinder(table);
    const missing = new MissingCodes([...model.missing, ...listOf(options.missing)]);
    const reading: Reading = { engine, table, missing, decimal: options.decimal, warnings: [] };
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
      sizes: [],
    });
    const id = findIdColumn(table, finder, options.id);
    const { posterior, logLik, entropy } = await classifyRows(
      reading,
      engine.own(dataset),
      model.parameters,
      id,
    );
    return {
      command: "predict",
      n,
      k: model.classes,
      logLik,
      entropy,
      shares: posterior.probabilities.map(
        (column) => column.reduce((sum, value) => sum + (value || 0), 0) / n,
      ),
      backend: engine.backend,
      seed: DEFAULT_SEED,
      warnings: reading.warnings,
      timing: { readSeconds: table.readSeconds, fitSeconds: (performance.now() - began) / 1000 },
      posterior,
    };
  });
}
