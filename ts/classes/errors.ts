// Standard errors, and when they are worth their time.
import type { Engine } from "../engine/engine.js";
import type { Errors, Estimates, Solution } from "../engine/generated/protocol.js";
import { firstSteps, passCost, VALUES_PER_SECOND } from "./cost.js";
import type { Held } from "./dataset.js";
import type { Structure } from "./model.js";
import type { ChiSquaredTest } from "./tests.js";

/** The information matrix of this many takes 400 MB. */
export const MOST_PARAMETERS = 10_000;
/** Measured: of a pass, for a parameter of an item, and of a value read, for each step of the inverse. */
const ITEM_SHARE = 1 / 4;
const INVERSE_SHARE = 1 / 12;
/** What errors may cost unasked: this share of the search, or about this long. */
const ALLOWANCES = {
  selected: { share: 1.5, seconds: 0.7 },
  other: { share: 0.25, seconds: 0.03 },
};

export type ModelRole = keyof typeof ALLOWANCES;

/** One maximum of some data. */
export interface Solved {
  sizes: number[];
  parameters: Float64Array;
}

export function solutionOf({ dataset, engine }: Held, { sizes, parameters }: Solved): Solution {
  return { dataset, classes: sizes, parameters, threads: engine.threads };
}

/** Whether the core can take the columns of a whole item in one pass. */
function hasOnlyItems({ variables, group, bases }: Structure): boolean {
  const isPlain = variables.length === 1 && !group && bases.length === 0;
  return isPlain && variables[0].sets.every(({ family }) => family === "categorical");
}

/** `effort` is the passes that the search took. */
export function areErrorsCheap(
  data: Held & { clusters?: unknown },
  sizes: number[],
  parameters: number,
  effort: number,
  role: ModelRole,
): boolean {
  const pass = passCost(data, sizes);
  const columns = parameters * pass * (hasOnlyItems(data.structure) ? ITEM_SHARE : 1);
  const sandwich = data.clusters ? 2 * parameters * pass + parameters ** 3 : 0;
  const cost = columns + INVERSE_SHARE * parameters ** 3 + sandwich;
  const { share, seconds } = ALLOWANCES[role];
  const allowed = Math.max(share * effort * pass, seconds * VALUES_PER_SECOND);
  return parameters <= MOST_PARAMETERS && cost <= allowed;
}

/**
 * `linksOnly` gives no errors to report, but finds separation at little cost. `earlier` is for a
 * three-step regression.
 */
export async function standardErrors(
  data: Held & { clusters?: Uint32Array },
  solved: Solved,
  { linksOnly = false, earlier = [] as Float64Array[] } = {},
): Promise<Errors> {
  const { engine, clusters } = data;
  const request = {
    solution: solutionOf(data, solved),
    clusters: linksOnly ? null : clusters,
    linksOnly,
    earlier,
  };
  const job = await engine.open("errors.start", request);
  const [errors] = await engine.finish(
    "errors.step",
    job,
    firstSteps(data, solved.sizes) / 10,
    () => engine.report({ stage: "Standard errors", done: 0, total: 1 }),
  );
  return errors;
}

export async function chiSquaredTest(
  engine: Engine,
  statistic: number | null,
  df: number,
): Promise<ChiSquaredTest> {
  const p =
    statistic === null || df < 1 ? null : await engine.call("inference.tail", { statistic, df });
  return { statistic, df, p };
}

/** That all these estimates are zero. */
export async function waldTest(engine: Engine, estimates: Estimates): Promise<ChiSquaredTest> {
  const { statistic, df } = await engine.call("inference.wald", estimates);
  // With too few clusters, the covariance cannot speak for all the estimates at once.
  return chiSquaredTest(
    engine,
    df === estimates.values.length ? statistic : null,
    estimates.values.length,
  );
}
