import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Random } from "../bench/random.js";
import {
  expand,
  InputError,
  lda,
  loadModel,
  predict,
  renderReport,
  saveModel,
  vectors,
} from "../dist/node.js";
import { mean } from "../ts/io/sums.js";
import { distributions } from "./support/corpus.js";
import { BACKENDS, cli, range, scratchFolder } from "./support/setup.js";

const K = 6;
const own = (topic, rank) => `t${topic}w${rank}`;

/** Each document is on one topic of 40 words. `extra` gives a word to use instead, or nothing. */
function corpus(documents, seed, extra = () => undefined) {
  const random = new Random(seed);
  const falling = range(40).map((rank) => 1 / (rank + 5));
  const word = (row) => extra(row % K, random.next(), row) ?? own(row % K, random.choose(falling));
  return {
    text: range(documents).map((row) =>
      range(30)
        .map(() => word(row))
        .join(" "),
    ),
  };
}

const BASE = corpus(300, 1);
const OUTSIDE = corpus(240, 2, (topic, draw) =>
  draw < 0.1 ? `new${topic}` : draw < 0.18 && topic < 2 ? "both" : undefined,
);
const OPTIONS = { base: BASE, k: K, language: "none" };

/** The planted topics among whose top words this word is. */
const plantedWith = ({ topWords }, word) =>
  topWords
    .filter((words) => words.includes(word))
    .map((words) => Number(words.find((other) => /^t\dw/.test(other))[1]))
    .sort();

const all = await expand(OUTSIDE, { ...OPTIONS, admit: "none,all,best,threshold,soft" });
const fitOf = (rule) => all.fits.find(({ admit }) => admit === rule);

describe("expand", () => {
  test.each(["all", "best", "threshold", "soft"])(
    "puts each new word in its planted topic, under %s",
    (rule) => {
      for (const topic of range(K))
        expect(plantedWith(fitOf(rule), `new${topic}`)).toEqual([topic]);
      expect(fitOf(rule).newTopWords.toSorted()).toEqual([
        "both",
        ...range(K).map((topic) => `new${topic}`),
      ]);
    },
  );

  test("a word of two topics joins both under threshold, one under best and none under none", () => {
    expect(plantedWith(fitOf("threshold"), "both")).toEqual([0, 1]);
    expect(plantedWith(fitOf("best"), "both")).toHaveLength(1);
    expect(fitOf("none").newTopWords).toEqual([]);
    expect(all.fits.map(({ joined }) => joined.mean)).toEqual([0, K, 1, 8 / 7, K]);
    const { topics, count } = all.newWords.find(({ word }) => word === "both");
    expect(topics.map(({ like }) => like.slice(0, 2)).sort()).toEqual(["t0", "t1"]);
    expect((topics[0].mentions + topics[1].mentions) / count).toBeCloseTo(1, 1);
  });

  test("TC-PMI follows its definition", () => {
    const documents = [...BASE.text, ...OUTSIDE.text].map((text) => new Set(text.split(" ")));
    const share = (...words) =>
      documents.filter((has) => words.every((word) => has.has(word))).length / documents.length;
    const scores = fitOf("threshold").topWords.flatMap((words) =>
      words.flatMap((a, i) =>
        words
          .slice(0, i)
          .map((b) => Math.log((share(a, b) + 1 / documents.length) / (share(a) * share(b)))),
      ),
    );
    expect(fitOf("threshold").tcPmi).toBeCloseTo(mean(scores), 10);
  });

  test("the result is a model like any other, and the input stays as it is", async () => {
    const saved = await saveModel(all.model);
    const { documentTopics } = await predict(saved, {
      text: ["new3 new3", `${own(3, 0)} ${own(3, 1)}`],
    });
    expect(documentTopics.topics[0]).toBe(documentTopics.topics[1]);
    const later = corpus(120, 3, (topic, draw) =>
      draw < 0.2 && topic === 4 ? "newer" : undefined,
    );
    const model = await loadModel(saved);
    const again = await expand(later, { model });
    expect([
      again.fits[0].newTopWords,
      plantedWith(again.fits[0], "newer"),
      plantedWith(again.fits[0], "new4"),
    ]).toEqual([["newer"], [4], [4]]);
    expect([model, again.model.documents]).toEqual([await loadModel(saved), 660]);
  });

  test("predict repeats each document's shares, although some words joined no topic", async () => {
    const { model, documentTopics } = await expand(OUTSIDE, { ...OPTIONS, admit: "none" });
    expect((await predict(model, OUTSIDE)).documentTopics).toEqual(documentTopics);
  });

  test("a word without a vector is judged by its documents", async () => {
    const words = range(K).flatMap((topic) => range(40).map((rank) => own(topic, rank)));
    const values = Float32Array.from(
      words.flatMap((word) => range(K).map((topic) => Number(word[1] === `${topic}`))),
    );
    const { fits, newWords } = await expand(OUTSIDE, {
      ...OPTIONS,
      vectors: { words, dimensions: K, values },
    });
    expect([plantedWith(fits[0], "new2"), plantedWith(fits[0], "both")]).toEqual([[2], [0, 1]]);
    expect(newWords.every(({ basis }) => basis === "documents")).toBe(true);
    // Every pair of top words that has vectors has the same one.
    expect(fits[0].tcW2v).toBeCloseTo(1, 6);
  });

  test("a common word does not flood the topics", async () => {
    const flooded = corpus(240, 4, (_, draw) => (draw < 0.2 ? "actor" : undefined));
    const [fit] = (await expand(flooded, { ...OPTIONS, admit: "all" })).fits;
    expect([plantedWith(fit, "actor").length, fit.heldBack]).toEqual([2, ["actor"]]);
    const capped = await expand(flooded, { ...OPTIONS, admit: "all", maxShare: 0.5 });
    expect([capped.tooCommon, capped.fits[0].newTopWords]).toEqual([["actor"], []]);
  });

  test("topics stay recognisable, however many documents on other things follow", async () => {
    const { model: base } = await lda(corpus(60, 1), { k: K, language: "none" });
    const mixed = corpus(3000, 5, (topic, draw) =>
      draw < 0.5 ? own((topic + 1) % K, Math.floor(20 * draw)) : undefined,
    );
    const { model, fits } = await expand(mixed, {
      model: base,
      passes: 3,
      vectors: {
        words: base.words,
        dimensions: 1,
        values: Float32Array.from(base.words, (_, i) => (i % 2) - 0.5),
      },
    });
    const [before, after] = [distributions(base, model.words), distributions(model)];
    const cosine = (a, b) =>
      a.reduce((sum, p, i) => sum + p * b[i], 0) / Math.hypot(...a) / Math.hypot(...b);
    after.forEach((topic, t) => {
      const cosines = before.map((other) => cosine(topic, other));
      expect(cosines.indexOf(Math.max(...cosines))).toBe(t);
      expect(fits[0].moved[t]).toBeCloseTo(1 - cosines[t], 2);
    });
  });

  test("a model stays within its lists when new words never stop", async () => {
    let { model } = all;
    for (const round of range(4)) {
      const novel = corpus(120, round, (topic, draw) =>
        draw < 0.6 ? `r${round}t${topic}w${Math.floor(50 * draw)}` : undefined,
      );
      ({ model } = await expand(novel, { model, listLength: 50, admit: "best", passes: 3 }));
      expect(model.words.length).toBeLessThanOrEqual(50 * K);
    }
    expect(model.words.some((word) => word.startsWith("r3"))).toBe(true);
  });

  test("word counts expand too, and keep their numbers", async () => {
    const vocab = [...new Set([...OUTSIDE.text, ...BASE.text].join(" ").split(" "))];
    const ldac = ({ text }) =>
      text
        .map(
          (line) =>
            `30 ${line
              .split(" ")
              .map((word) => `${vocab.indexOf(word)}:1`)
              .join(" ")}\n`,
        )
        .join("");
    const { fits, model } = await expand(ldac(OUTSIDE), { base: ldac(BASE), vocab, k: K });
    expect([plantedWith(fits[0], "new5"), model.words]).toEqual([[5], vocab]);
  });

  test("lda points here when it feeds a model words that it lacks", async () => {
    const { model } = await lda(BASE, { k: K, language: "none" });
    expect((await lda(OUTSIDE, { model })).warnings[0]).toMatch(
      /lacks: "both".* and 4 more.*latentkit expand/,
    );
  });

  test("the report marks the new words", async () => {
    expect(await renderReport(all)).toContain("<mark>new0</mark>");
  });

  test.each(BACKENDS)("gives the same digits on %s", async (backend) => {
    const [small, options] = [
      corpus(24, 2, (topic, draw) => (draw < 0.2 ? `new${topic}` : undefined)),
      { model: all.model, minCount: 1, passes: 2 },
    ];
    small.text.push("novel t1w1 t1w2");
    const [ours, native] = [
      await expand(small, { ...options, backend, threads: 3 }),
      await expand(small, { ...options, threads: 1 }),
    ];
    for (const key of ["fits", "newWords", "model"]) expect(ours[key]).toEqual(native[key]);
  });

  test("the command never overwrites its model, and explains bad options", async () => {
    const scratch = scratchFolder();
    const [base, outside, out] = ["base.json", "outside.json", "out"].map((name) =>
      join(scratch, name),
    );
    writeFileSync(base, JSON.stringify(BASE));
    writeFileSync(outside, JSON.stringify(OUTSIDE));
    const first = cli([
      "expand",
      outside,
      "--base",
      base,
      "-k",
      "6",
      "--language",
      "none",
      "--out",
      out,
      "--json",
    ]);
    expect(JSON.parse(first.stdout).fits[0]).toEqual(fitOf("threshold"));
    const model = join(out, "model.safetensors");
    const before = readFileSync(model);
    expect(cli(["expand", outside, "--model", model, "--out", out, "--force"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("which this command reads"),
    });
    expect(readFileSync(model)).toEqual(before);
    expect(cli(["expand", outside]).stderr).toContain("either --base");
    expect(cli(["expand", outside, "--model", model, "--admit", "some"]).stderr).toContain(
      "--admit takes none, all",
    );
  });
});

describe("word vectors", async () => {
  const options = { language: "none", dimensions: 20, passes: 10 };
  const trained = await vectors(BASE, options);
  const { words, values } = trained.vectors;
  const rowOf = (row) => values.slice(20 * row, 20 * (row + 1));
  const lines = words.map((word, row) => `${word} ${rowOf(row).join(" ")} \n`);
  const binary = Buffer.concat([
    Buffer.from(`${words.length} 20\n`),
    ...words.flatMap((word, row) => [
      Buffer.from(`${word} `),
      Buffer.from(rowOf(row).buffer),
      Buffer.from("\n"),
    ]),
  ]);
  const coherence = async (given) =>
    (await lda(BASE, { k: K, language: "none", passes: 20, vectors: given })).fits[0];

  test("have the words of a topic as neighbours, and repeat for a seed", async () => {
    for (const { word, nearest } of trained.neighbours)
      expect(nearest.map((other) => other.word[1])).toEqual(range(10).map(() => word[1]));
    expect((await vectors(BASE, { ...options, threads: 1 })).vectors).toEqual(trained.vectors);
    expect((await vectors(BASE, { ...options, seed: 2 })).vectors.values).not.toEqual(values);
  });

  test("give TC-W2V by its definition, from every format", async () => {
    const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));
    const units = words.map((_, row) => unit([...rowOf(row)]));
    const centre = range(20).map(
      (d) => units.reduce((sum, vector) => sum + vector[d], 0) / units.length,
    );
    const centred = new Map(
      words.map((word, row) => [word, unit(units[row].map((value, d) => value - centre[d]))]),
    );
    const { topWords, tcW2v } = await coherence(trained.vectors);
    const cosines = topWords.flatMap((top) =>
      top.flatMap((a, i) =>
        top
          .slice(0, i)
          .map((b) => centred.get(a).reduce((sum, value, d) => sum + value * centred.get(b)[d], 0)),
      ),
    );
    expect(tcW2v).toBeCloseTo(mean(cosines), 5);
    const text = `${words.length + 1} 20\nunwanted ${range(20).join(" ")}\n${lines.join("")}`;
    for (const file of [
      text,
      text.replaceAll("\n", "\r\n"),
      text.replaceAll("\n", "\r"),
      lines.join("").toUpperCase(),
      binary,
      gzipSync(binary),
    ])
      expect((await coherence(file)).tcW2v).toBe(tcW2v);
  });

  test("a cut-off, foreign or damaged file gets a message", async () => {
    await expect(coherence(binary.subarray(0, 5000))).rejects.toThrow("cut off");
    await expect(coherence(`2 20\n${lines[0]}${lines[1].slice(0, 50)}`)).rejects.toThrow(
      "--vectors, line 3",
    );
    await expect(coherence("a,b\n1,2\n")).rejects.toThrow("not word vectors");
    await expect(coherence("chat 1 2\nchien 2 1\n")).rejects.toThrow("same language");
    const survives = async (file, position, byte) => {
      const copy = Buffer.from(file);
      copy[position] = byte;
      const found = await coherence(copy).catch((error) =>
        error instanceof InputError ? { tcW2v: 0 } : Promise.reject(error),
      );
      return Number.isFinite(found.tcW2v);
    };
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(binary, lines.join("")), fc.nat(400), fc.nat(255), survives),
      { seed: 1, numRuns: 40 },
    );
  });
});
