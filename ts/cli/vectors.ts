import type { Command } from "commander";
import { trainingSentence } from "../report/vector-view.js";
import { DEFAULT_DIMENSIONS } from "../vectors/train.js";
import {
  checkVectorOptions,
  type VectorOptions,
  type VectorSummary,
  vectors,
} from "../vectors/vectors.js";
import {
  addDocumentCommand,
  addInputOptions,
  addOutputOptions,
  addTextOptions,
  joined,
  number,
} from "./options.js";
import { analyseFiles } from "./run.js";
import { paragraphs, wrapped } from "./terminal.js";

function vectorText(summary: VectorSummary): string {
  const lines = summary.neighbours.map(({ word, nearest }) =>
    wrapped(`${word}: ${nearest.map((other) => other.word).join(", ")}`, "", "    "),
  );
  return paragraphs([wrapped(trainingSentence(summary)), lines.join("\n")]);
}

export function addVectors(program: Command): void {
  const command = addDocumentCommand(
    program,
    "vectors",
    "train word2vec, and show the nearest neighbours of words",
  )
    .optionsGroup("Vectors:")
    .option("--words <words>", "whose neighbours to show (default: the 30 most frequent)", joined)
    .option("--top <n>", "neighbours for each (default: 10)", number)
    .option("--dimensions <n>", `(default: ${DEFAULT_DIMENSIONS})`, number)
    .option(
      "--window <n>",
      "the most words to each side that count as context (default: 5)",
      number,
    )
    .option("--passes <n>", "(default: 5 to 50, by the size of the corpus)", number)
    .option("--seed <n>", "(default: 1)", number);
  addOutputOptions(addInputOptions(addTextOptions(command))).action(
    (files: string[], options: VectorOptions) =>
      analyseFiles(files, options, {
        check: checkVectorOptions,
        analyse: vectors,
        text: (result) => [vectorText(result)],
      }),
  );
}
