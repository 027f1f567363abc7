import { readFile } from "node:fs/promises";
import { type Command, InvalidArgumentError } from "commander";
import { checkLcaOptions, lca } from "../classes/lca.js";
import type { ClassModel } from "../classes/model.js";
import { loadModel } from "../classes/model-file.js";
import type { LcaOptions } from "../classes/options.js";
import { type PredictOptions, predict } from "../classes/predict.js";
import { type SimulateOptions, simulate } from "../classes/simulate.js";
import type { EngineOptions } from "../engine/engine.js";
import { FileError } from "../engine/errors.js";
import { explainingFileErrors, readTable } from "../io/files.js";
import type { ReadOptions } from "../io/read.js";
import type { Table } from "../io/table.js";
import { posteriorCsv, simulationCsv } from "../report/files.js";
import { lcaText } from "./lca-text.js";
import { type OutputOptions, run } from "./run.js";
import { printable } from "./terminal.js";

function number(text: string): number {
  if (text.trim() === "" || Number.isNaN(Number(text)))
    throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

function joined(text: string, earlier?: string): string {
  return earlier === undefined ? text : `${earlier},${text}`;
}

function addInputOptions(command: Command): Command {
  return command
    .optionsGroup("Reading the file:")
    .option(
      "--missing <codes>",
      "codes for no answer, such as 99,-9; besides empty, NA, N/A and .",
      joined,
    )
    .option("--id <column>", "the column that names the rows (default: one called id or the like)")
    .option("--delimiter <character>", "the character between cells, or tab (default: detected)")
    .option("--encoding <name>", "such as utf-8, windows-1252 or cp949 (default: detected)")
    .option("--decimal <point|comma>", "settles numbers such as 1,234");
}

function addOutputOptions(command: Command): Command {
  return command
    .optionsGroup("Running and output:")
    .option("--out <folder>", "write the result folder")
    .option("--force", "replace an earlier result in that folder")
    .option("--json", "print the result as JSON")
    .option("--threads <n>", "never changes a result (default: all processors)", number)
    .option("--backend <name>", "auto, native, wasm or js (default: auto)");
}

function read(
  file: string,
  { backend, delimiter, encoding, onProgress }: ReadOptions,
): Promise<Table> {
  return readTable(file === "-" ? process.stdin : file, {
    backend,
    delimiter,
    encoding,
    onProgress,
  });
}

async function readModel(file: string, { backend }: EngineOptions): Promise<ClassModel> {
  try {
    return await loadModel(await explainingFileErrors(file, () => readFile(file)), { backend });
  } catch (error) {
    throw error instanceof FileError ? error.in(file) : error;
  }
}

/** On a terminal, CSV must be as harmless as any other text. */
function* csvText(chunks: Iterable<string>): Generator<string> {
  for (const chunk of chunks)
    yield process.stdout.isTTY ? chunk.split("\n").map(printable).join("\n") : chunk;
}

export function addLca(program: Command): void {
  const command = program
    .command("lca")
    .description("find latent classes in survey answers, counts, measurements and free text")
    .argument("<file>", "a CSV or TSV file with a header, or - for standard input")
    .optionsGroup(
      "Indicators (columns: names with commas, first:last, or a pattern such as 'w_*'):",
    )
    .option("--items <columns>", "categorical answers", repeated)
    .option("--counts <columns>", "counts", repeated)
    .option("--continuous <columns>", "normal measurements", repeated)
    .option("--text <columns>", "free text", repeated)
    .optionsGroup("Model:")
    .option("-k <sizes>", "numbers of classes: 4, 1-6 or 2,4,8 (default: 1-6)")
    .option("--select <criterion>", "bic, aic, caic or sabic (default: bic)")
    .option(
      "--recode <rule>",
      "merge levels of an item, as in rating=1-2:low,3-5:high; repeats",
      repeated,
    )
    .option("--count-family <name>", "poisson or negbin (default: poisson)")
    .option("--equal-variances", "one variance per continuous column, for all classes")
    .option("--weights <column>", "whole-number frequencies")
    .option("--sampling-weights <column>", "survey weights, rescaled to sum to the number of rows")
    .optionsGroup("Text:")
    .option(
      "--min-count <n>",
      "the fewest mentions that a word needs (default: by the number of texts)",
      number,
    )
    .option(
      "--max-share <share>",
      "drop words in more than this share of the texts (default: 0.2 to 0.7)",
      number,
    )
    .option("--stop-words <words>", "more words to drop", joined)
    .option("--keep-words <words>", "words to keep despite the stop list and --max-share", joined)
    .option("--stem", "count the forms of an English word as one")
    .option("--language <name>", "auto, en, or none to split on white space (default: auto)")
    .option("--length-exposure", "let classes differ in what was written, not in how much")
    .option("--no-examples", "quote no respondent's answer in the results")
    .optionsGroup("Effort:")
    .option("--starts <n>", "the exact number of random starts (default: by the data)", number)
    .option("--max-iterations <n>", "the most passes in one run (default: 5000)", number)
    .option(
      "--tolerance <gain>",
      "converged below this gain in log-likelihood per row (default: 1e-9)",
      number,
    )
    .option("--seed <n>", "(default: 1)", number)
    .option("--no-se", "compute no standard errors, which is also the default");
  addOutputOptions(addInputOptions(command)).action(
    (
      file: string,
      { json, out, force, se: _se, ...options }: LcaOptions & OutputOptions & { se: boolean },
    ) => {
      checkLcaOptions(options);
      return run(
        { json, out, force },
        {
          inputs: [file],
          analyse: async (onProgress) =>
            lca(await read(file, { ...options, onProgress }), { ...options, onProgress }),
          text: (result) => [lcaText(result)],
        },
      );
    },
  );
}

export function addPredict(program: Command): void {
  const command = program
    .command("predict")
    .description("give new rows their class probabilities under a saved model")
    .argument("<model>", "the model.safetensors of a result folder")
    .argument("<file>", "a CSV or TSV file with the model's columns, or - for standard input");
  addOutputOptions(addInputOptions(command)).action(
    (
      model: string,
      file: string,
      { json, out, force, ...options }: PredictOptions & OutputOptions,
    ) =>
      run(
        { json, out, force },
        {
          inputs: [model, file],
          analyse: async (onProgress) =>
            predict(await readModel(model, options), await read(file, { ...options, onProgress }), {
              ...options,
              onProgress,
            }),
          text: ({ posterior }) => (out === undefined ? csvText(posteriorCsv(posterior)) : []),
        },
      ),
  );
}

export function addSimulate(program: Command): void {
  const command = program
    .command("simulate")
    .description("draw rows from a saved model")
    .argument("<model>", "the model.safetensors of a result folder")
    .option("-n <rows>", "(default: 1000)", number)
    .option("--seed <n>", "(default: 1)", number);
  addOutputOptions(command).action(
    (model: string, { json, out, force, ...options }: SimulateOptions & OutputOptions) =>
      run(
        { json, out, force },
        {
          inputs: [model],
          analyse: async (onProgress) =>
            simulate(await readModel(model, options), { ...options, onProgress }),
          text: (result) => (out === undefined ? csvText(simulationCsv(result)) : []),
        },
      ),
  );
}
