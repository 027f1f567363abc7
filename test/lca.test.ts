import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Random } from "../bench/random.js";
import { writeRespondents } from "../bench/respondents.js";
import { lca, readTable } from "../dist/node.js";
import { BACKENDS, digits, range, scratchFolder } from "./support/setup.js";
import { logJoint, logLikelihood, logSumExp, survey, TRUTH } from "./support/survey.js";

const scratch = scratchFolder();
const MIXED = { items: "a,b,d", counts: "visits", continuous: "income", text: "note", maxShare: 1 };
const near = (values, within) =>
  values.map((value) =>
    expect.toSatisfy((found) => Math.abs(found - value) < within, `${value} ± ${within}`),
  );

describe.each(BACKENDS)("lca on %s", (backend) => {
  test("recovers the number of classes and the parameters of every family", async () => {
    const rows = survey(5000);
    const result = await lca(rows, { ...MIXED, k: "2-4", starts: 6, backend });
    const fit = result.fits[1];
    expect([result.selected, result.backend, fit.parameters]).toEqual([
      3,
      backend,
      2 + 3 * (5 + 1 + 2 + 4),
    ]);
    expect(fit.shares).toEqual(near(TRUTH.shares, 0.02));
    expect(fit.items.map((item) => item.probabilities.flat())).toEqual(
      TRUTH.items.map((item) => near(item.flat(), 0.05)),
    );
    expect(fit.counts[0].means).toEqual(near(TRUTH.visits, 0.25));
    expect(fit.continuous[0].means).toEqual(near(TRUTH.income.means, 0.2));
    expect(fit.continuous[0].variances).toEqual(near(TRUTH.income.variances, 0.45));
    expect(fit.texts[0].distinctive.map(([first]) => first.word)).toEqual([
      "apple",
      "river",
      "engine",
    ]);
    expect(fit.texts[0].frequent.map(([first]) => first.rate)).toEqual(near([0.5, 0.6, 0.9], 0.08));
    expect(
      rows.filter((row, i) => row.truth === result.posterior.classes[i]).length,
    ).toBeGreaterThan(0.95 * rows.length);
  });

  test("recovers negative binomial means and their dispersion", async () => {
    const [fit] = (
      await lca(survey(5000, 2), {
        items: "a,b,d",
        continuous: "income",
        counts: "calls",
        countFamily: "negbin",
        k: 3,
        starts: 4,
        backend,
      })
    ).fits;
    expect(fit.parameters).toBe(2 + 3 * (5 + 2 + 1) + 1);
    expect(fit.counts[0].means.map((mean, c) => mean / TRUTH.calls[c])).toEqual(
      near([1, 1, 1], 0.08),
    );
    expect(fit.counts[0].dispersion).toBeCloseTo(0.5, 1);
  });

  test("what it reports equals the definitions, for any mix of indicators", async () => {
    const roles = fc.subarray(
      [{ counts: "visits,calls" }, { continuous: "income" }, { text: "note", maxShare: 1 }],
      { minLength: 1 },
    );
    const property = fc.asyncProperty(
      fc.nat(),
      roles,
      fc.integer({ min: 1, max: 4 }),
      fc.boolean(),
      async (seed, chosen, k, variant) => {
        const rows = survey(150, seed, 0.2);
        const options = Object.assign(
          {
            items: "a,b",
            k,
            starts: 4,
            seed,
            backend,
            equalVariances: true,
            countFamily: variant ? "negbin" : "poisson",
          },
          ...chosen,
        );
        const { fits, posterior, n } = await lca(rows, options);
        const [fit] = fits;
        const used = rows.filter((_, i) => posterior.classes[i] > 0);
        const expected = used
          .map((row) => logJoint(fit, row))
          .map((logs) => logs.map((log) => Math.exp(log - logSumExp(logs))));
        const [logLik, q] = [logLikelihood(fit, used), fit.parameters];
        expect(n).toBe(used.length);
        expect([fit.logLik, fit.aic, fit.bic, fit.caic, fit.sabic]).toEqual(
          near(
            [
              logLik,
              ...[2, Math.log(n), Math.log(n) + 1, Math.log((n + 2) / 24)].map(
                (penalty) => penalty * q - 2 * logLik,
              ),
            ],
            1e-3,
          ),
        );
        expect(Array.from(posterior.probabilities[0]).filter(Number.isFinite)).toEqual(
          near(
            expected.map(([first]) => first),
            1e-5,
          ),
        );
        const certainty = expected
          .flat()
          .reduce((sum, z) => sum + (z > 0 ? z * Math.log(z) : 0), 0);
        expect(fit.entropy).toEqual(
          k === 1 ? null : expect.closeTo(1 + certainty / (n * Math.log(k)), 5),
        );
        expect(fit.shares).toEqual(fit.shares.toSorted((a, b) => b - a));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });

  test("gives the digits of one native thread", async () => {
    const [rows, options] = [
      survey(600),
      { ...MIXED, counts: "visits,calls", countFamily: "negbin", k: "3,5", starts: 4 },
    ];
    const alone = await lca(rows, { ...options, backend: "native", threads: 1 });
    expect(digits(await lca(rows, { ...options, backend, threads: 3 }))).toEqual(digits(alone));
  });

  test("the order of the rows changes no estimate", async () => {
    const [rows, options] = [survey(300), { ...MIXED, k: 4, starts: 3, backend }];
    const [forward, backward] = [await lca(rows, options), await lca(rows.toReversed(), options)];
    expect(backward.model.parameters).toEqual(forward.model.parameters);
    expect(backward.posterior.classes).toEqual(forward.posterior.classes.toReversed());
  });

  test("frequency weights equal repeating the rows", async () => {
    const rows = survey(200).map((row, i) => ({ ...row, w: i % 4, a: i % 4 === 0 ? 9 : row.a }));
    const options = { ...MIXED, k: 3, starts: 3, backend };
    const weighted = await lca(rows, { ...options, weights: "w" });
    const repeated = await lca(
      rows.flatMap((row) => range(row.w).map(() => row)),
      options,
    );
    expect([weighted.n, weighted.fits[0].logLik, weighted.model.parameters]).toEqual([
      300,
      repeated.fits[0].logLik,
      repeated.model.parameters,
    ]);
    expect(weighted.posterior.leftOut[1]).toEqual({ row: 4, reason: "weight is zero" });
  });

  test("sampling weights are rescaled to the rows used", async () => {
    const rows = [...survey(200, 1, 0).map((row, i) => ({ ...row, w: 1 + (i % 3) })), { w: 50 }];
    const options = { items: "a,b,d", counts: "visits", k: 2, backend };
    const sampled = await lca(
      rows.map((row) => ({ ...row, w: row.w * 0.37 })),
      { ...options, samplingWeights: "w" },
    );
    const counted = await lca(rows, { ...options, weights: "w" });
    expect(sampled.n).toBe(200);
    expect(sampled.fits[0].logLik).toBeCloseTo((counted.fits[0].logLik * 200) / counted.n, 5);
  });

  test("a row with nothing observed is left out of n but keeps its place", async () => {
    const { n, posterior, rows } = await lca(
      [{}, ...survey(50, 1, 0), { note: "" }, { note: "the" }],
      { ...MIXED, k: 2, minCount: 1, backend },
    );
    expect([n, rows.read]).toEqual([51, 53]);
    expect(posterior.leftOut).toEqual([0, 51].map((row) => ({ row, reason: "no answers" })));
    expect(posterior.probabilities[0][0]).toBeNaN();
  });

  test("3,000 items do not underflow", async () => {
    const random = new Random(3);
    const answer = (row, item) => Number(random.next() < (row % 3 === item % 3 ? 0.7 : 0.3));
    const rows = range(90).map((row) =>
      Object.fromEntries(range(3000).map((item) => [`q${item}`, answer(row, item)])),
    );
    const [fit] = (await lca(rows, { items: "q*", k: 3, starts: 10, backend })).fits;
    expect(fit.shares).toEqual(near([1 / 3, 1 / 3, 1 / 3], 1e-9));
    expect(fit.logLik).toBeCloseTo(logLikelihood(fit, rows), 4);
  });

  test("a class that collapses onto one value is never the answer", async () => {
    const random = new Random(4);
    const x = [...range(150).map(() => random.normal()), 9, 9];
    const result = await lca({ x }, { continuous: "x", k: "1-3", backend });
    expect(Math.min(...result.fits.flatMap((fit) => fit.continuous[0].variances))).toBeGreaterThan(
      1e-6,
    );
    await expect(
      lca({ x: [0, 0, 0, 0, 5, 5, 5, 5] }, { continuous: "x", k: 2, backend }),
    ).rejects.toThrow(/onto one value of "x"/);
  });

  test("measurements keep their precision in any unit", async () => {
    const rows = survey(400, 1, 0);
    const fit = async (scale, shift) =>
      (
        await lca(
          rows.map((row) => ({ ...row, income: shift + scale * row.income })),
          { items: "a,b,d", continuous: "income", k: 3, starts: 10, backend },
        )
      ).fits[0];
    const plain = await fit(1, 0);
    for (const [scale, shift] of [
      [1, 1e9],
      [1e-8, 0],
      [1e12, -1e13],
    ]) {
      expect((await fit(scale, shift)).logLik + 400 * Math.log(scale)).toBeCloseTo(plain.logLik, 3);
    }
  });

  test("a scan skips what cannot be identified, and warns of what weakens a fit", async () => {
    const rows = survey(500);
    const scan = await lca(rows, { items: "a,b,d", k: "1-5", backend });
    expect(scan.fits.map(({ k }) => k)).toEqual([1, 2, 3]);
    expect(scan.warnings.join()).toMatch(/Skipped -k 4,5\. .* 23 parameters/);
    const hasty = await lca(rows, { ...MIXED, k: "1-2", starts: 1, maxIterations: 3, backend });
    expect(hasty.fits[1]).toMatchObject({
      converged: false,
      iterations: 3,
      starts: { run: 1, atBest: 1 },
    });
    expect(hasty.warnings.join()).toMatch(
      /not converged after 3 .* not replicated .*,BIC is lowest at 2 classes, the largest/,
    );
  });

  test("an abort stops the fit before any more of it is done", async () => {
    const [stop, seen] = [new AbortController(), []];
    const onProgress = (progress) => {
      if (!progress.stage.includes("starts")) return;
      if (seen.push(progress) === 2) setImmediate(() => stop.abort(new Error("enough")));
    };
    const options = { ...MIXED, k: 9, starts: 100_000, backend, signal: stop.signal, onProgress };
    await expect(lca(survey(2000), options)).rejects.toThrow("enough");
    expect(seen.length).toBeLessThan(8);
    expect(seen[0]).toMatchObject({ stage: "9 classes, starts", total: 100_000 });
  });

  test("fits that run at once do not disturb each other", async () => {
    const fit = (seed) => lca(survey(300, seed), { ...MIXED, k: 3, starts: 5, backend });
    const together = await Promise.all([1, 2, 3].map(fit));
    expect(together.map(digits)).toEqual([await fit(1), await fit(2), await fit(3)].map(digits));
  });
});

test("with surplus classes on costly data, the default beats four times as many plain starts", async () => {
  const file = join(scratch, "levels.csv");
  await writeRespondents(file, { rows: 3000, classes: 3, items: 10, levels: 40 });
  const table = await readTable(file);
  const fit = async (options) =>
    (await lca(table, { items: "q*", k: 5, se: false, ...options })).fits[0];
  const usual = await fit();
  expect(usual.starts).toMatchObject({ run: 75, atBest: 0 });
  const plain = await fit({ starts: 4 * usual.starts.run, tolerance: 1e-5 });
  expect(usual.logLik).toBeGreaterThan(plain.logLik + 5);
});
