import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  createReadStream,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { drawDocuments } from "../bench/generated-corpus.js";
import { matchedCosines } from "../bench/matching.js";
import {
  collocations,
  dtm,
  expand,
  inspect,
  lca,
  lda,
  predict,
  readTable,
  writeResult,
} from "../dist/node.js";
import { csvChunks } from "../ts/io/csv.js";
import { distributions, planted, toLdac } from "./support/corpus.js";
import { CLI, cli, columnsOf, FORMATS, range, scratchFolder } from "./support/setup.js";

const folder = scratchFolder();
const save = (name, content) => {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
};
const asLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const asCsv = (rows) => [...csvChunks(Object.keys(rows[0]), rows.map(Object.values))].join("");
const hashOf = (content) => createHash("sha256").update(content).digest("hex");

// A part is 2 MB of input. The filler makes three of them from few words.
const CORPUS = planted({ topics: 5, documents: 3000, length: 20 });
const ROWS = CORPUS.rows.map(({ text }, row) => ({
  id: row === 2900 ? "último" : `d${row}`,
  text:
    row % 97 === 5
      ? ["", "NA", "1 2 3"][row % 3]
      : row % 211 === 0
        ? CORPUS.rows[1].text.toUpperCase()
        : `${text}. ${row % 4 === 0 ? "new york times" : ""} ${row > 2000 ? "latecomer" : ""}`,
  day: `2024-${String(1 + (row % 12)).padStart(2, "0")}-15`,
  side: ["left", "right", ""][row % 3],
  answer: 1 + (CORPUS.rows[row].tokens[0] % 3),
  filler: "x".repeat(1500),
}));
const FILE = save("rows.jsonl", asLines(ROWS));
const [IN_MEMORY, ON_DISK] = await Promise.all(
  [false, true].map((stream) => readTable(FILE, { stream })),
);

async function written(result) {
  const out = mkdtempSync(join(folder, "result-"));
  await writeResult(result, out);
  return out;
}

/** All of a result, with its rows as they are written. The other files hold the time that it took. */
async function comparable(promised) {
  const result = await promised;
  const { timing: _, backend: __, documentTopics, matrix, prepared: ___, ...rest } = result;
  const out = (documentTopics ?? matrix) && (await written(result));
  const names = out ? readdirSync(out).filter((name) => /\.(csv|mtx|jsonl)$/.test(name)) : [];
  return { ...rest, files: names.map((name) => [name, hashOf(readFileSync(join(out, name)))]) };
}

describe("a streamed table has the cells of one in memory", () => {
  const texts = ROWS.slice(0, 40).map(({ text, filler }) => `${text} ${filler.repeat(80)}`);
  const mixed = ROWS.map((row, at) => ({
    ...row,
    answer: at < 2990 ? row.answer : "none",
    words: at % 1500 === 1 ? "plain, text" : at < 2990 ? ["a", "b"] : ["c,d", "e"],
    late: at < 2990 ? undefined : at / 7,
  }));
  const saveTexts = (name, contents) => {
    mkdirSync(join(folder, name));
    for (const [at, content] of contents.entries()) save(`${name}/${100 + at}.txt`, content);
    return join(folder, name);
  };
  const sources = {
    "JSON Lines whose later rows bring new fields and types": () =>
      save("mixed.jsonl", asLines(mixed)),
    "CSV, gzipped": () => save("rows.csv.gz", gzipSync(asCsv(ROWS))),
    "CSV in Windows-1252": () =>
      save("legacy.csv", Buffer.from(asCsv(ROWS).replace("d7,", "crème brûlée à côté,"), "latin1")),
    "CSV with only a header": () => save("empty.csv", "a,b\n"),
    "Parquet in row groups": () => join(FORMATS, "survey.parquet"),
    "several files with other columns": () => [
      FILE,
      save("more.csv", "text,extra\nmore words,1\n"),
    ],
    "a folder of texts, of which the first begin like tables": () =>
      saveTexts(
        "texts",
        texts.map((text, at) => (at < 30 ? `Agency\tnews\n${text}` : text)),
      ),
    "a folder of tables": () =>
      saveTexts(
        "tables",
        texts.map((text) => `a\tb\n1\t${text}\n`),
      ),
    "a folder in CP949, whose last part alone would not show that": () => {
      const [seoul, school] = ["bcadbfef", "c7d0b1b3bfa1bcad20bcf6bef7c0bb20b5e9befab4d9"].map(
        (hex) => Buffer.from(hex, "hex"),
      );
      const korean = (at) => (at < 20 ? school : at === 39 ? seoul : Buffer.of());
      return saveTexts(
        "korean",
        texts.map((text, at) => Buffer.concat([korean(at), Buffer.from(` ${text}`)])),
      );
    },
  };
  test.each(Object.keys(sources))("%s", async (name) => {
    const source = sources[name]();
    const [whole, streamed] = await Promise.all(
      [false, true].map((stream) => readTable(source, { stream })),
    );
    const described = (table) => ({
      cells: hashOf(JSON.stringify(columnsOf(table))),
      separators: table.columns.map(({ separator }) => separator),
      rest: [table.rows, table.lines, table.sources, table.warnings],
    });
    expect(described(streamed)).toEqual(described(whole));
    expect(streamed.columns[0].parts).toBeDefined();
  });

  test("by itself from 32 MB on, although gzip hides the size", async () => {
    const line = asLines([{ text: "word ".repeat(2000) }]);
    const partsOf = async (rows) => (await readTable(gzipSync(line.repeat(rows)))).columns[0].parts;
    expect(await partsOf(3000)).toBeUndefined();
    expect((await partsOf(3700)).length).toBeGreaterThan(2);
  });
});

describe("streaming changes no digit and no file", async () => {
  const { model } = await lda(ROWS.slice(0, 600), { k: 5, passes: 20, maxShare: 1 });
  const cleaning = { phrases: true, dropDuplicates: true, maxShare: 1 };
  const cases = {
    "batch lda": (data, more) =>
      lda(data, {
        k: 5,
        passes: 10,
        date: "day",
        group: "side",
        carry: "side",
        ...cleaning,
        ...more,
      }),
    "a scan by online lda": (data, more) =>
      lda(data, { k: [3, 5], method: "online", passes: 2, ...more }),
    predict: (data, more) => predict(model, data, { carry: "answer,text", ...more }),
    expand: (data, more) =>
      expand(data, { model, passes: 1, vectors: "2 2\nwax 1 0\nwbx 0 1\n", ...more }),
    dtm: (data, more) =>
      dtm(data, { ...cleaning, dictionary: ["york times"], carry: "side", ...more }),
    "adjacent words": (data, more) => collocations(data, more),
    "words in a window": (data, more) => collocations(data, { window: 3, top: 500, ...more }),
    "words in a document": (data, more) =>
      collocations(data, { within: "document", top: 500, ...more }),
    "a word's partners": (data, more) =>
      collocations(data, { word: "latecomer", window: 2, ...more }),
    keywords: (data, more) => collocations(data, { group: "side", ...more }),
    "lca with text": (data, more) =>
      lca(data, { items: "answer,side", text: "text", k: 2, starts: 2, se: false, ...more }),
  };
  test.each(Object.keys(cases))("%s", async (name) => {
    expect(ON_DISK.columns[0].parts).toHaveLength(3);
    const expected = await comparable(cases[name](IN_MEMORY, { threads: 1 }));
    expect(await comparable(cases[name](ON_DISK, { threads: 2 }))).toEqual(expected);
  });

  test.each(["wasm", "js"])("on the %s back end", async (backend) => {
    for (const run of [cases.predict, cases["adjacent words"]])
      expect(await comparable(run(ON_DISK, { backend }))).toEqual(
        await comparable(run(IN_MEMORY, {})),
      );
  });

  test("word counts", async () => {
    const counts = toLdac(CORPUS.rows).replaceAll("\n", `${" ".repeat(1500)}\n`);
    const fit = async (stream) => await comparable(lda(counts, { k: 5, passes: 5, stream }));
    expect(await fit(true)).toEqual(await fit(false));
  });

  test("Korean, whose forms are replaced in every part", async () => {
    const sentences = ["학교에서 수업을 들었다", "정부가 예산을 발표했다", "학생들이 학교에 갔다"];
    const rows = asLines(ROWS.map((row, at) => ({ ...row, text: `${sentences[at % 3]} ${at}` })));
    const count = async (stream) => await comparable(dtm(rows, { stream }));
    expect(await count(true)).toEqual(await count(false));
  });

  test("rows on disk can be read part by part, or whole", async () => {
    const [whole, streamed] = await Promise.all([IN_MEMORY, ON_DISK].map((table) => dtm(table)));
    const parts = [...streamed.matrix.parts()];
    expect(parts.flatMap(({ ids }) => ids)).toEqual(ROWS.map(({ id }) => id));
    expect(parts.map(({ firstRow, ids }) => ROWS[firstRow].id === ids[0])).toEqual([
      true,
      true,
      true,
    ]);
    expect({ ...streamed.matrix }).toEqual(whole.matrix);
    const [ofWhole, ofStreamed] = await Promise.all(
      [whole, streamed].map(({ prepared }) => predict(model, prepared)),
    );
    expect({ ...ofStreamed.documentTopics }).toEqual(ofWhole.documentTopics);
    const saved = readFileSync(join(await written(streamed), "prepared.jsonl"));
    const reopened = await predict(model, saved, { stream: true });
    expect(reopened.documentTopics.shares).toEqual(ofWhole.documentTopics.shares);
  });
});

test("a corpus sorted by subject gives as good a model as a shuffled one", async () => {
  const [topics, documents] = [8, 24_000];
  const weightsAt = (row) =>
    range(topics).map((topic) => Number(topic === Math.floor((topics * row) / documents)));
  const { rows, truth, words } = planted({ topics, documents, length: 120, weightsAt });
  const worst = async (order) => {
    const options = { k: topics, method: "online", passes: 1, maxShare: 1, stream: true };
    const { model } = await lda(
      order.map(({ text }) => ({ text })),
      options,
    );
    const shares = range(topics).map((topic) =>
      model.counts.reduce((sum, count, at) => sum + (at % topics === topic ? count : 0), 0),
    );
    return {
      match: Math.min(...matchedCosines(truth, distributions(model, words))),
      unevenness: Math.max(...shares) / Math.min(...shares),
    };
  };
  const [sorted, shuffled] = [
    await worst(rows),
    await worst(rows.map((_, row) => rows[(7919 * row) % documents])),
  ];
  expect(shuffled.match).toBeGreaterThan(0.95);
  expect(sorted.match).toBeGreaterThan(shuffled.match - 0.01);
  expect(sorted.unevenness).toBeLessThan(shuffled.unevenness + 0.15);
});

test("online topics of a corpus far larger than their start keep their rare words", async () => {
  const shape = { documents: 20_000, tokens: 50, words: 3000, topics: 20 };
  const drawn = [...drawDocuments(shape)];
  const counts = drawn.map((tokens) => `${tokens.length} ${tokens.join(":1 ")}:1\n`).join("");
  const { fits } = await lda(counts, { k: [2, 20], method: "online", passes: 2 });
  // Fifty plain batch passes, which lend no words, get 975.
  expect(fits[1].perplexity).toBeLessThan(0.95 * 975);
});

describe("the library takes rows as they come", () => {
  const some = ROWS.slice(0, 300).map(({ id, text }) => ({ id, text }));
  const wordsIn = async (data, options) => (await dtm(data, options)).vocabulary;
  const sources = {
    async *rows() {
      yield* some;
    },
    async *"one object that is used again"() {
      const row = {};
      for (const next of some) yield Object.assign(row, next);
    },
    async *"one buffer that is used again"() {
      const [bytes, buffer] = [Buffer.from(asLines(some)), Buffer.alloc(4096)];
      for (let at = 0; at < bytes.length; at += 4096)
        yield buffer.subarray(0, bytes.copy(buffer, 0, at));
    },
    async *texts() {
      for (const { text } of some) yield text;
    },
    async *pages() {
      yield* [some.slice(0, 100), [], some.slice(100)];
    },
    *"a plain generator"() {
      yield* some;
    },
    "a file's bytes": () => createReadStream(save("some.csv", asCsv(some))),
    "a file's text": () => createReadStream(save("some.csv", asCsv(some)), "utf8"),
  };
  test.each(Object.keys(sources))("%s", async (name) => {
    for (const stream of [false, true])
      expect(await wordsIn(sources[name](), { stream })).toEqual(await wordsIn(some));
  });

  test("a table can be read from them once, and keeps nested fields that are used again", async () => {
    function* rows(row = { doc: {} }) {
      for (row.doc.text of ["a", "b", "c"]) yield row;
    }
    expect(columnsOf(await readTable(rows()))).toEqual({ "doc.text": ["a", "b", "c"] });
  });

  test("a source's own fault is not taken for damaged gzip", async () => {
    async function* failing() {
      yield gzipSync(asLines(some)).subarray(0, 3000);
      throw new Error("The connection was reset.");
    }
    await expect(readTable(failing())).rejects.toThrow("connection was reset");
  });

  test("an abort closes an endless source", async () => {
    const stop = new AbortController();
    let isClosed = false;
    async function* endless() {
      try {
        for (;;) yield "some more words";
      } finally {
        isClosed = true;
      }
    }
    setTimeout(() => stop.abort(new Error("enough")), 20);
    await expect(lda(endless(), { signal: stop.signal })).rejects.toThrow("enough");
    expect(isClosed).toBe(true);
  });

  test("what is no row gets a message", async () => {
    async function* given(...items) {
      yield* items;
    }
    await expect(dtm(given("words", 7))).rejects.toThrow("Row 2 must be an object");
    await expect(dtm(given('{"text": "words"}'))).rejects.toThrow("JSON text");
    const twice = given({ text: "a", "text ": "b" });
    await expect(dtm(twice, { stream: true })).rejects.toThrow('Two columns are named "text"');
  });
});

test("inspect counts the gaps of a large text part by part", async () => {
  const text = "some words ".repeat(1000);
  const rows = range(7000).map((row) => `${row},${row % 10 === 0 ? "" : `${row} ${text}`}\n`);
  const { columns } = await inspect(`id,text\n${rows.join("")}`);
  expect(columns[1]).toMatchObject({ type: "text", missing: 700 });
});

test("a result's many parts load each part of a column once, and only if asked", async () => {
  const [table, loads] = [await readTable(FILE, { stream: true }), { id: 0, filler: 0 }];
  for (const { name, parts } of table.columns.filter(({ name }) => name in loads)) {
    for (const { bytes } of parts.map(({ values }) => values)) {
      const { subarray } = bytes;
      bytes.subarray = (...span) => {
        loads[name]++;
        return subarray(...span);
      };
    }
  }
  const options = { k: 150, method: "online", passes: 1, maxShare: 1, carry: "filler" };
  const { documentTopics } = await lda(table, options);
  const parts = [...documentTopics.parts()];
  expect([parts.length, loads]).toEqual([5, { id: 0, filler: 0 }]);
  expect(parts.flatMap(({ ids }) => ids)).toEqual(ROWS.map(({ id }) => id));
  expect(loads).toEqual({ id: 3, filler: 0 });
  const backwards = [...documentTopics.parts()].reverse().map(({ ids }) => ids);
  expect(backwards.reverse()).toEqual(parts.map(({ ids }) => ids));
});

describe("the cache", () => {
  test.runIf(existsSync("/proc/self/fd"))(
    "of many small results takes few open files",
    async () => {
      const [before, content, results] = [
        readdirSync("/proc/self/fd").length,
        asLines(ROWS.slice(0, 200)),
        [],
      ];
      while (results.length < 30) results.push(await dtm(content, { stream: true }));
      expect(readdirSync("/proc/self/fd").length).toBeLessThan(before + 3);
    },
  );

  test("leaves no file, even while it is in use and after a kill", async () => {
    const TMPDIR = join(folder, "temporary");
    mkdirSync(TMPDIR);
    const child = spawn(process.execPath, [CLI, "dtm", "-", "--stream"], {
      env: { ...process.env, TMPDIR },
    });
    // The pipe is small, so all but the end of this has been read when the write returns.
    await new Promise((done) => child.stdin.write(readFileSync(FILE, "utf8").repeat(2), done));
    expect(readdirSync(TMPDIR)).toEqual([]);
    child.kill("SIGKILL");
    await once(child, "exit");
    expect(readdirSync(TMPDIR)).toEqual([]);
  });

  test("that cannot be written gets a message with the remedy", () => {
    const env = { ...process.env, TMPDIR: join(folder, "absent") };
    const { status, stderr } = cli(["dtm", FILE, "--stream"], { env });
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/absent could not be written.*TMPDIR/),
    ]);
  });

  test.each(["native", "wasm"])("and so does the core's, on %s", async (backend) => {
    vi.stubEnv("TMPDIR", join(folder, "absent"));
    const failed = dtm(ON_DISK, { backend }).finally(() => vi.unstubAllEnvs());
    await expect(failed).rejects.toThrow(/absent could not be written.*TMPDIR/);
  });
});
