import type { Command } from "commander";
import type { SimulateOptions } from "../classes/simulate.js";
import { type PredictOptions, predict, simulate } from "../models/use.js";
import { simulationCsv } from "../report/files.js";
import { rowsCsv } from "../report/rows.js";
import { read, readModel, readVocab, type Typed } from "./inputs.js";
import { addInputOptions, addOutputOptions, number } from "./options.js";
import { type OutputOptions, run } from "./run.js";
import { printable } from "./terminal.js";

/** On a terminal, CSV must be as harmless as any other text. */
function* csvText(chunks: Iterable<string>): Generator<string> {
  for (const chunk of chunks)
    yield process.stdout.isTTY ? chunk.split("\n").map(printable).join("\n") : chunk;
}

export function addPredict(program: Command): void {
  const command = program
    .command("predict")
    .description("give new rows their class probabilities or topic shares under a saved model")
    .argument("<model>", "the model.safetensors of a result folder")
    .argument("<file>", "a file like the one that it was fitted to, or - for standard input")
    .option("--text <column>", "for a topic model, the column of text (default: the model's own)")
    .option("--vocab <file>", "the words of an LDA-C file (default: the model's own)");
  addOutputOptions(addInputOptions(command)).action(
    (
      model: string,
      file: string,
      { json, out, force, ...typed }: Typed<PredictOptions> & OutputOptions,
    ) =>
      run(
        { json, out, force },
        {
          inputs: [model, file],
          async analyse(onProgress) {
            const options = { ...typed, onProgress, vocab: await readVocab(typed.vocab) };
            return predict(await readModel(model, options), await read(file, options), options);
          },
          text: (result) => (out === undefined ? csvText(rowsCsv(result)) : []),
        },
      ),
  );
}

export function addSimulate(program: Command): void {
  const command = program
    .command("simulate")
    .description("draw rows from a saved latent class model")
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
