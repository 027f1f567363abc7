// The files of a result folder.
import { textBlocksOf } from "../classes/model.js";
import { saveModel } from "../classes/model-file.js";
import type { Prediction } from "../classes/predict.js";
import { type LcaResult, type Posterior, summaryOf } from "../classes/result.js";
import type { Simulation } from "../classes/simulate.js";
import { type CsvCell, csvChunks } from "../io/csv.js";
import { allTables, classColumns } from "./class-tables.js";
import { renderReport } from "./html.js";
import type { ReportTable } from "./table.js";

export type Result = LcaResult | Prediction | Simulation;
export type ResultFiles = Record<string, string | Uint8Array | Iterable<string>>;

/** What `--json` prints. */
export function resultJson(result: Result): string {
  const plain = (_: string, value: unknown): unknown =>
    value instanceof Float64Array || value instanceof Uint8Array ? Array.from(value) : value;
  return `${JSON.stringify(result.command === "lca" ? summaryOf(result) : result, plain)}\n`;
}

export function posteriorCsv({
  ids,
  classes,
  probabilities,
  leftOut,
}: Posterior): Iterable<string> {
  function* rows(): Generator<CsvCell[]> {
    for (let row = 0, omitted = 0; row < classes.length; row++) {
      const cells: CsvCell[] = [ids?.[row] ?? row + 1, classes[row] || null];
      for (const column of probabilities) cells.push(Math.round(column[row] * 1e8) / 1e8);
      cells.push(classes[row] === 0 ? leftOut[omitted++].reason : null);
      yield cells;
    }
  }
  return csvChunks(
    ["id", "class", ...probabilities.map((_, c) => `class_${c + 1}`), "left_out"],
    rows(),
  );
}

export function simulationCsv({ columns, classes }: Simulation): Iterable<string> {
  let classHeading = "class";
  while (Object.hasOwn(columns, classHeading)) classHeading = `true_${classHeading}`;
  const all = [...Object.values(columns), classes];
  function* rows(): Generator<CsvCell[]> {
    for (let row = 0; row < classes.length; row++) yield all.map((column) => column[row]);
  }
  return csvChunks([...Object.keys(columns), classHeading], rows());
}

function wordRateTable({ model }: LcaResult): ReportTable {
  return {
    name: "word-rates",
    title: "Word rates",
    columns: [
      { heading: "Text", format: "text" },
      { heading: "Word", format: "text" },
      ...classColumns(model.classes, 3),
    ],
    rows: textBlocksOf(model).flatMap((block) =>
      block.set.words.map((word, w) => [block.set.column, word, ...block.row(w)]),
    ),
  };
}

export async function resultFiles(result: Result): Promise<ResultFiles> {
  const json = { "result.json": resultJson(result) };
  if (result.command === "simulate") return { ...json, "simulated.csv": simulationCsv(result) };
  const common = { ...json, "posterior.csv": posteriorCsv(result.posterior) };
  if (result.command === "predict") return common;
  const tables = [...allTables(result), wordRateTable(result)].filter(
    ({ rows }) => rows.length > 0,
  );
  return {
    ...common,
    "report.html": await renderReport(result),
    "model.safetensors": await saveModel(result.model, { backend: result.backend }),
    ...Object.fromEntries(
      tables.map(({ name, columns, rows }) => [
        `${name}.csv`,
        csvChunks(
          columns.map(({ heading }) => heading),
          rows,
        ),
      ]),
    ),
  };
}
