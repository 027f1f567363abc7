// Likelihood-ratio tests: of the number of classes, and of measurement invariance.
import { InputError } from "../engine/errors.js";
import { DEFAULT_SEED } from "../engine/options.js";
import { formatCount } from "../io/wording.js";
import { firstSteps, isSparse } from "./cost.js";
import { type Dataset, hold } from "./dataset.js";
import {
  areErrorsCheap,
  chiSquaredTest,
  MOST_PARAMETERS,
  type Solved,
  solutionOf,
  standardErrors,
} from "./errors.js";
import { whyUnmeasured } from "./estimable.js";
import { bicOf, type Fitted } from "./fit.js";
import { identifiable } from "./goodness.js";
import { copyMeasurements, type Freedom, groupCount, layoutOf } from "./model.js";
import type { ClassOptions } from "./options.js";
import { DEFAULT_MAX_ITERATIONS } from "./runs.js";
import { searchMaximum } from "./search.js";
import type { BootstrapTest, InvarianceTest } from "./tests.js";

const BOOTSTRAP = { draws: 100, starts: 20, tolerance: 1e-8, mostRows: 1e7 };
/** Ratios this close are equal, since each fit stops a little short of its maximum. */
const SAME_RATIO = 1e-3;

const NOT_IDENTIFIED = "one of its two models is not identified";

export function checkBootstrap({ n }: Dataset): void {
  if (n > BOOTSTRAP.mostRows)
    throw new InputError(
      `--bootstrap simulates every respondent, and takes up to ${formatCount(BOOTSTRAP.mostRows)}. Leave it out.`,
    );
}

export async function bootstrapTest(
  data: Dataset,
  [smaller, larger]: (Solved & { best: { logLik: number } })[],
  options: ClassOptions,
  label: string,
): Promise<BootstrapTest> {
  const { engine } = data;
  const total = typeof options.bootstrap === "number" ? options.bootstrap : BOOTSTRAP.draws;
  const jobs = await engine.open("bootstrap.start", {
    smaller: solutionOf(data, smaller),
    larger: larger.sizes,
    firstDraw: 0,
    draws: total,
    starts: options.starts ?? BOOTSTRAP.starts,
    seed: options.seed ?? DEFAULT_SEED,
    tolerance: options.tolerance ?? BOOTSTRAP.tolerance,
    maxIterations: options.maxIterations ?? DEFAULT_MAX_ITERATIONS,
    sparse: isSparse(data),
  });
  const outcomes = await engine.finish(
    "bootstrap.step",
    jobs,
    firstSteps(data, larger.sizes),
    ({ finished }) => engine.report({ stage: `${label}, bootstrap draws`, done: finished, total }),
  );
  const ratios = outcomes.flatMap((ratio) => ratio ?? []);
  const statistic = Math.max(0, 2 * (larger.best.logLik - smaller.best.logLik));
  const exceedances = ratios.filter((ratio) => Math.max(0, ratio) >= statistic - SAME_RATIO).length;
  return {
    statistic,
    draws: ratios.length,
    exceedances,
    p: (1 + exceedances) / (1 + ratios.length),
  };
}

/** The ways in which this model's indicators could have parameters of their own. */
export function possibleFreedoms({ structure }: Dataset, sizes: number[]): (keyof Freedom)[] {
  const { variables } = structure;
  const hasWaves =
    variables.some(({ like }, index) => like !== index) &&
    variables.every(({ like }, index) => sizes[like] === sizes[index]);
  return [
    ...(hasWaves ? ["waves" as const] : []),
    ...(groupCount(structure) > 1 ? ["groups" as const] : []),
  ];
}

/** Compares a fit with the one that differs from it only in being invariant over waves or groups, or not. */
export async function invarianceTest(
  data: Dataset,
  fitted: Fitted,
  over: keyof Freedom,
  options: ClassOptions,
): Promise<InvarianceTest | undefined> {
  const [{ engine, structure, reading }, { sizes, fit }] = [data, fitted];
  const isFree = structure.free[over];
  const other = { ...structure, free: { ...structure.free, [over]: !isFree } };
  const skip = (why: string): undefined => {
    reading.warnings.push(`There is no test of invariance over ${over}, because ${why}.`);
  };
  const unmeasured = whyUnmeasured(data, other);
  if (unmeasured) return skip(unmeasured);
  if (fit.identified === false) return skip(NOT_IDENTIFIED);
  const rival = await hold(engine, other, data.rows, [sizes]);
  const [parameters] = rival.freeParameters;
  if (parameters > identifiable(other)) return skip(NOT_IDENTIFIED);
  const layout = layoutOf(rival.structure, sizes);
  const known = new Float64Array(layout.length);
  known.set(fitted.parameters.subarray(0, layout.measurements[0].start));
  copyMeasurements(
    { layout: layoutOf(structure, sizes), parameters: fitted.parameters },
    { layout, parameters: known },
  );
  const { best, atBest, effort } = await searchMaximum(
    rival,
    sizes,
    options,
    `Invariance over ${over}`,
    known,
  );

  const isAffordable = fit.scaling
    ? parameters <= MOST_PARAMETERS
    : areErrorsCheap(rival, sizes, parameters, effort, "selected");
  const errors =
    best && fit.sharesSe && isAffordable
      ? await standardErrors(
          { ...rival, clusters: data.clusters },
          { sizes, parameters: best.parameters },
        )
      : undefined;
  engine.dispose(rival.dataset);
  if (errors?.isIdentified === false) return skip(NOT_IDENTIFIED);
  const models = [
    fit,
    { logLik: best?.logLik ?? Number.NaN, parameters, scaling: errors?.scaling ?? undefined },
  ];
  const [invariant, free] = isFree ? models.reverse() : models;
  const df = free.parameters - invariant.parameters;
  // Satorra and Bentler's (2001) correction for a difference.
  const weighted = ({ parameters, scaling = Number.NaN }: typeof free): number =>
    parameters * scaling;
  const scaling = data.clusters && (weighted(free) - weighted(invariant)) / df;
  const ratio = 2 * (free.logLik - invariant.logLik);
  const isSound = ratio > -SAME_RATIO && (scaling === undefined || scaling > 0);
  const test = `The test of invariance over ${over}`;
  if (!isSound) {
    const why =
      ratio > -SAME_RATIO
        ? "it has no scaling correction, which needs --se and enough clusters"
        : "one of its models did not reach a maximum. Try more --starts";
    reading.warnings.push(`${test} has no result, because ${why}.`);
  } else if (!best?.converged || (atBest < 2 && !isSparse(data) && sizes.some((size) => size > 1)))
    reading.warnings.push(
      `${test} rests on a ${isFree ? "tied" : "free"} model whose best log-likelihood was not replicated. Try more --starts.`,
    );
  const row = ({ logLik, parameters }: typeof free): InvarianceTest["free"] => ({
    logLik,
    parameters,
    bic: bicOf(logLik, parameters, data.n),
  });
  return {
    over,
    invariant: row(invariant),
    free: row(free),
    scaling: isSound ? scaling : undefined,
    ...(await chiSquaredTest(engine, isSound ? Math.max(0, ratio) / (scaling ?? 1) : null, df)),
  };
}
