// One survey as each format's usual writer saves it: see fixtures/formats/make.py.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  dtm,
  InputError,
  inspect,
  lca,
  lda,
  loadModel,
  predict,
  readTable,
  renderReport,
} from "../dist/node.js";
import {
  CLI,
  cli,
  columnsOf,
  FORMATS,
  range,
  scratchFolder,
  WITHOUT_WASM,
} from "./support/setup.js";

const at = (name) => join(FORMATS, name);
const scratch = scratchFolder();
const saved = (name, content) => {
  mkdirSync(join(scratch, name, ".."), { recursive: true });
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
};

const ROLES = { items: "agree,mode", counts: "trips", continuous: "minutes", k: 2, starts: 3 };
const WITH_TEXT = { ...ROLES, text: "note", maxShare: 1 };
const TOPICS = { text: "note", date: "day", period: "month", group: "mode", k: 2, maxShare: 1 };

async function outcome(table) {
  const { fits, posterior } = await lca(table, WITH_TEXT);
  const { trends, groups } = await lda(table, TOPICS);
  const items = fits[0].items.map((item) => ({ ...item, label: undefined }));
  return { fit: { ...fits[0], items }, posterior, trends, groups };
}

const clean = await outcome(await readTable(at("survey.csv")));

describe("every form of a survey gives the result of its clean CSV", () => {
  test("which has its scale in order and its ids as text", () => {
    expect(clean.fit.items[0].levels).toEqual([
      "Strongly disagree",
      "Disagree",
      "Agree",
      "Strongly agree",
    ]);
    expect(clean.posterior.ids.slice(0, 2)).toEqual(["00000", "00001"]);
  });

  test.each([
    ...["survey.sav", "survey.zsav", "survey.dta", "long-strings.dta"],
    ...["survey.xlsx", "survey.xls", "survey.ods", "qualtrics.xlsx"],
    ...["survey.parquet", "gzip.parquet", "zstd.parquet"],
    ...["records.json", "split.json", "columns.json"],
  ])("%s", async (name) => {
    expect(await outcome(await readTable(at(name)))).toEqual(clean);
    // Without its name, and gzipped.
    expect(await outcome(gzipSync(readFileSync(at(name))))).toEqual(clean);
  });

  test("a sheet by name or position, below a title", async () => {
    for (const sheet of ["응답", "응답".normalize("NFD"), 2])
      expect(await outcome(await readTable(at("sheets.xlsx"), { sheet }))).toEqual(clean);
    expect((await readTable(at("sheets.xlsx"))).warnings[0]).toContain(
      '--sheet chooses another: "응답"',
    );
    await expect(readTable(at("sheets.xlsx"), { sheet: "x" })).rejects.toThrow(
      'The sheets are "Read me", "응답"',
    );
  });

  test("an old Stata file in CP949", async () => {
    expect((await lca(await readTable(at("cp949.dta")), ROLES)).fits[0].items[1].levels).toEqual([
      "버스",
      "자전거",
      "지하철",
    ]);
  });

  test("on standard input, and where there is no WebAssembly", () => {
    const args = ["lca", "-", "--items", "agree,mode", "--counts", "trips", "-k", "2", "--json"];
    const fitOf = ({ stdout }) => JSON.parse(stdout).fits[0].logLik;
    const expected = fitOf(cli(args, { input: readFileSync(at("survey.csv")) }));
    for (const name of ["survey.sav", "survey.dta", "survey.xlsx", "survey.parquet"]) {
      const input = readFileSync(at(name));
      expect(fitOf(spawnSync(process.execPath, [WITHOUT_WASM, CLI, ...args], { input }))).toBe(
        expected,
      );
    }
  });

  test("Mplus data, with spaces, tabs or commas", async () => {
    const codes = await readTable(at("codes.csv"));
    const { agree, mode, trips, minutes } = columnsOf(codes);
    const rows = range(60).map((i) => [agree[i] || "*", mode[i], trips[i], minutes[i]]);
    const expected = (await lca(codes, ROLES)).fits[0].logLik;
    const forms = [
      (row) => row.map((cell) => cell.padStart(9)).join(""),
      (row, at) => `${row.join(" ")}${at % 20 === 5 ? "\r\n   " : ""}`,
      (row) => row.join("\t"),
      (row) => row.join(", "),
    ];
    for (const form of forms) {
      const file = saved("mplus.dat", `${rows.map(form).join("\r\n")}\r\n`);
      const named = await readTable(file, { names: "agree mode trips minutes" });
      expect((await lca(named, ROLES)).fits[0].logLik).toBe(expected);
      const byNumber = { ...ROLES, items: "1-2", counts: "3", continuous: "#4" };
      expect((await lca(await readTable(file), byNumber)).fits[0].logLik).toBe(expected);
    }
    const table = await readTable("1 2 1 3\n2 2 1 1\n", { names: "id u1-u3" });
    expect(Object.keys(columnsOf(table))).toEqual(["id", "u1", "u2", "u3"]);
    await expect(readTable("1 2 1\n2 2 1\n", { names: "a b" })).rejects.toThrow(
      "2 names for 3 columns",
    );
  });

  test("a first line of different numbers is a question", async () => {
    const content = "2019,2020,2021\n1,2,1\n";
    await expect(readTable(content)).rejects.toThrow(/line 1.*--header.*--no-header/);
    expect((await readTable(content, { header: true })).rows).toBe(1);
    expect((await readTable(content, { header: false })).rows).toBe(2);
  });
});

describe("labels", () => {
  test("reach the report, with the declared missing codes", async () => {
    const html = await renderReport(await lca(await readTable(at("survey.sav")), ROLES));
    for (const text of ["The service is good", "Minutes on the way", "8 to 9", "Strongly agree"])
      expect(html).toContain(text);
    expect(html).not.toContain("Refused");
  });

  test("and codes both serve in --recode and --missing", async () => {
    const table = await readTable(at("survey.sav"));
    const levels = async (options) =>
      (await lca(table, { ...ROLES, ...options })).fits[0].items[0].levels;
    expect(await levels({ recode: "agree=1-2:no,3-4:yes" })).toEqual(["no", "yes"]);
    expect(await levels({ recode: "agree=Strongly agree:Agree", missing: "disagree" })).toEqual([
      "Strongly disagree",
      "Agree",
    ]);
  });

  test("a model of a labelled file takes codes or labels, and the other way round", async () => {
    const [sav, codes, words] = await Promise.all(
      ["survey.sav", "codes.csv", "survey.csv"].map((name) => readTable(at(name))),
    );
    for (const [fitted, others] of [
      [sav, [codes, words]],
      [codes, [sav]],
      [words, [sav]],
    ]) {
      const { model, posterior } = await lca(fitted, ROLES);
      for (const table of others)
        expect((await predict(model, table)).posterior.probabilities).toEqual(
          posterior.probabilities,
        );
    }
  });

  test("Korean scales keep their order", async () => {
    const scales = [
      ["전혀 그렇지 않다", "그렇지 않다", "보통이다", "그렇다", "매우 그렇다", "잘 모르겠다"],
      ["매우 불만족", "다소 불만족", "보통", "대체로 만족", "매우 만족"],
      ["아니오", "예"],
    ];
    for (const scale of scales) {
      const { columns } = await inspect({
        answer: range(30).map((i) => scale[(i * 7) % scale.length]),
      });
      expect(columns[0].levels.map(({ level }) => level)).toEqual(scale);
    }
  });
});

describe("several files", () => {
  test("merge by column name, each with its own decimal mark", async () => {
    const files = [
      saved("a.csv", "x,Answer\n1.250,yes\n2.5,no\n"),
      saved("b.csv", "answer;x;extra\nYES;1,5;u\nno;3,25;v\n"),
    ];
    const table = await readTable(files);
    expect(columnsOf(table)).toMatchObject({
      extra: ["", "", "u", "v"],
      file: ["a.csv", "a.csv", "b.csv", "b.csv"],
    });
    const { fits, warnings } = await lca(table, { items: "answer", continuous: "x", k: 1 });
    expect(fits[0].continuous[0].means[0]).toBeCloseTo((1.25 + 2.5 + 1.5 + 3.25) / 4, 12);
    expect(fits[0].items[0].levels).toHaveLength(2);
    expect(warnings[0]).toContain('a.csv lacks "extra"');
    await expect(lca(table, { counts: "extra", k: 1 })).rejects.toThrow(
      'b.csv, line 2, column "extra"',
    );
    await expect(readTable([files[0], files[0]])).rejects.toThrow("given twice");
    await expect(readTable([files[0], saved("c.csv", "p,q\n1,2\n")])).rejects.toThrow(
      "no column in common",
    );
  });

  test.each([false, true])(
    "of lists merge although one has a comma in a word (streamed: %s)",
    async (stream) => {
      const files = [
        saved("plain.jsonl", '{"text": ["oil", "price"]}\n'),
        saved("comma.jsonl", '{"text": ["1,000", "oil"]}\n'),
      ];
      const { vocabulary } = await dtm(await readTable(files, { stream }), { minCount: 1 });
      expect(Object.fromEntries(vocabulary.map(({ word, count }) => [word, count]))).toEqual({
        oil: 2,
        price: 1,
        "1,000": 1,
      });
    },
  );

  test("of different formats merge", async () => {
    const { fits } = await lca(await readTable(["survey.sav", "survey.parquet"].map(at)), {
      ...ROLES,
      k: 1,
    });
    const once = await lca(await readTable(at("survey.csv")), { ...ROLES, k: 1 });
    expect(fits[0].logLik).toBeCloseTo(2 * once.fits[0].logLik, 8);
    expect(fits[0].items[0].levels).toEqual(clean.fit.items[0].levels);
  });

  test("dates in both orders are refused", async () => {
    const rows = ["13/01/2024", "02/03/2024", "01/25/2024"].map((day) => ({
      day,
      text: "oil price",
    }));
    await expect(lda(rows, { date: "day", k: 1, maxShare: 1 })).rejects.toThrow(
      /row 3.*month first/,
    );
  });

  test("a folder of texts gives a row for each, in any encoding", async () => {
    const korean = [
      0xc7, 0xd1, 0xb1, 0xb9, 0xbe, 0xee, 0x20, 0xb9, 0xae, 0xbc, 0xad, 0xc0, 0xd4, 0xb4, 0xcf,
      0xb4, 0xd9,
    ];
    saved("texts/뉴스/10.txt", Buffer.from(korean));
    saved("texts/뉴스/9.txt", Buffer.from('\ufeffFirst line,\n"second" line', "utf16le"));
    saved("texts/blog/a.txt.gz", gzipSync("Zipped"));
    saved("texts/blog/.hidden.txt", "Not read");
    saved("texts/photo.png", "");
    saved("texts/result/.latentkit", "vocabulary.txt");
    saved("texts/result/vocabulary.txt", "Not read");
    const table = await readTable(join(scratch, "texts"));
    expect(columnsOf(table)).toEqual({
      id: ["blog/a.txt.gz", "뉴스/9.txt", "뉴스/10.txt"],
      folder: ["blog", "뉴스", "뉴스"],
      text: ["Zipped", 'First line,\n"second" line', "한국어 문서입니다"],
    });
    expect(table.warnings).toEqual([expect.stringContaining("photo.png")]);
  });

  test("one .txt of prose has a document on each line, and one of cells is a table", async () => {
    const lines = ['"Oil rose, he said', "Wheat fell", "Gold, silver, and tin held"];
    expect(columnsOf(await readTable(saved("lines.txt", lines.join("\n"))))).toEqual({
      text: lines,
    });
    const tables = [saved("t1.txt", "a\tb\n1\t2\n"), saved("t2.txt", "a\tb\n3\t4\n")];
    expect(columnsOf(await readTable(tables)).b).toEqual(["2", "4"]);
  });

  test("BigKinds exports need no option", async () => {
    const table = await readTable(["bigkinds-1.xlsx", "bigkinds-2.xlsx"].map(at));
    const { documents, documentTopics, trends, fits } = await lda(table, { k: 2, maxShare: 1 });
    expect(documents).toBe(38);
    expect(documentTopics.ids[0]).toBe("01100101.20240101093000000");
    expect(documentTopics.leftOut).toEqual([
      { row: 3, reason: "excluded by BigKinds" },
      { row: 22, reason: "repeated article" },
      { row: 23, reason: "repeated article" },
      { row: 32, reason: "excluded by BigKinds" },
    ]);
    expect(trends.column).toBe("일자");
    expect(fits[0].topWords.map((words) => words.slice(0, 4).sort()).sort()).toEqual([
      ["K리그", "야구", "투수", "홈런"],
      ["금리", "기준 금리", "물가", "한국은행"],
    ]);
    expect((await lda(table, { k: 2, maxShare: 1, keepExcluded: true })).documents).toBe(42);
  });
});

test("Matrix Market, either way round, equals LDA-C", async () => {
  const fit = async (name) =>
    (await lda(await readTable(at(name)), { k: 2, vocab: [..."abcdef"] })).model;
  const expected = await fit("counts.ldac");
  expect(await fit("documents-by-words.mtx")).toEqual(expected);
  expect(await fit("words-by-documents.mtx")).toEqual(expected);
  const banner = "%%MatrixMarket matrix coordinate real general\n";
  await expect(readTable(`${banner}2 2 1\n1 1 0.25\n`)).rejects.toThrow(
    "not weights such as TF-IDF",
  );
  await expect(readTable(`${banner}2 2 2\n1 1 1\n2 x 1\n`)).rejects.toThrow("line 4");
  await expect(readTable(`${banner}2 2 1\n1 1 1\n2 2 1\n`)).rejects.toThrow("More entries");
  await expect(readTable(`${banner}% nothing more\n`)).rejects.toThrow("cut off");
});

describe("carriage returns alone end the lines", () => {
  test.each(["counts.ldac", "documents-by-words.mtx"])("of %s", async (name) => {
    const text = readFileSync(at(name), "utf8");
    const { counts } = await readTable(text);
    expect(counts.ends.length).toBeGreaterThan(1);
    expect((await readTable(text.replaceAll("\n", "\r"))).counts).toEqual(counts);
  });

  test("of CSV, where an empty one is a row and an open quotation mark is found", async () => {
    expect(columnsOf(await readTable("a\rx\r\ry\r"))).toEqual({ a: ["x", "", "y"] });
    await expect(readTable('a,b\r1,"x\r2,y\r')).rejects.toThrow("line 2: A quotation mark");
    const wide = Buffer.from("\ufeffa,b\r1,\uac0d\r", "utf16le");
    expect(columnsOf(await readTable(wide))).toEqual({ a: ["1"], b: ["\uac0d"] });
  });

  test.each(["1 0:1", '{"a": 1}'])("and are counted, far into a file of %s", async (line) => {
    await expect(readTable(`${`${line}\r`.repeat(100_000)}?\r`)).rejects.toThrow("line 100001:");
  });
});

test("JSON may be nested, wrapped, or have long ids", async () => {
  const rows =
    '[{"id": 12345678901234567891, "user": {"age": 30}, "x": NaN}, {"id": 2, "user": {"age": 41}, "x": 1}]';
  const expected = { id: ["12345678901234567891", "2"], "user.age": ["30", "41"], x: ["", "1"] };
  expect(columnsOf(await readTable(`${rows}\n`))).toEqual(expected);
  expect(columnsOf(await readTable(`{"total": 2, "items": ${rows}}\n`))).toEqual(expected);
  expect(columnsOf(await readTable('["one text", "another"]\n'))).toEqual({
    text: ["one text", "another"],
  });
  await expect(readTable('[{"a": 1},\n{"a": 2,,}]\n')).rejects.toThrow("line 2");
});

test("a nested object may have a field called constructor, or no prototype", async () => {
  const car = { constructor: "Lotus" };
  const rows = [{ car }, { car: Object.assign(Object.create(null), car) }];
  expect(columnsOf(await readTable(rows.values()))).toEqual({
    "car.constructor": ["Lotus", "Lotus"],
  });
});

describe("a bad file gets a message", () => {
  const BINARY = [
    "survey.sav",
    "survey.zsav",
    "survey.dta",
    "cp949.dta",
    "survey.xlsx",
    "survey.xls",
    "survey.ods",
    "survey.parquet",
  ];

  test.each([...BINARY, "records.json", "documents-by-words.mtx"])(
    "when %s is cut off",
    async (name) => {
      const bytes = readFileSync(at(name));
      for (const share of [0.1, 0.5, 0.8, 0.93]) {
        const file = saved(name, bytes.subarray(0, Math.floor(share * bytes.length)));
        await expect(readTable(file), `${share}`).rejects.toThrow(
          new RegExp(`^${name}.*(cut off|damaged)`),
        );
      }
    },
  );

  test("when it is past a limit or of no known format", async () => {
    await expect(readTable(saved("export.xls", "<html><table><tr><td>1"))).rejects.toThrow(
      "web page",
    );
    await expect(readTable(saved("noted.jsonl", '// A note\n{"a": 1}\n'))).rejects.toThrow(
      "line 1: This line is not a whole JSON object",
    );
    await expect(readTable(gzipSync(Buffer.alloc(2e8, "\n").fill("a", 0, 1)))).rejects.toThrow(
      "100 MB of empty lines",
    );
    await expect(readTable(at("far-cell.xlsx"))).rejects.toThrow("limit of 1 GB");
    await expect(readTable(Buffer.from("\x89PNG\r\n\0\0\0", "latin1"))).rejects.toThrow(
      "no format that latentkit reads",
    );
  });

  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
  const damaged = (bytes, changes, within = bytes.length) => {
    const copy = Buffer.from(bytes);
    for (const [position, byte] of changes) copy[position % within] = byte;
    return copy;
  };
  const unlessInputError = (error) => {
    if (!(error instanceof InputError)) throw error;
  };

  // Not Parquet, whose library can take minutes over a damaged run length.
  test.each([...BINARY.slice(0, -1), "split.json"])(
    "or still opens, when bytes of %s change",
    async (name) => {
      const bytes = readFileSync(at(name));
      const opens = (changes) => inspect(damaged(bytes, changes)).then(() => {}, unlessInputError);
      await fc.assert(fc.asyncProperty(damage, opens), { seed: 1, numRuns: 30 });
    },
  );

  test.each(["lca", "lda"])(
    "or still opens, when bytes of a saved %s model change",
    async (kind) => {
      const bytes = readFileSync(join(FORMATS, "..", "models", `${kind}.safetensors`));
      const opens = (changes, inHeader) =>
        loadModel(damaged(bytes, changes, inHeader ? 8 + bytes.readUInt32LE() : undefined)).then(
          (model) => (model.parameters ?? model.counts).every(Number.isFinite),
          unlessInputError,
        );
      await fc.assert(fc.asyncProperty(damage, fc.boolean(), opens), { seed: 1, numRuns: 300 });
    },
  );
});
