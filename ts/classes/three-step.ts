// Relates the top variable's classes to other columns, without letting those change the classes.
import type { Estimates } from "../engine/generated/protocol.js";
import { missingTest } from "../io/cells.js";
import { MISSING_LEVEL } from "../io/items.js";
import { sum } from "../io/sums.js";
import type { Column } from "../io/table.js";
import { counted, quoted } from "../io/wording.js";
import { type Assignment, assign, FLOOR } from "./assignment.js";
import { checkBasis, checkTermCount, learnCovariate, type ReadCovariate } from "./covariates.js";
import { among, type Dataset, hold, requireRows } from "./dataset.js";
import { standardErrors, waldTest } from "./errors.js";
import type { Fitted } from "./fit.js";
import { layoutOf, type Structure, treeOf } from "./model.js";
import { describeRegression } from "./regression.js";
import { Runs } from "./runs.js";
import type { ClassOutcome, ThreeStep } from "./tests.js";

/** The columns, read before any fit so that a fault in them is found at once. */
export interface Auxiliaries {
  predictors: ReadCovariate[];
  /** 1 for each row that has all predictors. */
  complete: Uint8Array;
  outcomes: ReadCovariate[];
}

export async function readAuxiliaries({ reading, columns, used }: Dataset): Promise<Auxiliaries> {
  const read = async (
    list: Column[],
    rows: Uint8Array,
    option: string,
  ): Promise<ReadCovariate[]> => {
    const all: ReadCovariate[] = [];
    for (const column of list)
      all.push(
        ...(await learnCovariate(among(reading, rows), [column], {
          isFactor: columns.factors.has(column.name),
          reference: columns.references.get(column.name),
          option,
        })),
      );
    checkTermCount(
      all.map(({ covariate }) => covariate),
      option,
    );
    return all;
  };
  const tests = columns.predictors.map((column) => missingTest(reading, column));
  const complete = used.map((flag, row) => (tests.some((isMissing) => isMissing(row)) ? 0 : flag));
  requireRows(reading, sum(complete), " with all --predictors");
  return {
    predictors: await read(columns.predictors, complete, "--predictors"),
    complete,
    outcomes: await read(columns.outcomes, used, "--outcomes"),
  };
}

/** Vermunt's (2010) method: a latent class regression whose one item, the assignment, has known errors. */
async function regress(
  data: Dataset,
  { classes, shares, errors, earlier }: Assignment,
  { predictors, complete }: Auxiliaries,
): Promise<ThreeStep["predictors"]> {
  const { engine, reading, clusters } = data;
  const levels = shares.map((_, c) => String(c + 1));
  const covariates = predictors.map(({ covariate }) => covariate);
  const item = { name: "assignment", levels, sources: levels, recode: [] };
  const structure: Structure = {
    variables: [
      {
        ...data.structure.variables[0],
        sets: [{ family: "categorical", items: [item] }],
        covariates,
      },
    ],
    free: { waves: false, groups: false },
    bases: [],
  };
  const tree = treeOf(structure);
  tree.nodes[0].isKnown = true;
  const answers = classes.map((c, row) => (c > 0 && complete[row] ? c - 1 : MISSING_LEVEL));
  const rows = {
    values: [[{ levels: [answers] }]],
    predictors: { covariates: [predictors.flatMap(({ terms }) => terms)] },
    weights: reading.weights,
  };
  const held = await hold(engine, structure, rows, [], tree);
  const [{ name }] = data.structure.variables;
  const isPartial = complete.some((flag, row) => flag === 1 && classes[row] === 0);
  const which = isPartial ? `the rows with an answer in ${name}` : undefined;
  checkBasis(held.bases[0], covariates, "--predictors", which);
  const sizes = [shares.length];
  const start = new Float64Array(layoutOf(structure, sizes).length);
  start.set(shares);
  const known = levels.flatMap((_, to) => errors.map((row) => Math.max(row[to], FLOOR)));
  start.set(known, start.length - known.length);
  const { parameters, converged } = await new Runs(held, sizes, {}, "Three-step analysis").climb(
    start,
  );
  const inferred = await standardErrors({ ...held, clusters }, { sizes, parameters }, { earlier });
  const { separation, ...regression } = await describeRegression(held, inferred, true);
  if (separation || !converged)
    reading.warnings.push(
      `In the three-step analysis, ${separation ?? "the regression did not converge."}`,
    );
  const lacking = classes.reduce((sum, c, row) => sum + Number(c > 0 && !complete[row]), 0);
  if (lacking > 0)
    reading.warnings.push(
      `Left out of the three-step regression: ${counted(lacking, "row")} without all --predictors.`,
    );
  return { n: Math.round(held.totalWeight), ...regression };
}

/** The differences between these pairs of estimates. */
function differences({ values, covariance }: Estimates, pairs: number[][]): Estimates {
  return {
    values: pairs.map(([a, b]) => values[a] - values[b]),
    covariance: pairs.map(([a, b]) =>
      pairs.map(
        ([c, d]) => covariance[a][c] - covariance[a][d] - covariance[b][c] + covariance[b][d],
      ),
    ),
  };
}

/** The BCH method: rows count for each class by the inverse of the matrix of errors. */
async function compare(
  { engine, reading, clusters }: Dataset,
  { classes: assigned, errors, earlier }: Assignment,
  { covariate: { name, item }, terms }: ReadCovariate,
): Promise<ClassOutcome | []> {
  const baseline =
    item &&
    terms.reduce(
      (rest, term) => rest.map((flag, row) => flag - term[row]),
      terms[0].map(() => 1),
    );
  const columns = baseline ? [baseline, ...terms] : terms;
  const found = await engine.call("inference.correctedMeans", {
    errors,
    earlier,
    assigned,
    columns,
    weights: reading.weights,
    clusters,
  });
  if (!found) {
    reading.warnings.push(
      `There are no class means of ${quoted(name)}, because too few members of a class have it.`,
    );
    return [];
  }
  const [{ means, weight }, k] = [found, errors.length];
  const firsts = columns.map((_, column) => column * k);
  const test = (pairs: number[][]): ReturnType<typeof waldTest> =>
    waldTest(
      engine,
      differences(
        means,
        firsts
          .slice(-terms.length)
          .flatMap((first) => pairs.map(([a, b]) => [first + a, first + b])),
      ),
    );
  const pairs: ClassOutcome["pairs"] = [];
  for (let a = 0; a < k; a++) {
    for (let b = a + 1; b < k; b++)
      pairs.push({ classes: [a + 1, b + 1], ...(await test([[a, b]])) });
  }
  return {
    name,
    n: Math.round(weight),
    rows: firsts.map((first, column) => ({
      level: item?.levels[column],
      means: means.values.slice(first, first + k),
      meansSe: errors.map((_, c) => Math.sqrt(means.covariance[first + c][first + c])),
    })),
    test: await test(errors.slice(1).map((_, c) => [0, c + 1])),
    pairs,
  };
}

export async function threeStep(
  data: Dataset,
  fitted: Fitted,
  auxiliaries: Auxiliaries,
): Promise<ThreeStep | undefined> {
  if (fitted.sizes[0] === 1) {
    data.reading.warnings.push(
      "There is no three-step analysis, because the selected model has one class.",
    );
    return undefined;
  }
  const assignment = await assign(data, fitted);
  if (!assignment) return undefined;
  const outcomes: (ClassOutcome | [])[] = [];
  for (const outcome of auxiliaries.outcomes)
    outcomes.push(await compare(data, assignment, outcome));
  return {
    predictors:
      auxiliaries.predictors.length > 0 ? await regress(data, assignment, auxiliaries) : undefined,
    outcomes: outcomes.flat(),
  };
}
