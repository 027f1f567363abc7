// From the curves of a sample-size study to its advice.
import { formatCount } from "../io/wording.js";
import type { SampleSize, SampleSizeResult } from "./result.js";

export const LEAST_AUC = 0.8;
/** Shares of the ceiling's concordance. */
const [MINIMUM, SUFFICIENT] = [0.85, 0.95];
/** Below this, even near-complete samples disagree, and no smaller size can be called enough. */
const LOW_CEILING = 0.7;

export function conclude(
  sizes: SampleSize[],
  k: number,
): Pick<SampleSizeResult, "minimum" | "sufficient" | "conclusion"> {
  const ceiling = sizes[sizes.length - 1].concordance;
  const smallest = (share: number): number | null => {
    const first =
      1 +
      sizes.findLastIndex(
        ({ auc, concordance }) => (auc ?? 0) < LEAST_AUC || concordance < share * ceiling - 1e-9,
      );
    return ceiling >= LOW_CEILING && first < sizes.length - 1 ? sizes[first].documents : null;
  };
  const [minimum, sufficient] = [smallest(MINIMUM), smallest(SUFFICIENT)];
  return { minimum, sufficient, conclusion: sentence(minimum, sufficient, ceiling, k) };
}

function sentence(
  minimum: number | null,
  sufficient: number | null,
  ceiling: number,
  k: number,
): string {
  const tooSmall = `the corpus may be too small for ${k} topics.`;
  if (ceiling < LOW_CEILING)
    return `Even samples of 90% recover only ${Math.round(100 * ceiling)}% of the topics, so ${tooSmall}`;
  if (minimum === null)
    return `No sample below 90% recovers the topics well enough, so ${tooSmall}`;
  const least = `For ${k} topics in documents like these, use at least ${formatCount(minimum)} documents`;
  if (sufficient === null)
    return `${least}. No sample below 90% was sufficient, so more documents would still help.`;
  return `${least}; ${sufficient === minimum ? "that many" : formatCount(sufficient)} are ${sufficient === minimum ? "also " : ""}sufficient.`;
}
