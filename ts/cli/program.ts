// Every command. docs/commands.md is generated from this.
import { Command } from "commander";
import { withoutPasswords } from "../engine/errors.js";
import { VERSION } from "../engine/version.js";
import { addApp } from "./app.js";
import { addExpand } from "./expand.js";
import { addInspect } from "./inspect.js";
import { addClassModels } from "./lca.js";
import { addPredict, addSimulate } from "./models.js";
import { addLda, addSampleSize } from "./topics.js";
import { addVectors } from "./vectors.js";
import { addCollocations, addDtm } from "./words.js";
import { addFittingOptions, addWorker } from "./worker.js";

export const program: Command = new Command("latentkit")
  .description("Finds hidden groups in survey answers and hidden topics in text.")
  .version(VERSION)
  .exitOverride()
  .configureOutput({ outputError: (text, write) => write(withoutPasswords(text)) })
  .addHelpText(
    "after",
    "\nExamples:\n  latentkit app\n  latentkit inspect survey.xlsx\n  latentkit lca survey.csv --items q1:q8 --text comment -k 1-6 --out classes\n  latentkit lda news.jsonl --text text -k 20 --out topics",
  );
for (const add of [
  addApp,
  addInspect,
  addClassModels,
  addLda,
  addExpand,
  addSampleSize,
  addVectors,
  addDtm,
  addCollocations,
  addPredict,
  addSimulate,
  addWorker,
  addFittingOptions,
])
  add(program);
