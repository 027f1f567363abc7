import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lca, readTable } from "../dist/node.js";
import { BACKENDS, lacksShared, SHARED } from "./support/setup.js";

function plainCases(folder) {
  const cases = lacksShared
    ? []
    : JSON.parse(readFileSync(join(SHARED, folder, "reference.json"), "utf8"));
  return cases
    .filter(({ model, covariates, group }) => model === "lca" && !covariates && !group)
    .map((reference) => ({ ...reference, path: join(SHARED, folder, reference.file) }));
}

describe.skipIf(lacksShared).each(BACKENDS)("public data (needs ../shared) on %s", (backend) => {
  test.each([...plainCases("lca"), ...plainCases("druglib")])("$name", async (reference) => {
    const { items, counts, continuous, classes, variances } = reference;
    const table = await readTable(reference.path, { backend });
    const { n, fits } = await lca(table, {
      items,
      counts,
      continuous,
      k: classes,
      equalVariances: variances === "equal",
      backend,
    });
    const [fit] = fits;
    expect([n, fit.parameters]).toEqual([reference.n, reference.parameters]);
    if (reference.bestStartLogLik !== undefined && reference.startsAtBest === 0) {
      // The maximum is unknown. Match the best of 300 plain starts, and stay near the best known.
      expect(fit.logLik).toBeGreaterThan(reference.bestStartLogLik - 0.02);
      expect(Math.abs(fit.logLik - reference.logLik)).toBeLessThan(1.5);
      return;
    }
    expect(fit.logLik).toBeCloseTo(reference.logLik, 3);
    for (const key of ["aic", "bic", "caic"].filter((key) => key in reference))
      expect(fit[key]).toBeCloseTo(reference[key], 2);
    if (!reference.flat)
      expect(fit.shares).toEqual(reference.shares.map((share) => expect.closeTo(share, 3)));
  });

  test("Druglib's raw reviews give the published skin class and pain class", async () => {
    const table = await readTable(join(SHARED, "druglib", "drugLibTrain_raw.tsv"), { backend });
    const recode = "rating=1-2:1,3-4:2,5-6:3,7-8:4,9-10:5";
    const { fits, texts, posterior } = await lca(table, {
      items: "rating:sideEffects",
      recode,
      text: "sideEffectsReview",
      minCount: 30,
      k: 5,
      backend,
    });
    const tops = fits[0].topWords.map((words) => words.slice(0, 6));
    expect(tops).toContainEqual(expect.arrayContaining(["skin", "dry", "redness", "peeling"]));
    expect(tops).toContainEqual(expect.arrayContaining(["severe", "pain", "stomach"]));
    expect(texts[0].dropped.tooCommon.map(({ word }) => word)).toEqual([
      "side",
      "effects",
      "effect",
    ]);
    expect(posterior.ids.slice(0, 2)).toEqual(["2202", "3117"]);
  });
});
