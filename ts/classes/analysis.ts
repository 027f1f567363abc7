// What every latent class analysis does, from the table to the result.
import { Engine } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import { listOf, parseSizes } from "../engine/options.js";
import { VERSION } from "../engine/version.js";
import { beginReading, provenanceOf } from "../io/cells.js";
import { type Data, toTable } from "../io/read.js";
import { findLabelColumns } from "../io/row-labels.js";
import { summariseText } from "../text/summary.js";
import type { ClassCommand } from "./commands.js";
import { checkBootstrap, invarianceTest, possibleFreedoms } from "./comparisons.js";
import { isSparse } from "./cost.js";
import { type Dataset, prepareDataset, requireRows } from "./dataset.js";
import type { Fitted } from "./fit.js";
import { bivariateResiduals } from "./goodness.js";
import { columnNames } from "./indicator-sets.js";
import { type ClassModel, textBlocksOf } from "./model.js";
import { type ClassOptions, MOST_CLASSES, type WaveOptions } from "./options.js";
import { findRespondents } from "./panel-checks.js";
import type { Planner } from "./plans.js";
import { classifyRows } from "./posterior.js";
import {
  type LcaResult,
  type LcaSettings,
  type LcaSummary,
  measurementsOf,
  type RowClasses,
} from "./result.js";
import { DEFAULT_MAX_ITERATIONS, DEFAULT_TOLERANCE } from "./runs.js";
import { scanSizes } from "./scan.js";
import type { InvarianceTest } from "./tests.js";
import { readAuxiliaries, threeStep } from "./three-step.js";
import { typicalAnswers } from "./typical-answers.js";

type Options = ClassOptions & Pick<WaveOptions, "wave" | "waves">;

const DEFAULT_SIZES: Record<ClassCommand, string> = {
  lca: "1-6",
  lta: "1-5",
  jlca: "1-5",
  lcpa: "1-5",
  latentTree: "1-5",
};

/** Throws for options that do not go together. Returns the sizes to fit. */
export function checkTogether(command: ClassCommand, options: Options): number[] {
  const { weights, samplingWeights, psu, group, free, invariance } = options;
  const hasFreeGroups = group !== undefined && (invariance === false || free === "groups");
  const conflicts: [unknown, string][] = [
    [
      weights !== undefined && samplingWeights !== undefined,
      "Give either --weights or --sampling-weights, not both.",
    ],
    [
      options.bootstrap && (samplingWeights ?? psu) !== undefined,
      "The bootstrap test simulates independent rows of equal weight, so it does not hold with --sampling-weights or --psu. Leave out --bootstrap, and compare sizes by BIC.",
    ],
    [
      options.waves !== undefined && options.wave === undefined,
      "--waves lists the values of a column. Name that column with --wave.",
    ],
    [free === "groups" && group === undefined, "--free groups needs a --group."],
    [
      hasFreeGroups && (options.predictors ?? options.outcomes) !== undefined,
      "A three-step analysis needs classes that mean the same in all groups. Leave out --no-invariance, or analyse each group on its own.",
    ],
  ];
  const conflict = conflicts.find(([isThere]) => isThere);
  if (conflict) throw new InputError(conflict[1]);
  return parseSizes(options.k ?? DEFAULT_SIZES[command], MOST_CLASSES);
}

async function testInvariance(
  data: Dataset,
  selected: Fitted,
  options: Options,
): Promise<InvarianceTest[] | undefined> {
  const tests: InvarianceTest[] = [];
  const isWanted =
    options.invarianceTest ?? !(isSparse(data) || (data.clusters && !selected.fit.scaling));
  for (const over of isWanted ? possibleFreedoms(data, selected.sizes) : []) {
    const test = await invarianceTest(data, selected, over, options);
    if (test) tests.push(test);
  }
  return tests.length > 0 ? tests : undefined;
}

function countMissing({
  structure,
  unanswered,
  respondents,
}: Dataset): LcaSummary["missingAnswers"] {
  return structure.variables.flatMap(({ name, sets }, index) => {
    return sets.flatMap(columnNames).map((column, at) => {
      const { label, declaredMissing } = respondents.finder.one(column, "the model");
      return {
        column,
        variable: respondents.long && name,
        rows: unanswered[index][at],
        label: label ?? undefined,
        declaredMissing,
      };
    });
  });
}

async function summariseTexts(
  data: Dataset,
  { fit }: Fitted,
  model: ClassModel,
  rows: RowClasses[],
  hasExamples: boolean,
): Promise<LcaSummary["texts"]> {
  const summaries = data.measured.flatMap(({ like, texts }, variable) => {
    const blocks = textBlocksOf(model).filter(({ matrix }) => matrix.variables[0] === variable);
    const profiles = measurementsOf(fit).find(({ variables }) => variables[0] === variable)?.texts;
    return (like === variable ? texts : []).map(async (text, at) => ({
      ...summariseText(text),
      name: profiles?.[at].name ?? "",
      variable,
      typicalAnswers: hasExamples
        ? await typicalAnswers(
            data.engine,
            blocks[at].block,
            text,
            data.columns.variables[variable].roles.text[at],
            rows[variable],
          )
        : undefined,
    }));
  });
  return Promise.all(summaries);
}

function settingsOf({ structure }: Dataset, options: Options): LcaSettings {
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
    psu: options.psu,
    group: structure.group?.name,
    free: structure.free,
  };
}

export function analyse<Own extends Options>(
  command: ClassCommand,
  plan: Planner<Own>,
  input: Data,
  options: Own,
): Promise<LcaResult> {
  const asked = checkTogether(command, options);
  return Engine.use(options, async (engine) => {
    const table = await toTable(engine, input, options);
    requireRows({ table }, table.rows, "");
    const respondents = findRespondents(beginReading(engine, table, options), options);
    const plans = plan(options, respondents.long?.panel.waves);
    const ks = plans.every(({ classes }) => classes) ? [plans[0].classes ?? 1] : asked;
    const sizesAt = (k: number): number[] => plans.map(({ classes }) => classes ?? k);
    const data = await prepareDataset(respondents, plans, options, ks.map(sizesAt));
    const { reading, columns } = data;
    const labels = findLabelColumns(respondents.finder, options);
    const auxiliaries =
      columns.predictors.length + columns.outcomes.length > 0
        ? await readAuxiliaries(data)
        : undefined;
    if (options.bootstrap) checkBootstrap(data);

    const { fits, selected } = await scanSizes(data, { command, ks, sizesAt }, options);
    const { sizes, parameters, meanWords } = selected;
    const model: ClassModel = {
      ...{ model: "lca", command, ...data.structure, sizes, parameters, meanWords },
      missing: reading.missing.codes,
      panel: respondents.long?.panel,
      groupShares: data.groupShares,
    };
    const { posterior, variables, reasons } = await classifyRows(
      data,
      respondents,
      selected,
      labels,
    );
    const leftOut = new Map<string, number>();
    for (const reason of reasons.values()) leftOut.set(reason, (leftOut.get(reason) ?? 0) + 1);
    const findings = {
      residuals: await bivariateResiduals(data, selected),
      invariance: await testInvariance(data, selected, options),
      threeStep: auxiliaries && (await threeStep(data, selected, auxiliaries)),
      texts: await summariseTexts(data, selected, model, variables, options.examples !== false),
    };
    return {
      command,
      version: VERSION,
      file: table.name,
      n: data.n,
      rows: {
        read: reading.table.rows,
        used: reading.table.rows - reasons.size,
        leftOut: Array.from(leftOut, ([reason, rows]) => ({ reason, rows })),
      },
      missingAnswers: countMissing(data),
      selected: selected.k,
      fits,
      ...findings,
      settings: settingsOf(data, options),
      ...provenanceOf({ ...reading, warnings: [...new Set(reading.warnings)] }, options.seed),
      model,
      posterior,
    };
  });
}
