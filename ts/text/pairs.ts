// Searches a corpus for the pairs of terms that go together.
import type { FoundPairs, PairQuery } from "../engine/generated/protocol.js";
import type { TokenCorpus } from "./corpus.js";

/** Also gives the search's handle, which can still find where the pairs occur. */
export async function findPairs(
  { reading: { engine }, handle }: TokenCorpus,
  query: Omit<PairQuery, "corpus">,
): Promise<FoundPairs & { search: number }> {
  const search = await engine.open("pairs.open", { corpus: handle, ...query });
  await engine.inSlices(20_000, async (mentions) => {
    const share = await engine.call("pairs.step", { search, mentions, threads: engine.threads });
    engine.report({
      stage: "Counting pairs of words, percent",
      done: Math.floor(100 * share),
      total: 100,
    });
    return share === 1 || undefined;
  });
  return { ...(await engine.call("pairs.best", search)), search };
}
