// What rules a model out, and what a reader of it must be told.
import { counted, formatCount, listed, quoted } from "../io/wording.js";
import { type ClassCommand, classCount } from "./commands.js";
import { isSparse } from "./cost.js";
import type { Dataset } from "./dataset.js";
import type { Fitted } from "./fit.js";
import { cellCount, identifiable } from "./goodness.js";
import { columnNames } from "./indicator-sets.js";
import { measurementName } from "./measurements.js";
import { layoutOf } from "./model.js";
import type { Criterion } from "./options.js";
import { type ClassFit, measurementsOf } from "./result.js";
import type { Search } from "./search.js";

/** Classes whose parameters all agree this closely are one class twice. */
const DUPLICATE = 1e-3;
/** Solutions that agree less than this describe different classes. */
const GOOD_AGREEMENT = 0.8;

/** Why a model cannot be estimated, if that is so. `size` names it. */
export function whyImpossible(
  { structure, distinctRows }: Dataset,
  k: number,
  size: string,
  parameters: number,
): string | undefined {
  const cells = cellCount(structure) ?? Infinity;
  const most = identifiable(structure);
  if (parameters > most) {
    const items = structure.variables.flatMap(({ sets }) => sets.flatMap(columnNames));
    return (
      `A model of ${size} has ${counted(parameters, "parameter")}, but the table of ${counted(items.length, "item")} ` +
      `has only ${counted(cells, "cell")}${structure.group ? " in each group" : ""} and can identify ${formatCount(most)}. Use fewer classes or more items.`
    );
  }
  if (k <= distinctRows) return undefined;
  return `The data have only ${counted(distinctRows, "different row")}, too few for ${size}. Use fewer classes.`;
}

export function whyNoSolution({ structure }: Dataset, size: string, { collapse }: Search): string {
  const column =
    collapse && columnNames(structure.variables[collapse.node].sets[collapse.set])[collapse.column];
  if (!column)
    return `No start gave a finite likelihood for ${size}. Check the data for extreme values.`;
  return (
    `With ${size}, every start shrank a class onto one value of ${quoted(column)}, where the likelihood has no maximum. ` +
    "Use fewer classes or --equal-variances, remove outliers, or move the column to --items if it has few values."
  );
}

/** Classes that their own parameters describe: by their indicators or, without any, by the variables below. */
interface Classes {
  /** Follows their numbers in a message. */
  of: string;
  sizes: number[];
  /** By class. */
  parameters: number[][];
  floor: number;
}

function allClasses({ structure, n }: Dataset, { fit, sizes, parameters }: Fitted): Classes[] {
  const described = measurementsOf(fit);
  const measured = layoutOf(structure, sizes).measurements.map((matrix, at): Classes => {
    const { start, end, classes, variables } = matrix;
    const name = measurementName(structure, matrix) || (variables[0] > 0 ? "the waves" : "");
    const rows = fit.groups?.find((group) => group.name === described[at].group)?.n ?? n;
    return {
      of: name && ` of ${name}`,
      sizes: described[at].shares.map((share) => share * rows * variables.length),
      parameters: described[at].shares.map((_, c) =>
        Array.from(
          { length: (end - start) / classes },
          (_, row) => parameters[start + row * classes + c],
        ),
      ),
      floor: 1e-10,
    };
  });
  const upper = (fit.variables ?? []).flatMap(({ name, shares }, index): Classes | [] => {
    const below = fit.variables?.filter(({ parent }) => parent === index) ?? [];
    if (structure.variables[index].sets.length > 0) return [];
    return {
      of: index > 0 ? ` of ${name}` : "",
      sizes: shares.map((share) => share * n),
      parameters: shares.map((_, c) => below.flatMap(({ given = [] }) => given[c].map(Number))),
      floor: DUPLICATE,
    };
  });
  return [...upper, ...measured];
}

function classWarnings({ of, sizes, parameters, floor }: Classes): string[] {
  const warnings: string[] = [];
  const smallest = sizes.lastIndexOf(Math.min(...sizes));
  const rows = sizes[smallest];
  if (rows < 0.5) warnings.push(`class ${smallest + 1}${of} is empty. Use fewer classes.`);
  else if (rows < 5 && sizes.length > 1)
    warnings.push(
      `class ${smallest + 1}${of} holds only about ${counted(Math.round(rows), "row")}, too few to describe.`,
    );
  const areAlike = (a: number[], b: number[]): boolean =>
    a.every(
      (x, at) => Math.abs(x - b[at]) <= DUPLICATE * Math.max(Math.abs(x), Math.abs(b[at])) + floor,
    );
  for (const [a, own] of parameters.entries()) {
    const b = parameters.findIndex((other, b) => b > a && areAlike(own, other));
    if (b >= 0)
      return [
        ...warnings,
        `classes ${listed([a + 1, b + 1])}${of} are the same. Use fewer classes.`,
      ];
  }
  return warnings;
}

/** Each begins in lower case, to follow the model's name. */
export function fitWarnings(data: Dataset, fitted: Fitted): string[] {
  const { converged, iterations, parameters, starts, identified } = fitted.fit;
  const warnings: string[] = [];
  if (!converged)
    warnings.push(
      `it had not converged after ${counted(iterations, "iteration")}. Raise --max-iterations.`,
    );
  warnings.push(...allClasses(data, fitted).flatMap(classWarnings));
  if (identified === false && converged) {
    warnings.push(
      "the model is not identified: such data cannot settle all its parameters, and the estimates without a standard error are arbitrary or merely held at 0 or 1. Use fewer classes or more indicators.",
    );
  } else if (fitted.separation) warnings.push(fitted.separation);
  if (parameters > data.n && !isSparse(data)) {
    warnings.push(
      `there are more parameters (${formatCount(parameters)}) than rows, so the estimates are weakly identified.`,
    );
  }
  // With words, exact replication is rare, and what matters is whether the starts agree on the classes.
  const isSteady = isSparse(data) && (starts.agreement ?? 0) >= GOOD_AGREEMENT;
  if (fitted.sizes.some((size) => size > 1) && starts.atBest < 2 && !isSteady) {
    const agreement =
      starts.agreement === null
        ? ""
        : ` The next best starts agree with it at an adjusted Rand index of ${starts.agreement.toFixed(2)}.`;
    warnings.push(
      `the best log-likelihood was not replicated in ${counted(starts.run, "start")}.${agreement} Try more --starts or fewer classes.`,
    );
  }
  return warnings;
}

export function edgeWarnings(
  fits: ClassFit[],
  selected: number,
  criterion: Criterion,
  command: ClassCommand,
): string[] {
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
    `${criterion.toUpperCase()} is lowest at ${classCount(selected, command)}, the ${edge} size fitted. A ${edge === "largest" ? "larger" : "smaller"} model may be better: widen -k.`,
  ];
}
