// Where each new word went, and why.
import type { Engine } from "../engine/engine.js";
import type { Affinities } from "../engine/generated/protocol.js";
import type { TopicModel } from "../topics/model.js";
import type { HeldVectors } from "../topics/word-vectors.js";
import type { ExpansionFit, NewWord } from "./result.js";
import type { Candidate } from "./vocabulary.js";

/** Fewer expected mentions than this are a trace, and not a membership. */
const LEAST_MENTIONS = 0.5;

export function countJoined(priors: Float32Array, k: number): ExpansionFit["joined"] {
  const joined = { none: 0, one: 0, several: 0 };
  let all = 0;
  for (let start = 0; start < priors.length; start += k) {
    const topics = priors
      .subarray(start, start + k)
      .reduce((sum, prior) => sum + Number(prior > 0), 0);
    joined[topics === 0 ? "none" : topics === 1 ? "one" : "several"]++;
    all += topics;
  }
  return { ...joined, mean: priors.length > 0 ? (all * k) / priors.length : null };
}

/** `model` has the new words last. */
export async function describeNewWords(
  engine: Engine,
  candidates: Candidate[],
  model: TopicModel,
  { similarities, tops }: Affinities,
  vectors: HeldVectors,
): Promise<NewWord[]> {
  const [k, first] = [model.alpha.length, model.keys.length - candidates.length];
  const newWords = candidates.map(({ word, count, documents }, index): NewWord => {
    const counts = model.counts.subarray((first + index) * k, (first + index + 1) * k);
    const all = Array.from(counts, (mentions, topic) => ({
      topic: topic + 1,
      similarity: similarities[index * k + topic],
      mentions,
    }));
    const { topic, similarity } = all.reduce((best, next) =>
      next.similarity > best.similarity ? next : best,
    );
    const least = Math.min(LEAST_MENTIONS, Math.max(...counts));
    const topics = all
      .filter(({ mentions }) => mentions > 0 && mentions >= least)
      .sort((a, b) => b.mentions - a.mentions);
    return {
      word,
      count,
      documents,
      basis: vectors.isKnown[first + index] ? "vector" : "documents",
      closest: { topic, similarity },
      topics,
    };
  });
  const queries = newWords.flatMap(({ topics }, index) =>
    topics.map(({ topic }) => ({ word: first + index, among: tops[topic - 1] })),
  );
  const nearest = await engine.call("vectors.neighbours", {
    vectors: vectors.handle,
    queries,
    most: 1,
  });
  newWords
    .flatMap(({ topics }) => topics)
    .forEach((membership, index) => {
      membership.like = model.words[nearest[index][0]?.[0]];
    });
  return newWords;
}
