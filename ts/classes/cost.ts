// What a pass over some data costs. Default effort follows from it, and never from time or threads.
import type { Held } from "./dataset.js";

/** Values read in one pass of every start. Default effort shrinks on data that would pass it. */
const BUDGET = 6e7;
/** Roughly, on one thread. */
export const VALUES_PER_SECOND = 3e9;
/** So many count columns behave like text: most cells are zero, and local maxima abound. */
const SPARSE_COLUMNS = 20;

export function isSparse({ structure }: Held): boolean {
  return structure.variables
    .flatMap(({ sets }) => sets)
    .some(
      (set) =>
        set.family === "text" || (set.family === "poisson" && set.columns.length >= SPARSE_COLUMNS),
    );
}

/** In values read. */
export function passCost({ work }: Held, sizes: number[]): number {
  return work * Math.max(...sizes, 4);
}

export function affordableRuns(data: Held, sizes: number[]): number {
  return BUDGET / passCost(data, sizes);
}

/** Few enough passes that even the JavaScript back end is through them in a moment. */
export function firstSteps(data: Held, sizes: number[]): number {
  return affordableRuns(data, sizes) / 10;
}
