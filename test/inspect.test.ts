import { execSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { dtm, inspect, lca, readTable, writeResult } from "../dist/node.js";
import { CLI, cli, columnsOf, FORMATS, range, scratchFolder } from "./support/setup.js";

const scratch = scratchFolder();

describe("inspect", () => {
  test("gives each column's type, levels and missing count", async () => {
    const { columns, sources } = await inspect(await readTable(join(FORMATS, "survey.sav")));
    expect(sources).toEqual([{ name: "survey.sav", format: "SPSS", encoding: "UTF-8", rows: 60 }]);
    expect(columns.slice(0, 6).map(({ type }) => type)).toEqual([
      "id",
      "categories",
      "categories",
      "count",
      "number",
      "date",
    ]);
    const codes = columnsOf(await readTable(join(FORMATS, "codes.csv"))).agree;
    expect(columns[1]).toMatchObject({
      missing: 5,
      label: "The service is good",
      declaredMissing: ["8 to 9"],
    });
    expect(columns[1].levels[1]).toEqual({
      level: "Disagree",
      code: "2",
      rows: codes.filter((code) => code === "2.0").length,
    });
  });

  test("suggests a command that runs, whatever the headers and the file's name hold", () => {
    const header = ['"Did you like it, $(touch hacked)?"', "it's; fine", "q3", "q4"];
    const rows = range(60).map((i) => [
      i % 9 ? 1 + (i % 3) : -9,
      1 + (i % 2),
      i % 7 ? 1 + (i % 4) : 99,
      i % 2 ? "a" : "b",
    ]);
    const name = "-my 'survey' $(touch hacked).csv";
    writeFileSync(join(scratch, name), `Title\n${[header, ...rows].join("\n")}`);
    const { stdout } = cli(["inspect", "--", name], { cwd: scratch });
    expect(stdout).toContain('CSV, UTF-8, delimiter ",", header on line 2, 60 rows');
    expect(stdout).toContain("May stand for no answer: 99.");
    const [command] = /(?<= {2}latentkit ).*/.exec(stdout);
    expect(command).toContain("--items '#1:q4' --missing=-9,99");
    execSync(`"${process.execPath}" "${CLI}" ${command}`, { cwd: scratch, stdio: "ignore" });
    const result = JSON.parse(readFileSync(join(scratch, "result", "result.json"), "utf8"));
    expect(result.missingAnswers.map(({ rows }) => rows)).toEqual([7, 0, 9, 0]);
    expect(existsSync(join(scratch, "hacked"))).toBe(false);
  });

  test("tells texts apart that begin alike", async () => {
    const notice = "This message is for its addressee alone. ".repeat(10);
    const rows = range(50).map((i) => ({
      mail: `${notice}About case ${i}`,
      kind: notice + (i % 2),
    }));
    const [mail, kind] = (await inspect(rows)).columns;
    expect(mail.type).toBe("text");
    expect(kind.levels.map(({ rows }) => rows)).toEqual([25, 25]);
  });

  test("suggests topics for documents", async () => {
    const rows = range(50).map((i) => ({
      when: `2024-03-${10 + (i % 9)}`,
      body: `Report ${i} of many words`,
    }));
    expect((await inspect(rows)).suggestion).toEqual({
      command: "lda",
      options: { text: "body", date: "when", k: "10" },
    });
  });
});

describe("the result folder", () => {
  const LEVELS = ["=1+1", "<b>&amp;</b>", "한글 _x0041_", "007x"];
  const columns = {
    id: range(40).map((i) => `00${i}`),
    first: range(40).map((i) => LEVELS[i % 4]),
    second: range(40).map((i) => i % 3),
    class: range(40).map((i) => (i === 0 ? "@SUM(A1)" : `반 ${i}`)),
  };

  test("has every table in one workbook, where text stays text", async () => {
    const out = join(scratch, "workbook");
    const result = await lca(columns, { items: "first,second", k: 1 });
    await writeResult(result, out);
    const book = join(out, "tables.xlsx");
    const { sheets } = (await readTable(book)).sources[0];
    const csvFiles = readFileSync(join(out, ".latentkit"), "utf8")
      .match(/.*(?=\.csv)/g)
      .filter(Boolean);
    expect(sheets.toSorted()).toEqual(csvFiles.filter((name) => name !== "posterior").sort());
    const items = columnsOf(await readTable(book, { sheet: "items" }));
    expect(items.Answer.slice(0, 4)).toEqual(result.fits[0].items[0].levels);
    expect(Number(items["Class 1"][0])).toBeCloseTo(0.25, 9);
  });

  test("marks CSV as UTF-8 for Excel where it is not ASCII, and carries columns along", async () => {
    const out = join(scratch, "carried");
    await writeResult(await lca(columns, { items: "first,second", k: 1, carry: "*" }), out);
    const read = (name) => readFileSync(join(out, name), "utf8");
    expect(read("posterior.csv").split("\n").slice(0, 2)).toEqual([
      "\ufeffid,class,class_1,left_out,first,second,input_class",
      "000,1,1,,'=1+1,0,'@SUM(A1)",
    ]);
    expect(read("items.csv")[0]).toBe("\ufeff");
    expect(read("fits.csv")).toMatch(/^Classes/);
  });

  test("marks it too where only the reason for leaving a row out is not ASCII", async () => {
    const rows = range(40).map((i) => ({ a: i % 2, b: i % 3, 나이: i === 0 ? null : 20 + i }));
    const out = join(scratch, "reason");
    await writeResult(await lca(rows, { items: "a,b", covariates: "나이", k: 2, starts: 1 }), out);
    expect(readFileSync(join(out, "posterior.csv"), "utf8")).toMatch(
      /^\ufeff.*\n1,+나이 is missing/,
    );
  });

  test("gives no two columns of dtm's files one name", async () => {
    const [out, rows] = [join(scratch, "names"), [{ text: "id card", tokens: "many" }]];
    await writeResult(await dtm(rows, { minCount: 1, language: "none", carry: "tokens" }), out);
    const read = async (name) => columnsOf(await readTable(join(out, name)));
    expect(await read("matrix.csv")).toEqual({ document_id: ["1"], id: ["1"], card: ["1"] });
    expect(await read("documents.csv")).toMatchObject({ tokens: ["2"], input_tokens: ["many"] });
  });

  test("carries any text so that it reads back the same", async () => {
    const text = fc.string({ unit: fc.constantFrom(...'aé한,;"\n\t 1=😀'), maxLength: 8 });
    const survives = async (notes) => {
      const data = { item: notes.map((_, i) => i % 2), note: notes };
      const out = join(scratch, "round-trip");
      await writeResult(await lca(data, { items: "item", k: 1, carry: "note" }), out, {
        force: true,
      });
      const { note } = columnsOf(await readTable(join(out, "posterior.csv")));
      expect(note).toEqual(notes.map((cell) => cell.trim().replace(/^=/, "'=")));
    };
    await fc.assert(fc.asyncProperty(fc.array(text, { minLength: 4, maxLength: 12 }), survives), {
      seed: 1,
      numRuns: 40,
    });
  });
});
