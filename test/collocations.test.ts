import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { collocations, readTable } from "../dist/node.js";
import { BACKENDS, cli, columnsOf, lacksShared, range, SHARED } from "./support/setup.js";

const SCIPY = JSON.parse(
  readFileSync(new URL("fixtures/association.json", import.meta.url), "utf8"),
);
const DUNNING = join(SHARED, "corpora", "dunning", "bigrams.tsv");
const names = ({ pairs }) => pairs.map(({ a, b }) => `${a} ${b}`);

/** Every table, straight from its definition. */
function bruteForce(documents, { window, within }) {
  const tables = new Map();
  const units = documents
    .flatMap((lines) => (within === "document" ? [lines.flat()] : lines))
    .filter((unit) => unit.length > 0);
  const samples = units.flatMap((unit) =>
    unit.flatMap((a, i) =>
      unit.flatMap((b, j) =>
        (window ? i !== j && Math.abs(i - j) <= window : j === i + 1) ? [[a, b]] : [],
      ),
    ),
  );
  const words = [...new Set(units.flat())];
  for (const [a, b] of words.flatMap((a) => words.map((b) => [a, b]))) {
    const cases = within
      ? units.map((unit) => [unit.includes(a), unit.includes(b)])
      : samples.map(([x, y]) => [x === a, y === b]);
    const count = (first, second) => cases.filter(([x, y]) => x === first && y === second).length;
    tables.set(`${a} ${b}`, [
      count(true, true),
      count(true, false),
      count(false, true),
      count(false, false),
    ]);
  }
  return tables;
}

describe.each(BACKENDS)("collocations on %s", (backend) => {
  test("tests equal SciPy's, with zero cells and a billion pairs", async () => {
    const { pairs } = await collocations(SCIPY, { tables: true, backend });
    SCIPY.forEach((expected, row) => {
      for (const [key, value] of Object.entries(expected))
        expect(Math.abs(pairs[row][key] - value), `${key} of row ${row}`).toBeLessThanOrEqual(
          1e-6 * value + 1e-12 * Number(value === 0),
        );
    });
    expect(pairs[7]).toMatchObject({ chiSquared: null, phi: null, pmi: null, logLikelihood: 0 });
    expect(pairs[3]).toMatchObject({ tScore: null, pmi: null, oeRatio: 0, dice: 0 });
  });

  test("the other measures follow their formulas, and Fisher's logarithm outlasts its p", async () => {
    const tables = [
      { o11: 110, o10: 2442, o01: 111, o00: 29114 },
      { o11: 1000, o10: 0, o01: 0, o00: 1000 },
    ];
    const [pair, extreme] = (await collocations(tables, { tables: true, smoothing: 0.25, backend }))
      .pairs;
    const [o, e11] = [[110.25, 2442.25, 111.25, 29114.25], 17.79151457];
    const e = [e11, o[0] + o[1] - e11, o[0] + o[2] - e11, o[3] - o[0] + e11];
    const expected = {
      e11,
      simpleLogLikelihood: 2 * (o[0] * Math.log(o[0] / e11) - o[0] + e11),
      phi:
        (o[0] * o[3] - o[1] * o[2]) /
        Math.sqrt((o[0] + o[1]) * (o[2] + o[3]) * (o[0] + o[2]) * (o[1] + o[3])),
      tScore: (o[0] - e11) / Math.sqrt(o[0]),
      zScore: (o[0] - e11) / Math.sqrt(e11),
      oeRatio: o[0] / e11,
      pmi: Math.log2(o[0] / e11),
      npmi: Math.log(o[0] / e11) / -Math.log(o[0] / 31778),
      dice: (2 * o[0]) / (2 * o[0] + o[1] + o[2]),
      weightedEuclidean: Math.sqrt(
        range(4).reduce((sum, i) => sum + (o[i] - e[i]) ** 2 / (o[i] + e[i]), 0),
      ),
    };
    for (const [key, value] of Object.entries(expected))
      expect(pair[key], key).toBeCloseTo(value, 6);
    expect(pair.fisherP / SCIPY[0].fisherP).toBeCloseTo(1, 8);
    const log10Choose = range(1000).reduce((sum, i) => sum + Math.log10((2000 - i) / (i + 1)), 0);
    expect([extreme.fisherP, extreme.fisherLog10P]).toEqual([
      0,
      expect.closeTo(Math.log10(2) - log10Choose, 8),
    ]);
  });

  test.skipIf(lacksShared)(
    "Dunning's 56 values, and the two groups of measures (needs the public data)",
    async () => {
      const table = await readTable(DUNNING);
      const { pairs } = await collocations(table, { tables: true, backend });
      expect(pairs).toHaveLength(56);
      for (const [row, printed] of columnsOf(table).llr.entries())
        expect(Math.abs(pairs[row].logLikelihood - printed)).toBeLessThan(0.01);
      const { slope, groups } = (
        await collocations(table, { tables: true, smoothing: 0.25, backend })
      ).comparison;
      expect(slope).toBeCloseTo(0.84, 2);
      expect(groups).toEqual([
        expect.arrayContaining(["logLikelihood", "tScore", "weightedEuclidean"]),
        expect.arrayContaining(["phi", "zScore", "chiSquared", "oeRatio"]),
      ]);
    },
  );

  test.each([{}, { window: 1 }, { window: 3 }, { within: "sentence" }, { within: "document" }])(
    "tables equal brute force, with %j",
    async (nearness) => {
      const line = fc.array(fc.constantFrom("a", "b", "c", "d", "stop"), { maxLength: 7 });
      const corpus = fc.array(fc.array(line, { minLength: 1, maxLength: 3 }), {
        minLength: 1,
        maxLength: 6,
      });
      const agrees = async (drawn) => {
        const documents = [[["a", "b"]], ...drawn, drawn[0]];
        const text = documents.map((lines) => lines.map((words) => words.join(" ")).join("\n"));
        const options = { ...nearness, language: "none", stopWords: "stop", minCount: 1, backend };
        const [more, less] = [
          await collocations({ text }, options),
          await collocations({ text }, { ...options, avoiding: true }),
        ];
        const tables = bruteForce(documents, nearness);
        for (const { a, b, o11, o10, o01, o00 } of [...more.pairs, ...less.pairs])
          expect([o11, o10, o01, o00]).toEqual(tables.get(`${a} ${b}`));
        const isListed = ([name, [o11]]) =>
          o11 > 0 &&
          !name.includes("stop") &&
          (Object.keys(nearness).length === 0 || name[0] < name[2]);
        expect(more.found + less.found).toBe([...tables].filter(isListed).length);
        expect(
          more.pairs.every(({ o11, e11 }) => o11 >= e11 - 1e-9) &&
            less.pairs.every(({ o11, e11 }) => o11 < e11),
        ).toBe(true);
        const ranks = more.pairs.map((pair) => pair.logLikelihood);
        expect(ranks).toEqual(ranks.toSorted((a, b) => b - a));
      };
      await fc.assert(fc.asyncProperty(corpus, agrees), { seed: 1, numRuns: 25 });
    },
  );
});

describe("collocations", () => {
  const NEWS = range(12).flatMap((i) => [
    `Crude oil prices of wheat fell. Exports rose, gold ${i} silver`,
    `Mr. Smith sold Crude\nOil in lot${i}`,
  ]);

  test("a dropped word, a number, a comma or the end of a sentence or document parts its neighbours", async () => {
    const found = names(await collocations({ text: NEWS }, { minCount: 3 }));
    expect(found.toSorted()).toEqual([
      "crude oil",
      "exports rose",
      "mr smith",
      "oil prices",
      "smith sold",
      "sold crude",
      "wheat fell",
    ]);
  });

  test("the top is the head of the whole ranking, by any measure and on any number of threads", async () => {
    const text = range(400).map((i) =>
      range(30)
        .map((j) => `w${(i * j * j + j) % (7 + (i % 90))}`)
        .join(" "),
    );
    for (const sort of ["logLikelihood", "pmi", "fisherP", "o11"]) {
      const all = await collocations({ text }, { window: 4, sort, threads: 1 });
      expect(all.found).toBeGreaterThan(500);
      expect(
        (await collocations({ text }, { window: 4, sort, top: 20, threads: 3 })).pairs,
      ).toEqual(all.pairs.slice(0, 20));
    }
  });

  test("the partners of a word come with their lines", async () => {
    const result = await collocations({ text: NEWS }, { word: "Oils", stem: true, minCount: 3 });
    expect(names(result)).toEqual(["crude oil", "oil prices"]);
    expect(result.pairs[0].lines[1]).toEqual({
      row: 1,
      before: "Mr. Smith sold ",
      match: "Crude Oil",
      after: " in lot0",
    });
    expect(
      JSON.stringify(await collocations({ text: NEWS }, { word: "oil", examples: false })),
    ).not.toContain("Smith");
    await expect(collocations({ text: NEWS }, { word: "weat" })).rejects.toThrow(
      'Did you mean "wheat"?',
    );
  });

  test("keywords compare a group with the rest", async () => {
    const rows = [
      ["x", "red red red blue"],
      ["y", "blue blue red"],
      ["z", "blue green"],
      ["", "red"],
    ].map(([side, text]) => ({ side, text }));
    const { pairs, warnings } = await collocations(rows, { group: "side" });
    expect(names({ pairs })).toEqual(["red x", "blue y", "green z", "blue z"]);
    expect(pairs[0]).toMatchObject({ o11: 3, o10: 1, o01: 1, o00: 4 });
    expect(warnings).toEqual(["Left out: 1 row without a group."]);
  });

  test("bad tables and options get a message", () => {
    const run = (input, ...more) => cli(["collocations", "-", "--tables", ...more], { input });
    expect(run("o11,o10,o01,o00\n1,-2,3,4\n")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('line 2, column "o10"'),
    });
    expect(run("o11,o10,o01,o00\n110,2.442,111,29.114\n").stderr).toContain(
      "2.442 could be a fraction or thousands",
    );
    expect(run("o11,o10,o01,o00\n1,2,3,4\n", "--window", "2").stderr).toContain(
      "--window does not go with --tables",
    );
    expect(JSON.parse(run("o11,o10,o01,o00\n0,0,0,0\n", "--json").stdout).pairs[0]).toMatchObject({
      a: null,
      e11: null,
      fisherP: 1,
    });
  });
});
