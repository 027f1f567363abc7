// The second of the three steps: each row's class, and how often that is wrong.
import type { ClassifiedNode } from "../engine/generated/protocol.js";
import { sum } from "../io/sums.js";
import { counted } from "../io/wording.js";
import { firstSteps } from "./cost.js";
import { type Dataset, hold } from "./dataset.js";
import { solutionOf } from "./errors.js";
import { describeClassification, type Fitted } from "./fit.js";
import { copyMeasurements, layoutOf } from "./model.js";

export const FLOOR = 1e-12;
/** Below this entropy, the corrections themselves are uncertain. */
const POOR_SEPARATION = 0.6;

export interface Assignment {
  /** From 1, or 0. */
  classes: Uint8Array;
  shares: number[];
  /** For the members of each class, the chance of being assigned to every class. */
  errors: number[][];
  /** Each row's influence on each of those. Empty if they are taken as known. */
  earlier: Float64Array[];
}

/**
 * The corrections assume that a row's assignment depends on nothing but its true class. So it is made
 * without covariates and groups, and without later waves, on which a predictor may act directly.
 */
async function classifyPlainly(
  data: Dataset,
  { fit, sizes: all, parameters: fitted }: Fitted,
): Promise<ClassifiedNode> {
  const { engine, structure, rows } = data;
  const count = structure.variables[0].sets.length > 0 ? 1 : all.length;
  const variables = structure.variables
    .slice(0, count)
    .map((variable, linkOf) => ({ ...variable, linkOf, covariates: [] }));
  const [plain, sizes] = [{ variables, free: structure.free, bases: [] }, all.slice(0, count)];
  const layout = layoutOf(plain, sizes);
  const parameters = new Float64Array(layout.length);
  const given = (fit.variables ?? [])
    .slice(1, count)
    .flatMap((variable) => variable.given?.flat() ?? []);
  parameters.set([...fit.shares, ...given].map((share) => Math.max(share ?? 0, FLOOR)));
  copyMeasurements(
    { layout: layoutOf(structure, all), parameters: fitted },
    { layout, parameters },
  );
  const held = await hold(engine, plain, {
    ...rows,
    values: rows.values.slice(0, count),
    predictors: { covariates: [] },
  });
  const solution = solutionOf(held, { sizes, parameters });
  const { nodes } = await engine.call("classes.classify", {
    solution,
    values: [],
    rivals: [],
    withRows: true,
  });
  engine.dispose(held.dataset);
  return nodes[0];
}

async function influencesOn(
  data: Dataset,
  fitted: Fitted,
  assigned: Uint8Array,
): Promise<Float64Array[]> {
  const { engine, reading } = data;
  if (!fitted.fit.sharesSe) {
    reading.warnings.push(
      "Without the model's standard errors, those of the three-step analysis take the classes as exactly known, and are too small. Give --se.",
    );
    return [];
  }
  const job = await engine.open("influences.start", {
    solution: solutionOf(data, fitted),
    assigned,
  });
  const [{ cells }] = await engine.finish(
    "influences.step",
    job,
    firstSteps(data, fitted.sizes) / 30,
    () => engine.report({ stage: "Three-step analysis", done: 0, total: 1 }),
  );
  return cells;
}

export async function assign(data: Dataset, fitted: Fitted): Promise<Assignment | undefined> {
  const [{ engine, reading }, { shares }] = [data, fitted.fit];
  const plain = await classifyPlainly(data, fitted);
  const { assigned, entropy } = describeClassification(plain);
  if (assigned.includes(0) || !plain.rows) {
    reading.warnings.push(
      `There is no three-step analysis, because no row is assigned to class ${assigned.indexOf(0) + 1}. Use fewer classes.`,
    );
    return undefined;
  }
  if ((entropy ?? 1) < POOR_SEPARATION)
    reading.warnings.push(
      `The classes are poorly separated (entropy ${entropy?.toFixed(2)}), so three-step effects tend to be too small.`,
    );
  const { classes } = plain.rows;
  const unassigned = data.used.filter((flag, row) => flag === 1 && classes[row] === 0).length;
  if (unassigned > 0)
    reading.warnings.push(
      `Left out of the three-step analysis: ${counted(unassigned, "row")} without an answer in ${data.structure.variables[0].name}.`,
    );
  const flags = shares.map((_, to) =>
    new Float64Array(classes).map((c, row) => (c === to + 1 ? (reading.weights?.[row] ?? 1) : 0)),
  );
  const { nodes } = await engine.call("classes.classify", {
    solution: solutionOf(data, fitted),
    values: [flags],
    rivals: [],
    withRows: false,
  });
  const counts = shares.map((_, c) =>
    nodes[0].totals.map((byGroup) => sum(byGroup.map((own) => own[c]))),
  );
  const errors = counts.map((row) => row.map((count) => count / sum(row)));
  return { classes, shares, errors, earlier: await influencesOn(data, fitted, classes) };
}
