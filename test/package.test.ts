import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import * as vite from "vite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CHROMIUM, choose, hostFolder, runAnalysis } from "../bench/chromium.js";
import { lca, readTable } from "../dist/node.js";
import { ROOT } from "../scripts/shell.js";
import { FORMATS, scratchFolder } from "./support/setup.js";

const scratch = scratchFolder();
const ARGS = [
  "lca",
  "node_modules/latentkit/examples/simulated-commuters.csv",
  "--items",
  "satisfaction:recommend",
  "--text",
  "comment",
  "-k",
  "3",
  "--json",
];

function install(name, source, env = {}) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{"type":"module"}');
  execFileSync("npm", ["install", source], {
    cwd: folder,
    env: { ...process.env, ...env },
    stdio: "pipe",
  });
  // An empty path, so that nothing but Node can be what makes it work.
  const node = (...args) =>
    spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8", env: { PATH: "" } });
  return {
    folder,
    node,
    latentkit: (...args) => node("node_modules/.bin/latentkit", ...ARGS, ...args),
  };
}

let packed;
beforeAll(() => {
  execFileSync("npm", ["pack", "--pack-destination", scratch], { cwd: ROOT, stdio: "pipe" });
  const tarball = readdirSync(scratch).find((name) => name.endsWith(".tgz"));
  packed = install("packed", join(scratch, tarball));
});

test("the packed package runs elsewhere, and uses WebAssembly where it has no addon", () => {
  const { folder, node, latentkit } = packed;
  const native = JSON.parse(latentkit("--out", "out").stdout);
  expect([native.backend, existsSync(join(folder, "out", "report.html"))]).toEqual([
    "native",
    true,
  ]);

  const program =
    'import { lca } from "latentkit";\nconst n: number = (await lca({ x: [1, 2, 2] }, { items: "x", k: 1 })).n;\nconsole.log(n);';
  writeFileSync(join(folder, "use.ts"), program);
  const compiled = node(
    join(ROOT, "node_modules/typescript/bin/tsc"),
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "use.ts",
  );
  expect([compiled.stdout, node("use.js").stdout]).toEqual(["", "3\n"]);

  rmSync(
    join(
      folder,
      "node_modules/latentkit/dist",
      `latentkit.${process.platform}-${process.arch}.node`,
    ),
  );
  expect(JSON.parse(latentkit().stdout)).toMatchObject({ backend: "wasm", fits: native.fits });
  expect(latentkit("--backend", "native")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("native back end cannot be loaded"),
  });
});

describe.skipIf(!CHROMIUM && !process.env.CI)("in other people's pages (needs Chromium)", () => {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM });
  });
  afterAll(() => browser?.close());

  const ROLES = { items: "agree,mode", continuous: "minutes", k: 2, starts: 3 };
  const SURVEY = join(FORMATS, "survey.sav");

  /** A page that needs each part that loads on demand: decoders, Korean and the report. */
  function writePage(name, specifier) {
    const script = `
      import { dtm, lca, renderReport } from "${specifier}";
      document.querySelector("input").onchange = async ({ target }) => {
        const result = await lca(target.files[0], ${JSON.stringify(ROLES)});
        const { vocabulary } = await dtm({ text: ["학교에서", "학교의"] }, { maxShare: 1 });
        const hasReport = (await renderReport(result)).includes("2 classes");
        const found = [result.backend, result.fits[0].logLik, vocabulary[0].word, hasReport];
        document.querySelector("output").textContent = JSON.stringify(found);
      };`;
    const html = `<!doctype html><meta charset="utf-8"><input type="file"><output></output><script type="module">${script}</script>`;
    writeFileSync(join(packed.folder, name), html);
  }

  async function expectToWork(url) {
    const page = await browser.newPage();
    const fault = page.waitForEvent("pageerror", { timeout: 0 }).then((error) => {
      throw error;
    });
    await page.goto(url);
    await page.setInputFiles("input", SURVEY);
    const shown = await Promise.race([fault, page.textContent("output:not(:empty)")]);
    const { logLik } = (await lca(await readTable(SURVEY), ROLES)).fits[0];
    expect(JSON.parse(shown)).toEqual(["wasm", logLik, "학교", true]);
  }

  async function expectToWorkFrom(folder, name) {
    const host = await hostFolder(join(packed.folder, folder));
    await expectToWork(host.url + name).finally(host.close);
  }

  test("a plain module script", async () => {
    writePage("plain.html", "./node_modules/latentkit/dist/browser.js");
    await expectToWorkFrom(".", "plain.html");
  });

  test("a Vite project with no configuration, in development and built", async () => {
    writePage("index.html", "latentkit");
    const project = { root: packed.folder, configFile: false, logLevel: "error" };
    const server = await vite.createServer({ ...project, server: { host: "127.0.0.1" } });
    await server.listen();
    await expectToWork(server.resolvedUrls.local[0]).finally(() => server.close());
    await vite.build({ ...project, base: "./" });
    await expectToWorkFrom("dist", "");
  });

  test("the app is in the package", async () => {
    const host = await hostFolder(join(packed.folder, "node_modules/latentkit/dist/app"));
    const page = await browser.newPage();
    await page.goto(host.url);
    await page.getByText("Town blogs").click();
    await page.getByText("400 rows").first().waitFor();
    await choose(page, "expand");
    await runAnalysis(page).finally(host.close);
    expect(await page.textContent("h1")).toMatch(/^6 topics, with \d+ new top words/);
  });
});

test.runIf(process.env.CI)(
  "it builds itself when installed from a git URL (slow, so only in CI)",
  { timeout: 900_000 },
  () => {
    // With the shared target folder, the Rust parts are reused if the commit has the same sources.
    const { latentkit } = install("git", `git+${pathToFileURL(ROOT)}`, {
      CARGO_TARGET_DIR: join(ROOT, "target"),
    });
    expect(JSON.parse(latentkit().stdout)).toMatchObject({ backend: "native", selected: 3 });
  },
);
