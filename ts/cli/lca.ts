import type { Command } from "commander";
import { checkLcaOptions, lca } from "../classes/lca.js";
import type { LcaOptions } from "../classes/options.js";
import { lcaText } from "./lca-text.js";
import {
  addCarry,
  addFiles,
  addInputOptions,
  addOutputOptions,
  addTextOptions,
  number,
  repeated,
} from "./options.js";
import { analyseFiles } from "./run.js";

export function addLca(program: Command): void {
  const command = addFiles(program.command("lca"))
    .description("find latent classes in survey answers, counts, measurements and free text")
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
    .option("--sampling-weights <column>", "survey weights, rescaled to sum to the number of rows");
  addTextOptions(command)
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
  addCarry(addOutputOptions(addInputOptions(command))).action(
    (files: string[], { se: _se, ...options }: LcaOptions & { se: boolean }) =>
      analyseFiles(files, options, {
        check: checkLcaOptions,
        analyse: lca,
        text: (result) => [lcaText(result)],
      }),
  );
}
