import type { Reading } from "../io/cells.js";
import { type LabelColumns, readRowLabels } from "../io/row-labels.js";
import type { Posterior } from "./result.js";

function reasonLeftOut(weight: number | undefined): string {
  if (weight === 0) return "weight is zero";
  return Number.isNaN(weight) ? "weight is missing" : "no answers";
}

export async function classifyRows(
  { engine, weights, excluded }: Reading,
  dataset: number,
  parameters: Float64Array,
  labels: LabelColumns,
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
    leftOut.push({ row, reason: excluded.get(row) ?? reasonLeftOut(weights?.[row]) });
  }
  return {
    posterior: { ...readRowLabels(labels), ...rows, leftOut },
    logLik,
    entropy: entropy ?? null,
  };
}
