import type { Reading } from "../io/cells.js";
import { type ColumnFinder, guessIdColumn } from "../io/select.js";
import { type Column, cellText, type Table } from "../io/table.js";
import type { Posterior } from "./result.js";

export function findIdColumn(
  table: Table,
  finder: ColumnFinder,
  name: string | undefined,
): Column | undefined {
  return name === undefined ? guessIdColumn(table) : finder.one(name, "--id");
}

function reasonLeftOut(weight: number | undefined): string {
  if (weight === 0) return "weight is zero";
  return Number.isNaN(weight) ? "weight is missing" : "no answers";
}

export async function classifyRows(
  { engine, table, weights }: Reading,
  dataset: number,
  parameters: Float64Array,
  id: Column | undefined,
): Promise<{ posterior: Posterior; logLik: number; entropy: number | null }> {
  const request = {
    dataset,
    parameters,
    values: [],
    rivals: [],
    withRows: true,
    threads: engine.threads,
  };
  const { rows, logLik, entropy } = await engine.call("classes.classify", request);
  if (!rows) throw new Error("The core gave no posteriors.");
  const leftOut: Posterior["leftOut"] = [];
  for (let row = rows.classes.indexOf(0); row >= 0; row = rows.classes.indexOf(0, row + 1)) {
    leftOut.push({ row, reason: reasonLeftOut(weights?.[row]) });
  }
  const ids = id && Array.from({ length: table.rows }, (_, row) => cellText(id, row));
  return { posterior: { ids, ...rows, leftOut }, logLik, entropy: entropy ?? null };
}
