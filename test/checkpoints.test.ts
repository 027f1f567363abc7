import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Process, until } from "../bench/local-cluster.js";
import { expand, InputError, lca, lda, readTable, vectors } from "../dist/node.js";
import { decode } from "../ts/engine/bytes.js";
import { planted } from "./support/corpus.js";
import { CLI, cli, EXAMPLE, scratchFolder, withoutTiming } from "./support/setup.js";
import { survey } from "./support/survey.js";

const scratch = scratchFolder();
const newFolder = () => mkdtempSync(join(scratch, "run-"));
const inside = (folder, ...names) => join(folder, ".latentkit-checkpoint", ...names);
const contents = (folder) =>
  readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "latin1")]);

/**
 * Stops a fit in `stage` after so many slices, again and again. Slices start small, so it gets to
 * its end only if each run goes on from the middle of a job.
 */
async function inStints(analyse, data, options, { stage, slices, engines = [{}] }) {
  const checkpoint = newFolder();
  for (let stint = 0; stint < 200; stint++) {
    const stop = new AbortController();
    let left = slices;
    const result = await analyse(data, {
      ...{ ...options, ...engines[stint % engines.length] },
      ...{ checkpoint, resume: true, checkpointEvery: 1000, signal: stop.signal },
      onProgress: (progress) => stage.test(progress.stage) && --left === 0 && stop.abort("stop"),
    }).catch((reason) => expect(reason).toBe("stop") && undefined);
    if (result) return { result, stints: stint + 1, left: readdirSync(checkpoint) };
  }
  throw new Error("It makes no progress.");
}

const people = survey(4000);
const MIXED = {
  items: "a,b,d",
  counts: "visits",
  continuous: "income",
  k: 3,
  starts: 1,
  se: false,
};
const { rows: documents } = planted({ topics: 4, documents: 200 });
const { rows: others } = planted({ topics: 5, documents: 100, seed: 2 });
const TOPICS = { k: 4, maxShare: 1 };
/** A checkpoint passes between back ends, and between numbers of threads. */
const ENGINES = [{ threads: 1 }, { backend: "wasm" }, { threads: 3 }];

test.for([
  ["a start", lca, people, { ...MIXED, k: 9, text: "note" }, /starts/, 1],
  ["bootstrap draws", lca, people, { ...MIXED, k: 5, starts: 4, bootstrap: 1 }, /bootstrap/, 1],
  ["standard errors", lca, people, { ...MIXED, se: true }, /Standard errors/, 1],
  [
    "a three-step analysis",
    lca,
    people,
    { ...MIXED, se: true, outcomes: "calls" },
    /Three-step/,
    1,
  ],
  ["batch topics", lda, documents, { ...TOPICS, passes: 100 }, /rounds/, 3],
  ["online topics", lda, documents, { ...TOPICS, batchSize: 4, passes: 5 }, /rounds/, 3],
  [
    "an expansion",
    expand,
    others,
    { ...TOPICS, base: documents, batchSize: 2, passes: 3 },
    /Expanding/,
    3,
  ],
  ["word vectors", vectors, documents, { maxShare: 1, passes: 2, dimensions: 16 }, /vectors/, 3],
])("resuming from the middle of %s", async ([, analyse, data, options, stage, slices]) => {
  const how = { stage, slices, engines: ENGINES };
  const { result, stints, left } = await inStints(analyse, data, options, how);
  expect({ ...withoutTiming(result), backend: "native" }).toEqual(
    withoutTiming(await analyse(data, options)),
  );
  expect(stints).toBeGreaterThan(2);
  expect(left).toEqual([]);
});

const table = await readTable(EXAMPLE);
const STARTS = { items: "satisfaction:recommend", k: 6, starts: 300, se: false };

/** Returns how many starts had finished. */
async function leaveCheckpoint(checkpoint, more = {}) {
  const stop = new AbortController();
  const onProgress = ({ stage, done }) => stage.endsWith("starts") && done > 0 && stop.abort(done);
  const options = { ...STARTS, checkpoint, checkpointEvery: 1000, threads: 1, ...more };
  return lca(table, { ...options, onProgress, signal: stop.signal }).catch((done) => done);
}

test("WebAssembly's threads do only the starts that are left", async () => {
  const [checkpoint, counts, pool] = [newFolder(), [], { backend: "wasm", threads: 2 }];
  const done = await leaveCheckpoint(checkpoint, pool);
  const onProgress = ({ stage, done }) => stage.endsWith("starts") && counts.push(done);
  const { fits } = await lca(table, { ...STARTS, ...pool, checkpoint, resume: true, onProgress });
  expect(fits).toEqual((await lca(table, STARTS)).fits);
  expect(counts[0]).toBeGreaterThanOrEqual(done);
  expect(done).toBeGreaterThan(0);
});

test("a resumed run may stream", async () => {
  const [checkpoint, counts] = [newFolder(), []];
  const done = await leaveCheckpoint(checkpoint);
  const onProgress = ({ stage, done }) => stage.endsWith("starts") && counts.push(done);
  const resumed = { checkpoint, resume: true, stream: true, threads: 1, onProgress };
  const { fits } = await lca(await readTable(EXAMPLE, { stream: true }), { ...STARTS, ...resumed });
  expect(fits).toEqual((await lca(table, STARTS)).fits);
  expect(counts[0]).toBeGreaterThanOrEqual(done);
});

test("a checkpoint of other data, options or versions, or a damaged one, is refused and kept", async () => {
  const sound = newFolder();
  await leaveCheckpoint(sound);
  const index = JSON.parse(readFileSync(inside(sound, "index.json"), "utf8"));
  const flip = (bytes) => bytes.map((byte, at) => (at === bytes.length - 9 ? byte ^ 1 : byte));
  const fewer = new TextEncoder().encode(
    readFileSync(EXAMPLE, "utf8").trimEnd().split("\n").slice(0, -1).join("\n"),
  );
  for (const [message, { data = table, file, change, ...options }] of [
    [/did not finish\. Add --resume/, { resume: false }],
    [/made with -k 6\./, { k: 5 }],
    [/made without --seed 2\./, { seed: 2 }],
    [/made with --no-se\./, { se: true }],
    [/made from other data/, { data: await readTable(fewer) }],
    [/is of latentkit 0\.0\.9/, { change: () => JSON.stringify({ ...index, version: "0.0.9" }) }],
    [/is damaged/, { change: (bytes) => bytes.subarray(0, 40) }],
    [/is damaged/, { file: index.snapshots, change: flip }],
    [/is damaged/, { file: index.outcomes[0], change: flip }],
  ]) {
    const checkpoint = newFolder();
    cpSync(sound, checkpoint, { recursive: true });
    const path = inside(checkpoint, file ?? "index.json");
    if (change) writeFileSync(path, change(readFileSync(path)));
    const before = contents(inside(checkpoint));
    const all = { ...STARTS, checkpoint, resume: true, ...options };
    const error = await lca(data, all).catch((fault) => fault);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
    expect(contents(inside(checkpoint))).toEqual(before);
  }
  await expect(lca(table, { ...STARTS, resume: true })).rejects.toThrow("belongs to --checkpoint");
  await expect(lca(table, { ...STARTS, checkpoint: EXAMPLE })).rejects.toThrow("is not a folder");
});

test("a short fit writes nothing", async () => {
  const checkpoint = join(scratch, "never");
  await lca(table, { ...STARTS, starts: 2, checkpoint, keepCheckpoint: true });
  expect(existsSync(checkpoint)).toBe(false);
});

describe("on the command line", () => {
  const FIT = ["lca", EXAMPLE, "--items", STARTS.items, "--no-se", "--threads", "1", "--json"];
  const LONG = [...FIT, "-k", "6", "--starts", "600", "--checkpoint-every", "0.05"];
  const unbroken = lca(table, { ...STARTS, starts: 600 }).then(({ fits }) => JSON.stringify(fits));

  async function stopped(out, signal) {
    const command = new Process(process.execPath, [CLI, ...LONG, "--out", out]);
    const index = inside(out, "index.json");
    await until(() => existsSync(index) && JSON.parse(readFileSync(index)).outcomes.length > 1);
    expect(await command.kill(signal)).toBe(signal);
    return command;
  }

  test("after a kill, --resume gives the result of an unbroken run", async () => {
    const [out, copy] = [join(newFolder(), "out"), newFolder()];
    await stopped(out, "SIGKILL");
    cpSync(out, copy, { recursive: true });
    expect(cli([...LONG, "--out", out])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/Add --resume.*--force/),
    });
    const { stdout, stderr } = cli([...LONG, "--out", out, "--resume", "--force"]);
    expect(stderr).toMatch(/Going on from the checkpoint/);
    expect(JSON.stringify(JSON.parse(stdout).fits)).toBe(await unbroken);
    expect(readdirSync(out).filter((name) => name.startsWith("."))).toEqual([".latentkit"]);

    const counts = [];
    const onProgress = ({ stage, done }) => stage.endsWith("starts") && counts.push(done);
    const { outcomes, options } = JSON.parse(readFileSync(inside(copy, "index.json")));
    const typed = Object.entries(options).map(([key, json]) => [key, JSON.parse(json)]);
    const saved = outcomes
      .flatMap((name) => decode(readFileSync(inside(copy, name))))
      .flatMap(([, finished]) => decode(finished));
    await lca(table, { ...Object.fromEntries(typed), checkpoint: copy, resume: true, onProgress });
    expect(counts[0]).toBeGreaterThanOrEqual(saved.length);
  });

  test("Ctrl+C says how to go on, and --force starts again", async () => {
    const out = newFolder();
    expect((await stopped(out, "SIGINT")).stderr).toMatch(/progress is saved.*add --resume/);
    expect(cli([...FIT, "-k", "2", "--out", out, "--force"]).status).toBe(0);
    expect(existsSync(inside(out))).toBe(false);
  });

  test("--resume says when there is nothing to go on from", () => {
    expect(cli([...FIT, "-k", "2", "--resume", "--checkpoint", newFolder()])).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/no checkpoint.*from the beginning/),
    });
    expect(cli([...FIT, "--resume"]).stderr).toMatch(/needs the --out or --checkpoint/);
  });

  test.skipIf(process.platform === "win32")(
    "a disk without room costs neither the fit nor the checkpoint",
    async () => {
      const out = newFolder();
      await stopped(out, "SIGKILL");
      const before = readFileSync(inside(out, "index.json"), "utf8");
      const withoutRoom = (...args) =>
        spawnSync("sh", ["-c", 'ulimit -f 0; exec "$@"', "sh", process.execPath, CLI, ...args], {
          encoding: "utf8",
        });
      const { stderr } = withoutRoom(...LONG, "--resume", "--out", out);
      expect(stderr.match(/No checkpoint can be written/g)).toHaveLength(1);
      expect(stderr).toMatch(/add --resume.*no room for the result/s);
      expect(readFileSync(inside(out, "index.json"), "utf8")).toBe(before);
      const { stdout } = withoutRoom(...LONG, "--resume", "--checkpoint", out);
      expect(JSON.stringify(JSON.parse(stdout).fits)).toBe(await unbroken);
    },
  );
});
