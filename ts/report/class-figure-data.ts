import type { Criterion } from "../classes/options.js";
import { type ClassFit, type LcaSummary, selectedFit } from "../classes/result.js";

/** All that the figures need. */
export interface ClassFigureData {
  fit: ClassFit;
  criteria: Pick<ClassFit, "k" | Criterion>[];
}

export function classFigureData(summary: LcaSummary): ClassFigureData {
  const criteria = summary.fits.map(({ k, aic, bic, caic, sabic }) => ({
    k,
    aic,
    bic,
    caic,
    sabic,
  }));
  return { fit: selectedFit(summary), criteria };
}
