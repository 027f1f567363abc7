// The files of a result folder.
import { textBlocksOf } from "../classes/model.js";
import type { LcaResult } from "../classes/result.js";
import type { Simulation } from "../classes/simulate.js";
import { type CsvCell, csvChunks } from "../io/csv.js";
import { saveModel } from "../models/saved.js";
import type { Prediction } from "../models/use.js";
import { type TopicModel, topicWordRows } from "../topics/model.js";
import type { LdaResult, SampleSizeResult } from "../topics/result.js";
import { classColumns, classTables } from "./class-tables.js";
import { renderReport } from "./html.js";
import { rowsCsv } from "./rows.js";
import type { ReportTable } from "./table.js";
import { topicTables } from "./topic-tables.js";

export type Result = LcaResult | LdaResult | SampleSizeResult | Prediction | Simulation;
export type ResultFiles = Record<string, string | Uint8Array | Iterable<string>>;

/** What `--json` prints. A fit's model and rows have files of their own. */
export function resultJson(result: Result): string {
  const shown =
    "model" in result
      ? { ...result, model: undefined, posterior: undefined, documentTopics: undefined }
      : result;
  const plain = (_: string, value: unknown): unknown =>
    ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
  return `${JSON.stringify(shown, plain)}\n`;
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

function* topicWordCsv(model: TopicModel): Generator<string> {
  yield* csvChunks(model.words, []);
  for (const row of topicWordRows(model)) {
    // Most words have only the prior, so most cells repeat their neighbour.
    let [last, text] = [0, ""];
    const cells = row.map((probability) => {
      if (probability !== last) [last, text] = [probability, probability.toPrecision(7)];
      return text;
    });
    yield `${cells.join(",")}\n`;
  }
}

export async function resultFiles(result: Result): Promise<ResultFiles> {
  const files: ResultFiles = { "result.json": resultJson(result) };
  if (result.command === "simulate") return { ...files, "simulated.csv": simulationCsv(result) };
  if (result.command !== "sample-size")
    files["posterior" in result ? "posterior.csv" : "document-topics.csv"] = rowsCsv(result);
  if (result.command === "predict") return files;

  files["report.html"] = await renderReport(result);
  if ("model" in result)
    files["model.safetensors"] = await saveModel(result.model, { backend: result.backend });
  if (result.command === "lda") files["topic-word-matrix.csv"] = topicWordCsv(result.model);
  const tables =
    result.command === "lca"
      ? [...classTables(result), wordRateTable(result)]
      : topicTables(result);
  for (const { name, columns, rows } of tables.filter((table) => table.rows.length > 0)) {
    files[`${name}.csv`] = csvChunks(
      columns.map(({ heading }) => heading),
      rows,
    );
  }
  return files;
}
