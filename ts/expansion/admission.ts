// Which topics a new word may join.
import type { Affinities } from "../engine/generated/protocol.js";
import type { Rule } from "./options.js";

/** Halfway between how similar the base's words are to their own topics, and to the others. */
export function defaultThreshold({ ownLevel, otherLevel }: Affinities): number {
  return (ownLevel + otherLevel) / 2;
}

/** Under `soft`, a topic as dissimilar as an unrelated one gets e to the minus this of the best's weight. */
const STEEPNESS = 4;

/** By new word and then topic: a prior weight from 0 to 1. */
export function admission(
  rule: Rule,
  affinities: Affinities,
  k: number,
  threshold: number,
): Float32Array {
  const { similarities, ownLevel, otherLevel } = affinities;
  const priors = new Float32Array(similarities.length);
  for (let start = 0; start < priors.length; start += k) {
    const row = similarities.subarray(start, start + k);
    const highest = row.reduce((most, similarity) => Math.max(most, similarity));
    const best = row.indexOf(highest);
    const priorOf: Record<Rule, (similarity: number, topic: number) => number> = {
      none: () => 0,
      all: () => 1,
      best: (_, topic) => Number(topic === best),
      threshold: (similarity) => Number(similarity > threshold),
      soft: (similarity) =>
        Math.max(1e-6, Math.exp((STEEPNESS * (similarity - highest)) / (ownLevel - otherLevel))),
    };
    priors.set(row.map(priorOf[rule]), start);
  }
  return priors;
}
