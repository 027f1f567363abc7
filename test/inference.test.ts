import { describe, expect, test } from "vitest";
import { drawPanel, THREE_STATES } from "../bench/panel.js";
import { Random } from "../bench/random.js";
import { jlca, lca, lta } from "../dist/node.js";
import { sum } from "../ts/io/sums.js";
import { range } from "./support/setup.js";

const ONE_WAVE = { ...THREE_STATES, waves: 1 };
const items = "q*_1";
const ROWS = drawPanel(ONE_WAVE, 800, new Random(1));

describe("what invalidates a fit", () => {
  // With seed 1, estimates of 0 make the solution unique. With seed 2 it lies on a ridge.
  test.each([1, 2])(
    "three classes of four yes-or-no items are not identified, although there are enough cells (%i)",
    async (seed) => {
      const { fits, warnings } = await lca(drawPanel(ONE_WAVE, 800, new Random(seed)), {
        items: "q2_1:q5_1",
        k: "2-3",
      });
      expect(
        fits.map(({ identified, degreesOfFreedom }) => [identified, degreesOfFreedom]),
      ).toEqual([
        [true, 6],
        [false, 1],
      ]);
      expect(warnings).toContainEqual(
        expect.stringMatching(/^With 3 classes, the model is not identified/),
      );
    },
  );

  test("nor are two joint classes over two domains of two classes", async () => {
    const rows = drawPanel({ ...THREE_STATES, waves: 2 }, 800, new Random(1));
    const { fits } = await jlca(rows, { items: ["q*_1", "q*_2"], classes: 2, k: "1-2" });
    expect(fits.map(({ identified }) => identified)).toEqual([true, false]);
    expect(fits[1].sharesSe).toEqual([null, null]);
    expect(fits[1].variables[1].sharesSe[0]).toBeGreaterThan(0.01);
  });

  test.each([{}, { se: false }])(
    "separation gives a message, and no coefficient (%o)",
    async (options) => {
      const random = new Random(2);
      const rows = ROWS.map((row) => {
        const isSure = sum(range(6).map((item) => row[`q${item + 1}_1`])) === 0;
        return { ...row, member: isSure && random.next() < 0.3 ? "yes" : "no" };
      });
      const { fits, warnings } = await lca(rows, {
        items,
        covariates: "member,x",
        k: 3,
        ...options,
      });
      const of = (term) => fits[0].coefficients.filter((row) => row.term === term);
      expect(of("member: yes")).toMatchObject(
        range(2).map(() => ({ estimate: null, oddsRatio: null, interval: null, p: null })),
      );
      for (const { estimate } of of("x")) expect(Math.abs(estimate ?? 9)).toBeLessThan(0.3);
      expect(warnings).toEqual([
        expect.stringMatching(/"member: yes" against "no" on class 2 .* separation/),
      ]);
    },
  );

  test("so does a number that tells the classes apart without fail", async () => {
    const sharp = {
      ...ONE_WAVE,
      first: [0.6, 0.4],
      answers: [0.02, 0.98].map((p) => range(6).map(() => p)),
    };
    const rows = drawPanel(sharp, 300, new Random(3)).map((row) => ({
      ...row,
      dose: row.state_1 * 10 + Math.tanh(row.x),
    }));
    const { fits, warnings } = await lca(rows, { items, covariates: "dose", k: 2 });
    expect(fits[0].coefficients.map(({ estimate }) => estimate)).toEqual([null, null]);
    expect(warnings).toEqual([expect.stringMatching(/separation/)]);
  });

  test("a tiny group is named", async () => {
    const rows = ROWS.map((row, at) => ({ ...row, site: at < 3 ? "island" : "city" }));
    const { warnings } = await lca(rows, { items, group: "site", k: 2, invarianceTest: false });
    expect(warnings).toEqual([expect.stringMatching(/fewer than 10 rows.*"island"/)]);
  });

  test("a covariate's units change its coefficient and nothing else", async () => {
    const fitOf = async (scale, shift) =>
      (
        await lca(
          ROWS.map((row) => ({ ...row, x: row.x * scale + shift })),
          { items, covariates: "x", k: 3 },
        )
      ).fits[0];
    const [plain, income] = [await fitOf(1, 0), await fitOf(25_000, 1e6)];
    expect(income.logLik).toBeCloseTo(plain.logLik, 6);
    expect(income.coefficients[1].estimate * 25_000).toBeCloseTo(plain.coefficients[1].estimate, 4);
    expect(income.waldTests[0].p).toBeCloseTo(plain.waldTests[0].p, 4);
  });
});

test("G², χ² and residuals equal sums over the table", async () => {
  const rows = ROWS;
  const {
    fits: [fit],
    residuals,
  } = await lca(rows, { items, k: 3 });
  const cells = (chosen) =>
    range(2 ** chosen.length).map((bits) => {
      const ofClass = (c) =>
        chosen.reduce(
          (product, item, at) => product * fit.items[item].probabilities[c][(bits >> at) & 1],
          fit.shares[c],
        );
      const seen = rows.filter((row) =>
        chosen.every((item, at) => row[`q${item + 1}_1`] === ((bits >> at) & 1)),
      ).length;
      return [seen, rows.length * sum(range(3).map(ofClass))];
    });
  const pearson = (table) =>
    sum(table.map(([seen, expected]) => (seen - expected) ** 2 / expected));
  expect(fit.chiSquared).toBeCloseTo(pearson(cells(range(6))), 6);
  expect(fit.gSquared).toBeCloseTo(
    2 * sum(cells(range(6)).map(([seen, expected]) => seen && seen * Math.log(seen / expected))),
    6,
  );
  expect(fit.degreesOfFreedom).toBe(63 - 20);
  expect(residuals).toHaveLength(15);
  for (const { a, b, value } of residuals)
    expect(value).toBeCloseTo(pearson(cells([a[1] - 1, b[1] - 1])), 6);
  expect(residuals[0].value).toBe(Math.max(...residuals.map(({ value }) => value)));
});

test("residuals across waves count the rows that have both answers", async () => {
  const rows = drawPanel({ ...THREE_STATES, missing: 0.1 }, 15_000, new Random(4));
  const {
    fits: [fit],
    residuals,
  } = await lta(rows, { items: ["q*_1", "q*_2", "q*_3"], k: 3, starts: 2, invarianceTest: false });
  const step = (shares, wave) =>
    range(3).map((to) =>
      sum(shares.map((share, from) => share * fit.transitions[wave - 1][from][to])),
    );
  const chance = (answers) => {
    const observe = (shares, wave) =>
      answers
        .filter(([name]) => name.endsWith(wave))
        .reduce(
          (own, [name, level]) =>
            own.map((share, c) => share * fit.items[name[1] - 1].probabilities[c][level]),
          shares,
        );
    return sum(observe(step(observe(step(observe(fit.shares, 1), 1), 2), 2), 3));
  };
  expect(residuals).toHaveLength((18 * 17) / 2);
  for (const { a, b, value } of residuals) {
    const both = rows.filter((row) => row[a] !== null && row[b] !== null);
    const terms = range(4).map((cell) => {
      const [x, y] = [cell >> 1, cell & 1];
      const expected =
        both.length *
        chance([
          [a, x],
          [b, y],
        ]);
      return (both.filter((row) => row[a] === x && row[b] === y).length - expected) ** 2 / expected;
    });
    expect(value).toBeCloseTo(sum(terms), 6);
  }
});

test("the bootstrap test rejects too few classes, and keeps enough", async () => {
  const { fits } = await lca(ROWS, { items, k: "2-4", bootstrap: 39 });
  expect(fits.map(({ bootstrap }) => bootstrap.draws)).toEqual([39, 39, 39]);
  expect(fits.slice(0, 2).map(({ bootstrap }) => bootstrap.p)).toEqual([1 / 40, 1 / 40]);
  expect(fits[2].bootstrap.p).toBeGreaterThan(0.05);
  expect(fits[2].bootstrap.statistic).toBeCloseTo(2 * (fits[2].logLik - fits[1].logLik), 9);
});

test("three-step estimates are right where those from the assigned classes are not", async () => {
  const random = new Random(5);
  const blurred = ONE_WAVE.answers.map((own) => own.map((p) => 0.5 + 0.8 * (p - 0.5)));
  const rows = drawPanel(
    { ...ONE_WAVE, answers: blurred, slopes: { first: [0, 1, -1], move: 0 } },
    40_000,
    random,
  ).map((row) => ({
    ...row,
    score: 2 * row.state_1 + random.normal(),
    passed: random.next() < 0.2 * row.state_1 ? "yes" : "no",
  }));
  const { threeStep, posterior, fits } = await lca(rows, {
    items,
    k: 3,
    predictors: "x",
    outcomes: "score,passed",
  });
  const slopes = threeStep.predictors.coefficients.filter(({ term }) => term === "x");
  expect(slopes.map(({ estimate }) => estimate)).toEqual(
    [1, -1].map((slope) => expect.closeTo(slope, 1)),
  );
  const [score, passed] = threeStep.outcomes;
  expect(score.rows[0].means).toEqual([2, 4, 6].map((mean) => expect.closeTo(mean, 0.8)));
  expect(passed.rows[1]).toMatchObject({
    level: "yes",
    means: [0.2, 0.4, 0.6].map((share) => expect.closeTo(share, 1.4)),
  });
  expect([score.test.df, passed.test.df, score.pairs.length]).toEqual([2, 2, 3]);
  const assigned = rows.filter((_, at) => posterior.classes[at] === 3);
  expect(sum(assigned.map(({ score }) => score)) / assigned.length).toBeLessThan(5.7);
  expect(fits[0].logLik).toBe((await lca(rows, { items, k: 3 })).fits[0].logLik);
});

test("three-step errors are those of a jackknife of all three steps", async () => {
  const [random, schools] = [new Random(8), 50];
  const blurred = ONE_WAVE.answers.map((own) => own.map((p) => 0.5 + 0.8 * (p - 0.5)));
  const panel = { ...ONE_WAVE, answers: blurred, slopes: { first: [0, 1, -1], move: 0 } };
  const rows = drawPanel(panel, 10_000, random).map((row, at) => ({
    ...row,
    x: at % 11 ? row.x : null,
    score: at % 7 ? 3 * row.state_1 + random.normal() : null,
    school: at % schools,
  }));
  const estimates = async (rows, options) => {
    const { threeStep } = await lca(rows, {
      items,
      k: 3,
      starts: 3,
      predictors: "x",
      outcomes: "score",
      psu: "school",
      ...options,
    });
    const { means, meansSe } = threeStep.outcomes[0].rows[0];
    return [
      ...threeStep.predictors.coefficients.map(({ estimate, se }) => [estimate, se]),
      ...means.map((mean, c) => [mean, meansSe[c]]),
    ];
  };
  const [whole, known, parts] = [await estimates(rows), await estimates(rows, { se: false }), []];
  for (const left of range(schools))
    parts.push(
      await estimates(
        rows.filter(({ school }) => school !== left),
        { se: false },
      ),
    );
  const ratios = (reported) =>
    reported.map(
      ([estimate, se], at) =>
        se /
        Math.sqrt(
          (sum(parts.map((part) => (part[at][0] - estimate) ** 2)) * (schools - 1)) / schools,
        ),
    );
  for (const ratio of ratios(whole)) expect(ratio).toBeCloseTo(1, 0.6);
  expect(Math.min(...ratios(known))).toBeLessThan(0.7);
});

test("errors of thousands of word rates wait to be asked for, or for a three-step analysis", async () => {
  const random = new Random(6);
  const word = (c) =>
    `w${[0, 0, 0].map(() => "abcdefghijklm"[random.choose(range(13).map((at) => (at % 3 === c ? 4 : 1)))]).join("")}`;
  const rows = ROWS.map((row) => ({
    ...row,
    note: range(30)
      .map(() => word(row.state_1 - 1))
      .join(" "),
  }));
  const { fits, warnings } = await lca(rows, { items, text: "note", minCount: 5, k: 3 });
  expect([fits[0].parameters > 2000, fits[0].sharesSe, fits[0].identified]).toEqual([
    true,
    null,
    null,
  ]);
  expect(warnings).toContainEqual(expect.stringMatching(/no standard errors.*Give --se/));
  // Three-step errors would be too small without them.
  const options = { items, text: "note", minCount: 5, maxWords: 1100, k: 3, starts: 2 };
  expect((await lca(rows, options)).fits[0].sharesSe).toBeNull();
  const related = await lca(rows, { ...options, outcomes: "state_1" });
  expect(related.fits[0].sharesSe).toHaveLength(3);
  expect(related.warnings.join()).not.toContain("too small");
});
