// A thread of the pool. It lives for one analysis, and holds what its latest plan needs.
import { serveAsHelper } from "#platform";
import type { BackendName } from "./backends.js";
import { Engine } from "./engine.js";
import { handlesOf, type Share } from "./pool.js";

serveAsHelper(async (backend: BackendName) => {
  const engine = await Engine.start({ backend });
  /** From the asker's handles to this thread's own. */
  const held = new Map<number, number>();
  const own = (handle: number): number => held.get(handle) as number;

  return async ({ plan, recipes, firstSteps }: Share): Promise<unknown[]> => {
    for (const [handle, mine] of held) {
      if (handlesOf(plan).includes(handle)) continue;
      engine.dispose(mine);
      held.delete(handle);
    }
    for (const [handle, { name, input }] of recipes) {
      const output = await engine.call(name, input);
      held.set(handle, typeof output === "number" ? output : output.dataset);
    }
    const { name, input } = plan;
    const jobs = await engine.open(
      name,
      name === "classes.start"
        ? { ...input, dataset: own(input.dataset) }
        : { ...input, corpus: own(input.corpus), model: input.model && own(input.model) },
    );
    const stepper = name === "classes.start" ? "classes.step" : "topics.step";
    return engine.finish(stepper, jobs, firstSteps, () => {});
  };
});
