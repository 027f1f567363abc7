import { Engine } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import { checkOptions, listOf, parseSizes } from "../engine/options.js";
import { VERSION } from "../engine/version.js";
import { provenanceOf } from "../io/cells.js";
import { type Data, toTable } from "../io/read.js";
import { findLabelColumns } from "../io/row-labels.js";
import { summariseText } from "../text/summary.js";
import { type Dataset, prepareDataset } from "./dataset.js";
import { edgeWarnings, fitWarnings, whyImpossible, whyNoSolution } from "./diagnostics.js";
import { describeFit, type Fitted } from "./fit.js";
import { textBlocksOf } from "./model.js";
import { LCA_CHECKS, type LcaOptions, MOST_CLASSES } from "./options.js";
import { classifyRows } from "./posterior.js";
import type { LcaResult, LcaSettings } from "./result.js";
import { DEFAULT_MAX_ITERATIONS, DEFAULT_TOLERANCE, Searcher } from "./search.js";
import { typicalAnswers } from "./typical-answers.js";

/** A relative entropy at which the classes are all but the same. */
const NO_SEPARATION = 0.01;

/**
 * Finds hidden groups of rows from categorical answers, counts, measurements and free text. Fits
 * each number of classes in `k`, and selects one.
 *
 * @example
 * const result = await lca(table, { items: ["rating", "effectiveness"], text: "review", k: "1-6" });
 * const fit = result.fits.find((fit) => fit.k === result.selected);
 */
export async function lca(data: Data, options: LcaOptions = {}): Promise<LcaResult> {
  const sizes = checkLcaOptions(options);
  const settings = settingsOf(options);
  return Engine.use(options, async (engine) => {
    const table = await toTable(engine, data, options);
    const dataset = await prepareDataset(engine, table, options, sizes);
    const { reading, finder, textColumns } = dataset;
    const labels = findLabelColumns(finder, options);

    const scan = await fitSizes(dataset, sizes, options);
    const fits = scan.map(({ fit }) => fit);
    const { criterion } = settings;
    const { model } = scan.reduce((best, next) =>
      next.fit[criterion] < best.fit[criterion] ? next : best,
    );
    const { posterior } = await classifyRows(reading, dataset.dataset, model.parameters, labels);
    const texts = textBlocksOf(model).map((block, i) => ({
      ...summariseText(dataset.texts[i]),
      typicalAnswers:
        options.examples === false
          ? undefined
          : typicalAnswers(block, dataset.texts[i], textColumns[i], posterior),
    }));
    reading.warnings.push(...edgeWarnings(fits, model.classes, criterion));

    return {
      command: "lca",
      version: VERSION,
      file: table.name,
      n: dataset.n,
      rows: { read: table.rows, used: dataset.usedRows },
      missingAnswers: dataset.missingAnswers,
      selected: model.classes,
      fits,
      texts,
      settings,
      ...provenanceOf(reading, options.seed),
      model,
      posterior,
    };
  });
}

/** Throws for bad options, before any data is read. Returns the sizes to fit. */
export function checkLcaOptions(options: LcaOptions): number[] {
  checkOptions(options, LCA_CHECKS);
  return parseSizes(options.k ?? "1-6", MOST_CLASSES);
}

/** Skips a size that cannot be fitted, unless none can. */
async function fitSizes(data: Dataset, sizes: number[], options: LcaOptions): Promise<Fitted[]> {
  const { engine, warnings } = data.reading;
  const scan: Fitted[] = [];
  const refusals: string[] = [];
  for (const [index, k] of sizes.entries()) {
    const parameters = data.freeParameters[index];
    const impossible = whyImpossible(data, k, parameters);
    if (impossible) {
      refusals.push(impossible);
      warnings.push(`Skipped -k ${sizes.slice(index)}. ${impossible}`);
      break;
    }
    const search = await new Searcher(engine, data, k, options).search();
    const fitted = search.best && (await describeFit(data, k, parameters, search, search.best));
    // When starts collapse, the few that do not may just never have told their classes apart.
    if (fitted && !(search.collapse && (fitted.fit.entropy ?? 1) < NO_SEPARATION)) {
      scan.push(fitted);
      warnings.push(...fitWarnings(data, fitted));
    } else {
      refusals.push(whyNoSolution(data, k, search));
      warnings.push(`Skipped -k ${k}. ${refusals.at(-1)}`);
    }
  }
  if (scan.length === 0) throw new InputError(refusals[0]);
  return scan;
}

function settingsOf(options: LcaOptions): LcaSettings {
  return {
    criterion: options.select ?? "bic",
    tolerance: options.tolerance ?? DEFAULT_TOLERANCE,
    maxIterations: options.maxIterations ?? DEFAULT_MAX_ITERATIONS,
    countFamily: options.countFamily ?? "poisson",
    equalVariances: options.equalVariances ?? false,
    lengthExposure: options.lengthExposure ?? false,
    recode: [options.recode ?? []].flat(),
    missing: listOf(options.missing),
    weights: options.weights,
    samplingWeights: options.samplingWeights,
  };
}
