// What rules a model out, and what a reader of it must be told.
import { counted, formatCount, listed, quoted } from "../io/wording.js";
import type { Dataset } from "./dataset.js";
import type { Fitted } from "./fit.js";
import { columnNames } from "./model.js";
import type { Criterion } from "./options.js";
import type { ClassFit } from "./result.js";
import { isSparse, type Search } from "./search.js";

/** Classes whose parameters all agree this closely are one class twice. */
const DUPLICATE = 1e-3;
/** Solutions that agree less than this describe different classes. */
const GOOD_AGREEMENT = 0.8;

export function classCount(k: number): string {
  return counted(k, "class", "classes");
}

/** Why this many classes cannot be estimated, if that is so. */
export function whyImpossible(
  { sets, distinctRows }: Dataset,
  k: number,
  parameters: number,
): string | undefined {
  const [set] = sets;
  if (sets.length === 1 && set.family === "categorical") {
    const cells = set.items.reduce((product, item) => product * item.levels.length, 1);
    if (parameters > cells - 1) {
      return (
        `A model of ${classCount(k)} has ${counted(parameters, "parameter")}, but the table of ${counted(set.items.length, "item")} ` +
        `has only ${counted(cells, "cell")} and can identify ${formatCount(cells - 1)}. Use fewer classes or more items.`
      );
    }
  }
  if (k <= distinctRows) return undefined;
  return `The data have only ${counted(distinctRows, "different row")}, too few for ${classCount(k)}. Use fewer classes.`;
}

export function whyNoSolution({ sets }: Dataset, k: number, { collapse }: Search): string {
  const column = collapse && columnNames(sets[collapse.set])[collapse.column];
  if (!column)
    return `No start gave a finite likelihood for ${classCount(k)}. Check the data for extreme values.`;
  return (
    `With ${classCount(k)}, every start shrank a class onto one value of ${quoted(column)}, where the likelihood has no maximum. ` +
    "Use fewer classes or --equal-variances, remove outliers, or move the column to --items if it has few values."
  );
}

function duplicatePair({ model: { classes, parameters } }: Fitted): number[] | undefined {
  const areAlike = (a: number, b: number): boolean => {
    for (let row = classes; row < parameters.length; row += classes) {
      const [x, y] = [parameters[row + a], parameters[row + b]];
      if (Math.abs(x - y) > DUPLICATE * Math.max(Math.abs(x), Math.abs(y)) + 1e-10) return false;
    }
    return true;
  };
  for (let a = 0; a < classes; a++) {
    for (let b = a + 1; b < classes; b++) if (areAlike(a, b)) return [a + 1, b + 1];
  }
  return undefined;
}

export function fitWarnings(data: Dataset, fitted: Fitted): string[] {
  const { k, converged, iterations, shares, parameters, starts } = fitted.fit;
  const warnings: string[] = [];
  if (!converged)
    warnings.push(
      `it had not converged after ${counted(iterations, "iteration")}. Raise --max-iterations.`,
    );
  const rows = (shares.at(-1) ?? 1) * data.n;
  if (rows < 0.5) warnings.push(`class ${k} is empty. Use fewer classes.`);
  else if (rows < 5 && k > 1)
    warnings.push(
      `class ${k} holds only about ${counted(Math.round(rows), "row")}, too few to describe.`,
    );
  const pair = duplicatePair(fitted);
  if (pair) warnings.push(`classes ${listed(pair)} are the same. Use fewer classes.`);
  if (parameters > data.n && !isSparse(data)) {
    warnings.push(
      `there are more parameters (${formatCount(parameters)}) than rows, so the estimates are weakly identified.`,
    );
  }
  // With words, exact replication is rare, and what matters is whether the starts agree on the classes.
  const isSteady = isSparse(data) && (starts.agreement ?? 0) >= GOOD_AGREEMENT;
  if (k > 1 && starts.atBest < 2 && !isSteady) {
    const agreement =
      starts.agreement === null
        ? ""
        : ` The next best starts agree with it at an adjusted Rand index of ${starts.agreement.toFixed(2)}.`;
    warnings.push(
      `the best log-likelihood was not replicated in ${counted(starts.run, "start")}.${agreement} Try more --starts or fewer classes.`,
    );
  }
  return warnings.map((warning) => `With ${classCount(k)}, ${warning}`);
}

export function edgeWarnings(fits: ClassFit[], selected: number, criterion: Criterion): string[] {
  const edge =
    fits.length < 2
      ? undefined
      : selected === fits.at(-1)?.k
        ? "largest"
        : selected === fits[0].k && selected > 1
          ? "smallest"
          : undefined;
  if (!edge) return [];
  return [
    `${criterion.toUpperCase()} is lowest at ${classCount(selected)}, the ${edge} size fitted. A ${edge === "largest" ? "larger" : "smaller"} model may be better: widen -k.`,
  ];
}
