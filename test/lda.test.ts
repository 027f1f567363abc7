import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { matchedCosines } from "../bench/matching.js";
import { InputError, lda, loadModel, predict, sampleSize, saveModel } from "../dist/node.js";
import { sum } from "../ts/io/sums.js";
import { conclude } from "../ts/topics/conclusion.js";
import { criticalT, weightedSlope } from "../ts/topics/statistics.js";
import { distributions, planted, toLdac } from "./support/corpus.js";
import { BACKENDS, range } from "./support/setup.js";

const worstMatch = ({ truth, words }, { model }) =>
  Math.min(...matchedCosines(truth, distributions(model, words)));
const texts = ({ rows }) => rows.map(({ text }) => ({ text }));
const SMALL = planted({ topics: 4, documents: 300 });

describe.each(BACKENDS)("lda on %s", (backend) => {
  const fit = (data, options) => lda(data, { maxShare: 1, backend, ...options });
  // The slowest back end shows on small data that its digits are the same.
  const longTest = test.skipIf(backend === "js");

  test("a scan and a study give the digits of the native back end", async () => {
    const on = async (backend) => {
      const [data, options] = [texts(SMALL).slice(0, 80), { maxShare: 1, passes: 10, backend }];
      const study = await sampleSize(data, { ...options, k: 3, fractions: [0.5], repeats: 2 });
      return [(await lda(data, { ...options, k: [2, 4] })).fits, study.sizes, study.topics];
    };
    expect(await on(backend)).toEqual(await on("native"));
  });

  test.each([{}, { method: "online" }, { rule: "variational" }])(
    "recovers every planted topic on every seed: %j",
    async (options) => {
      // From the third on, these tempt a fit to spend a topic on the shared words.
      for (const seed of backend === "js" ? [1] : [1, 2, 3, 15, 39, 104]) {
        const corpus = planted({ topics: 12, documents: 1200, seed });
        expect(
          worstMatch(corpus, await fit(texts(corpus), { k: 12, seed, ...options })),
        ).toBeGreaterThan(0.95);
      }
    },
  );

  test.each(["batch", "online"])(
    "the %s method gives the digits of one native thread",
    async (method) => {
      const [data, options] = [
        texts(planted({ topics: 9, documents: 2200 })),
        { k: 9, passes: 64 / (method === "batch" ? 1 : 32), method },
      ];
      const [alone, found] = [
        await fit(data, { ...options, backend: "native", threads: 1 }),
        await fit(data, { ...options, threads: 3 }),
      ];
      expect([found.model, found.documentTopics, found.topics, found.fits]).toEqual([
        alone.model,
        alone.documentTopics,
        alone.topics,
        alone.fits,
      ]);
    },
  );

  longTest(
    "a scan selects the planted number, and α follows how common each topic is",
    async () => {
      const result = await fit(
        texts(planted({ topics: 6, documents: 800, weightsAt: () => [8, 5, 3, 2, 1.5, 1] })),
        { k: [3, 5, 6, 7, 10] },
      );
      const { alpha, shares } = result.fits[2];
      expect([result.selected, result.model.alpha]).toEqual([6, alpha]);
      expect(shares).toEqual(
        [8, 5, 3, 2, 1.5, 1].map((weight) => expect.closeTo(weight / 20.5, 1.4)),
      );
      expect(alpha[0] / alpha[5]).toBeGreaterThan(5);
      expect((await fit(texts(SMALL), { k: 3, alpha: 0.25 })).model.alpha).toEqual([
        0.25, 0.25, 0.25,
      ]);
    },
  );

  test("what it reports equals the definitions", async () => {
    const { model, fits, topics, documentTopics, tokens } = await lda(toLdac(SMALL.rows), {
      vocab: SMALL.words,
      k: 3,
      backend,
    });
    const phi = distributions(model);
    const dot = (a, b) => sum(a.map((value, i) => value * b[i]));
    const pairs = (count) => range(count).flatMap((a) => range(a).map((b) => [a, b]));
    const meanOver = (list, measure) => sum(list.map(measure)) / list.length;
    const tops = fits[0].topWords.map((words) =>
      words.slice(0, 10).map((word) => SMALL.words.indexOf(word)),
    );
    const share = (...words) =>
      SMALL.rows.filter((row) => words.every((word) => row.tokens.includes(word))).length / 300;
    const npmi = (a, b) =>
      share(a, b) === 0 ? -1 : Math.log(share(a, b) / share(a) / share(b)) / -Math.log(share(a, b));

    expect([tokens, sum(model.counts)]).toEqual([12_000, expect.closeTo(12_000, 0)]);
    expect(tops).toEqual(
      phi.map((row) =>
        range(row.length)
          .sort((a, b) => row[b] - row[a])
          .slice(0, 10),
      ),
    );
    expect(fits[0].npmi).toBeCloseTo(
      meanOver(tops, (top) => meanOver(pairs(10), ([a, b]) => npmi(top[a], top[b]))),
      9,
    );
    expect(fits[0].exclusivity).toBeCloseTo(
      meanOver(range(3), (t) =>
        meanOver(tops[t], (word) => phi[t][word] / sum(phi.map((row) => row[word]))),
      ),
      5,
    );
    expect(fits[0].cao).toBeCloseTo(
      meanOver(
        pairs(3),
        ([a, b]) => dot(phi[a], phi[b]) / Math.sqrt(dot(phi[a], phi[a]) * dot(phi[b], phi[b])),
      ),
      5,
    );
    expect(fits[0].deveaud).toBeCloseTo(
      meanOver(
        pairs(3),
        ([a, b]) => sum(phi[a].map((p, w) => (p - phi[b][w]) * Math.log(p / phi[b][w]))) / 2,
      ),
      3,
    );
    // Three points fit in a plane, so the map keeps their distances exactly.
    for (const [a, b] of pairs(3)) {
      const hellinger = Math.sqrt(1 - sum(phi[a].map((p, w) => Math.sqrt(p * phi[b][w]))));
      expect(Math.hypot(topics[a].x - topics[b].x, topics[a].y - topics[b].y)).toBeCloseTo(
        hellinger,
        4,
      );
    }
    const [first] = topics[0].words;
    const exclusivities = phi[0].map((p, w) => p / sum(phi.map((row) => row[w])));
    const percentile =
      exclusivities.filter((value) => value <= exclusivities[tops[0][0]]).length /
      exclusivities.length;
    expect([first.frex, first.overall]).toEqual([
      expect.closeTo(2 / (1 + 1 / percentile), 1.8),
      expect.closeTo(
        dot(
          fits[0].shares,
          phi.map((row) => row[tops[0][0]]),
        ),
        6,
      ),
    ]);

    let theta = [1, 1, 1];
    for (const _ of range(200)) {
      const weigh = (word) =>
        theta.map(
          (weight, t) =>
            (weight * phi[t][word]) /
            dot(
              theta,
              phi.map((row) => row[word]),
            ),
        );
      theta = model.alpha.map(
        (alpha, t) =>
          (alpha + sum(SMALL.rows[0].tokens.map((word) => weigh(word)[t]))) /
          (40 + sum(model.alpha)),
      );
    }
    expect(documentTopics.shares.map(([value]) => value)).toEqual(
      theta.map((value) => expect.closeTo(value, 2)),
    );
  });

  test("held-out perplexity of words without structure is the number of words", async () => {
    const text = range(400).map((row) =>
      range(30)
        .map((i) => SMALL.words[Math.floor(1e4 * (1 + Math.sin(30 * row + i)) * 97) % 20])
        .join(" "),
    );
    const { fits, selected } = await fit({ text }, { k: [1, 2] });
    expect([fits[0].perplexity, selected]).toEqual([expect.closeTo(20, 0.5), 1]);
  });

  test("text, JSON Lines and LDA-C, gzipped or not, are the same corpus", async () => {
    const options = { k: 4, passes: 20, backend };
    const lines = texts(SMALL).map((row) => JSON.stringify(row));
    const { model } = await fit(texts(SMALL), options);
    for (const data of [
      lines.join("\n"),
      gzipSync(`\ufeff${lines.join("\r\n\r\n")}`),
      gzipSync(`text\n${SMALL.rows.map((row) => row.text).join("\n")}`),
    ]) {
      expect((await fit(data, options)).model).toEqual(model);
    }
    const renumbered = SMALL.rows.map(({ tokens }) => ({
      tokens: tokens.map((word) => model.words.indexOf(SMALL.words[word])),
    }));
    const counted = await lda(gzipSync(toLdac(renumbered)), {
      ...options,
      vocab: gzipSync(model.words.join("\r\n")),
    });
    expect(counted.model.counts).toEqual(model.counts);
  });

  test("a saved model comes back whole, predicts as the fit did, and learns on without forgetting", async () => {
    const early = planted({ topics: 5, documents: 600 });
    const result = await fit(texts(early), { k: 5 });
    const bytes = await saveModel(result.model, { backend });
    expect(await loadModel(bytes, { backend })).toEqual(result.model);
    expect((await predict(bytes, texts(early), { backend })).documentTopics).toEqual(
      result.documentTopics,
    );
    const fromCounts = await predict(bytes, toLdac(early.rows.slice(0, 9)), {
      vocab: early.words,
      backend,
    });
    expect(fromCounts.documentTopics.topics).toEqual(result.documentTopics.topics.slice(0, 9));

    const late = planted({ topics: 5, documents: 600, seed: 2, weightsAt: () => [0, 0, 0, 0, 1] });
    const fed = await lda(texts(late), { model: bytes, backend });
    expect([fed.model.documents, fed.settings.method, sum(fed.model.counts) / 48_000]).toEqual([
      1200,
      "online",
      expect.closeTo(1, 2),
    ]);
    expect(fed.fits[0].topWords[0].slice(0, 3)).toContain(early.words[120]);
    expect(fed.fits[0].shares[0]).toBeGreaterThan(0.5);
    expect(worstMatch(early, fed)).toBeGreaterThan(0.95);
  });

  test("empty documents and unreadable dates are counted and keep their place; trends and groups are found", async () => {
    const corpus = planted({
      topics: 3,
      documents: 600,
      weightsAt: (row) => [1 + row / 60, 11 - row / 60, 3],
    });
    const spell = (year, row) =>
      [
        `${year}-03-15`,
        `${year}0315`,
        `15 Mar ${year}`,
        `March 15, ${year}`,
        `15/03/${year}`,
        `${year}년 3월 15일`,
      ][row % 6];
    const rows = corpus.rows.map(({ text }, row) => ({
      text,
      day: row === 5 ? "soon" : spell(2001 + Math.floor(row / 100), row),
      half: row < 300 ? "Early" : "late",
    }));
    const result = await fit([{ text: "", day: "2001-01-01" }, ...rows, { text: "the" }], {
      k: 3,
      date: "day",
      group: "half",
      stability: 2,
    });
    const [rising, falling] = [0, 30].map((word) =>
      result.fits[0].topWords.findIndex((words) => words.slice(0, 5).includes(corpus.words[word])),
    );
    expect(result.documentTopics.leftOut).toEqual([
      { row: 0, reason: "no text" },
      { row: 601, reason: "no vocabulary word" },
    ]);
    expect(result.trends).toMatchObject({
      period: "year",
      undated: 1,
      periods: range(6).map((i) => ({ label: `${2001 + i}`, documents: i === 0 ? 99 : 100 })),
    });
    expect(result.trends.slopes[rising]).toMatchObject({
      direction: "rising",
      slope: expect.closeTo(1 / 9, 1.5),
    });
    expect(result.trends.slopes[falling].direction).toBe("falling");
    expect(result.groups.groups[1]).toMatchObject({ label: "late", documents: 300 });
    expect(result.groups.groups[1].shares[rising]).toBeCloseTo(
      sum(result.documentTopics.shares[rising].slice(301, 601)) / 300,
      5,
    );
    expect(result.stability).toMatchObject({ repeats: 2, mean: 1 });
    expect(result.warnings.join()).toMatch(
      /2 documents without.*"soon" at row 7.*fewer than 700.*sample-size/,
    );
  });

  test.each([
    [
      "more topics than documents",
      texts(SMALL).slice(0, 5),
      { k: 6 },
      /6 topics cannot be found in 5 documents.*Lower -k/,
    ],
    ["an empty vocabulary", { text: ["the", "of it"] }, {}, /only numbers and stop words/],
    [
      "no column of text",
      { a: ["x"], b: ["y"] },
      {},
      /Name the column of text with --text.*"a" and "b"/,
    ],
    ["no dates", texts(SMALL), { date: "text" }, /row 1, column "text".*is not a date/],
    [
      "an ambiguous date",
      texts(SMALL).map((row) => ({ ...row, day: "01/02/2024" })),
      { date: "day" },
      /day or the month first.*--date-order/,
    ],
    [
      "a broken JSON line",
      '{"text":"a"}\n\n{"text":\n',
      {},
      /line 3: This line is not a whole JSON object/,
    ],
    [
      "a broken LDA-C line",
      "1 0:1\n2 0:1\n",
      {},
      /line 2: The line says that it has 2 words, but has 1/,
    ],
    [
      "a short vocabulary",
      "1 0:1\n1 5:1\n",
      { vocab: ["a"], k: 1 },
      /row 2 has word number 5, but the vocabulary has 1 word/,
    ],
    [
      "a cut-off gzip file",
      gzipSync(toLdac(SMALL.rows)).subarray(0, 900),
      {},
      /gzip data are damaged or cut off/,
    ],
    [
      "online options with the batch method",
      texts(SMALL),
      { method: "batch", tau: 3 },
      /--tau belongs to --method online/,
    ],
  ])("%s gets a message", async (_, data, options, message) => {
    const error = await lda(data, { backend, ...options }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });

  test("an abort stops a fit", async () => {
    await expect(
      fit(texts(SMALL), { k: 4, passes: 1_000_000, signal: AbortSignal.timeout(300) }),
    ).rejects.toMatchObject({ name: "TimeoutError" });
  });

  longTest("sample-size rises to its ceiling, and loses the rare topic first", async () => {
    const corpus = planted({
      topics: 5,
      documents: 600,
      length: 25,
      weightsAt: () => [10, 10, 10, 10, 1.5],
    });
    const options = {
      k: 5,
      maxShare: 1,
      fractions: [0.001, 0.01, 0.3, 0.6],
      repeats: 4,
      similarity: 0.8,
    };
    const { sizes, topics, minimum, sufficient, warnings } = await sampleSize(texts(corpus), {
      ...options,
      backend,
    });
    expect(sizes.map(({ documents }) => documents)).toEqual([6, 180, 360, 540]);
    expect(sizes[0].concordance).toBeLessThan(0.5);
    expect(sizes[3]).toMatchObject({
      concordance: 1,
      concordanceInterval: [1, 1],
      auc: expect.closeTo(1, 1.5),
    });
    expect([minimum, sufficient, warnings.length]).toEqual([180, 180, 1]);
    expect(topics[0].recovered[0]).toBe(0);
    expect(sizes).toEqual((await sampleSize(texts(corpus), { ...options, threads: 1 })).sizes);
  });
});

test("the advice of a study follows its definition", () => {
  const study = (concordances, aucs) =>
    conclude(
      concordances.map((concordance, i) => ({
        documents: 100 * (i + 1),
        concordance,
        auc: aucs[i],
      })),
      8,
    );
  expect(study([0.9, 0.6, 0.7, 0.77, 0.8], [0.9, 0.9, 0.9, 0.9, 0.9])).toMatchObject({
    minimum: 300,
    sufficient: 400,
  });
  expect(study([0.8, 0.7, 0.8], [0.79, 0.8, 0.9])).toMatchObject({
    minimum: 200,
    sufficient: null,
  });
  expect(study([0.5, 0.5, 0.5], [0.9, 0.9, 0.9])).toMatchObject({
    minimum: null,
    conclusion: expect.stringContaining("too small for 8 topics"),
  });
});

test("intervals equal tabulated values and a worked regression", () => {
  expect([1, 2, 3, 10, 19].map(criticalT)).toEqual(
    [12.706, 4.303, 3.182, 2.228, 2.093].map((t) => expect.closeTo(t, 2)),
  );
  // By hand: slope 1.1, residual variance 1.35, and Σ(x − x̄)² = 5.
  const margin = 4.302653 * Math.sqrt(1.35 / 5);
  expect(weightedSlope([0, 1, 2, 3], [1, 3, 2, 5], [7, 7, 7, 7])).toEqual({
    slope: expect.closeTo(1.1, 9),
    interval: [expect.closeTo(1.1 - margin, 5), expect.closeTo(1.1 + margin, 5)],
  });
});

test("among forty topics, none is given up for one of the shared words", async () => {
  for (const seed of [1, 2]) {
    const corpus = planted({ topics: 40, documents: 2400, seed });
    const { model } = await lda(texts(corpus), { maxShare: 1, k: 40, seed });
    // A planted topic has four fifths of its mass on 30 words of its own.
    const owners = distributions(model, corpus.words).map((found) =>
      range(40).findIndex((topic) => sum(found.slice(30 * topic, 30 * topic + 30)) > 0.6),
    );
    expect(owners.toSorted((a, b) => a - b)).toEqual(range(40));
  }
});
