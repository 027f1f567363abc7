// From a table and options to data that the core holds.
import type { Engine } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import type { Prepared, Values } from "../engine/generated/protocol.js";
import { beginReading, isUsed, type Reading } from "../io/cells.js";
import { MISSING_LEVEL } from "../io/items.js";
import { ColumnFinder } from "../io/select.js";
import { type Column, place, type Table } from "../io/table.js";
import { readWeights } from "../io/weights.js";
import { counted, quoted } from "../io/wording.js";
import type { LearnedText } from "../text/documents.js";
import { answeredTests, findRoles, learnIndicators } from "./indicators.js";
import { columnNames, type IndicatorSet, kindOf } from "./model.js";
import type { LcaOptions } from "./options.js";
import type { LcaSummary } from "./result.js";

export interface Dataset extends Prepared {
  reading: Reading;
  finder: ColumnFinder;
  sets: IndicatorSet[];
  texts: LearnedText[];
  textColumns: Column[];
  /** The sample size: rows used, or the sum of their frequencies. */
  n: number;
  usedRows: number;
  missingAnswers: LcaSummary["missingAnswers"];
}

function rescale(weights: Float64Array, isCounted: (row: number) => boolean): void {
  let [rows, total] = [0, 0];
  for (let row = 0; row < weights.length; row++) {
    if (isCounted(row)) [rows, total] = [rows + 1, total + weights[row]];
  }
  for (let row = 0; row < weights.length; row++) weights[row] *= rows / total;
}

function countMissing(values: Values, used: Uint8Array): number[] {
  const count = (cells: ArrayLike<number>, missing: number): number => {
    let rows = 0;
    for (let row = 0; row < used.length; row++) {
      if (cells[row] === missing || Number.isNaN(cells[row])) rows += used[row];
    }
    return rows;
  };
  if ("levels" in values) return values.levels.map((levels) => count(levels, MISSING_LEVEL));
  if ("numbers" in values) return values.numbers.map((numbers) => count(numbers, Number.NaN));
  return [count(values.words.missing, 1)];
}

function requireRows(table: Table, rows: number, which: string): void {
  if (rows >= 2) return;
  const advice =
    "Classes are groups of rows, so give a table with a header and one row per respondent.";
  throw new InputError(
    `${place(table)} has ${rows === 0 ? "no rows" : "only one row"}${which}. ${advice}`,
  );
}

export async function prepareDataset(
  engine: Engine,
  table: Table,
  options: LcaOptions,
  sizes: number[],
): Promise<Dataset> {
  if (options.weights !== undefined && options.samplingWeights !== undefined) {
    throw new InputError("Give either --weights or --sampling-weights, not both.");
  }
  requireRows(table, table.rows, "");
  const finder = new ColumnFinder(table);
  const reading = beginReading(engine, table, options);
  const isSampled = options.samplingWeights !== undefined;
  const weightName = options.samplingWeights ?? options.weights;
  const weightColumn =
    weightName === undefined
      ? undefined
      : finder.one(weightName, isSampled ? "--sampling-weights" : "--weights");
  const roles = findRoles(finder, options, weightColumn);
  if (weightColumn)
    reading.weights = await readWeights(
      reading,
      weightColumn,
      isSampled ? "sampling" : "frequency",
    );
  const { weights } = reading;
  if (weights && isSampled) rescale(weights, (row) => isUsed(reading, row));
  const unweighed = weights?.filter(Number.isNaN).length ?? 0;
  if (unweighed > 0)
    reading.warnings.push(
      `Left out: ${counted(unweighed, "row")} without a weight in ${quoted(weightName ?? "")}.`,
    );

  const { sets, values, texts } = await learnIndicators(reading, finder, roles, options);
  const tests = values.flatMap(answeredTests);
  const used = new Uint8Array(table.rows).map((_, row) =>
    Number(isUsed(reading, row) && tests.some((test) => test(row))),
  );
  const usedRows = used.reduce((sum, flag) => sum + flag, 0);
  requireRows(table, usedRows, " with answers");
  if (weights && isSampled) rescale(weights, (row) => used[row] === 1);
  const missingRows = values.flatMap((set) => countMissing(set, used));

  const indicators = sets.map((set, i) => ({ kind: kindOf(set), values: values[i] }));
  const prepared = await engine.call("classes.prepare", { indicators, weights, sizes });
  engine.own(prepared.dataset);
  return {
    ...prepared,
    reading,
    finder,
    sets,
    texts,
    textColumns: roles.text,
    n: isSampled ? usedRows : prepared.totalWeight,
    usedRows,
    missingAnswers: sets.flatMap(columnNames).map((column, i) => {
      const { label, declaredMissing } = finder.one(column, "the model");
      return { column, rows: missingRows[i], label: label ?? undefined, declaredMissing };
    }),
  };
}
