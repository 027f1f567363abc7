// Fits each number of classes, and selects one.
import { InputError } from "../engine/errors.js";
import { counted, formatCount } from "../io/wording.js";
import type { ClassCommand } from "./commands.js";
import { classCount } from "./commands.js";
import { bootstrapTest } from "./comparisons.js";
import { isSparse } from "./cost.js";
import type { Dataset } from "./dataset.js";
import { edgeWarnings, fitWarnings, whyImpossible, whyNoSolution } from "./diagnostics.js";
import { areErrorsCheap, MOST_PARAMETERS, type ModelRole, solutionOf } from "./errors.js";
import { describeFit, type Fitted, type Found } from "./fit.js";
import { hasFullTable } from "./goodness.js";
import type { ClassOptions } from "./options.js";
import type { ClassFit } from "./result.js";
import { type Search, searchMaximum } from "./search.js";

/** A relative entropy at which the classes are all but the same. */
const NO_SEPARATION = 0.01;

export interface Scan {
  command: ClassCommand;
  ks: number[];
  /** The classes of each variable. */
  sizesAt(k: number): number[];
}

async function find(
  data: Dataset,
  scan: Scan,
  k: number,
  options: ClassOptions,
): Promise<{ search: Search; found?: Omit<Found, "freeParameters"> }> {
  const sizes = scan.sizesAt(k);
  const search = await searchMaximum(data, sizes, options, classCount(k, scan.command));
  const { best } = search;
  if (!best) return { search };
  const parameters = await data.engine.call(
    "classes.order",
    solutionOf(data, { sizes, parameters: best.parameters }),
  );
  return { search, found: { k, sizes, parameters, search, best } };
}

function hasSeparateClasses({ variables, entropy }: ClassFit): boolean {
  return (variables ?? [{ entropy }]).some((variable) => (variable.entropy ?? 1) >= NO_SEPARATION);
}

/** Skips a size that cannot be fitted, unless none can. */
export async function scanSizes(
  data: Dataset,
  scan: Scan,
  options: ClassOptions,
): Promise<{ fits: ClassFit[]; selected: Fitted }> {
  const [{ engine, warnings }, { ks, command }] = [data.reading, scan];
  const most = Math.max(...data.freeParameters);
  if (options.se && most > MOST_PARAMETERS) {
    throw new InputError(
      `--se takes up to ${formatCount(MOST_PARAMETERS)} parameters, and the largest model has ${formatCount(most)}. Use fewer classes, or fewer words with --min-count or --max-words.`,
    );
  }
  const tableFit = hasFullTable(data);
  const wantsErrors = ({ sizes, freeParameters, search }: Found, role: ModelRole): boolean =>
    options.se ?? areErrorsCheap(data, sizes, freeParameters, search.effort, role);
  const [all, refusals, skips] = [[] as Fitted[], [] as string[], [] as string[]];
  const end = ks.findIndex((k, index) => whyImpossible(data, k, "", data.freeParameters[index]));
  const sideBySide = engine.hasCluster ? ks.slice(0, end < 0 ? undefined : end) : [];
  const ahead = await Promise.all(sideBySide.map((k) => find(data, scan, k, options)));
  for (const [index, k] of ks.entries()) {
    const [size, freeParameters] = [classCount(k, command), data.freeParameters[index]];
    const impossible = whyImpossible(data, k, size, freeParameters);
    if (impossible) {
      refusals.push(impossible);
      skips.push(`Skipped -k ${ks.slice(index)}. ${impossible}`);
      break;
    }
    const { search, found } = ahead[index] ?? (await find(data, scan, k, options));
    const sized = found && { ...found, freeParameters };
    // Errors of word rates take long enough that only the selected model gets them unasked.
    const errors =
      sized !== undefined && (isSparse(data) ? options.se === true : wantsErrors(sized, "other"));
    const fitted = sized && (await describeFit(data, sized, { errors, tableFit }));
    // When starts collapse, the few that do not may just never have told their classes apart.
    if (!fitted || (search.collapse && !hasSeparateClasses(fitted.fit))) {
      refusals.push(whyNoSolution(data, size, search));
      skips.push(`Skipped -k ${k}. ${refusals.at(-1)}`);
      continue;
    }
    if (options.bootstrap && k > 1) {
      const smaller =
        all.find((other) => other.k === k - 1) ?? (await find(data, scan, k - 1, options)).found;
      fitted.fit.bootstrap =
        smaller && (await bootstrapTest(data, [smaller, fitted], options, size));
    }
    all.push(fitted);
    engine.report({ stage: "Sizes fitted", done: index + 1, total: ks.length, fit: fitted.fit });
  }
  if (all.length === 0) throw new InputError(refusals[0]);

  const criterion = options.select ?? "bic";
  const at = all.reduce(
    (best, { fit }, next) => (fit[criterion] < all[best].fit[criterion] ? next : best),
    0,
  );
  // Without the model's errors, those of a three-step analysis would be too small.
  const hasThirdStep = data.columns.predictors.length + data.columns.outcomes.length > 0;
  const needsErrors = hasThirdStep && (options.se ?? all[at].freeParameters <= MOST_PARAMETERS);
  if (!all[at].fit.sharesSe && (needsErrors || wantsErrors(all[at], "selected"))) {
    const { bootstrap } = all[at].fit;
    all[at] = await describeFit(data, all[at], { errors: true, tableFit });
    all[at].fit.bootstrap = bootstrap;
  }
  const [fits, selected] = [all.map(({ fit }) => fit), all[at]];
  for (const fitted of all)
    warnings.push(
      ...fitWarnings(data, fitted).map(
        (warning) => `With ${classCount(fitted.k, command)}, ${warning}`,
      ),
    );
  warnings.push(...skips, ...edgeWarnings(fits, selected.k, criterion, command));
  if (!selected.fit.sharesSe && options.se === undefined) {
    const how =
      selected.freeParameters > MOST_PARAMETERS
        ? `With at most ${formatCount(MOST_PARAMETERS)}, --se computes them`
        : "Give --se to compute them";
    warnings.push(
      `There are no standard errors and no check of identification, because for ${counted(selected.freeParameters, "parameter")} they would take longer than the fit. ${how}.`,
    );
  }
  return { fits, selected };
}
