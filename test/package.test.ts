import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ROOT } from "../scripts/shell.js";
import { scratchFolder } from "./support/setup.js";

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

test("the packed package runs elsewhere, and uses WebAssembly where it has no addon", () => {
  execFileSync("npm", ["pack", "--pack-destination", scratch], { cwd: ROOT, stdio: "pipe" });
  const { folder, node, latentkit } = install(
    "packed",
    join(
      scratch,
      readdirSync(scratch).find((name) => name.endsWith(".tgz")),
    ),
  );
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

test.runIf(process.env.CI)(
  "it builds itself when installed from a git URL (slow, so only in CI)",
  { timeout: 900_000 },
  () => {
    // The shared target folder spares compiling the dependencies again.
    const { latentkit } = install("git", `git+${pathToFileURL(ROOT)}`, {
      CARGO_TARGET_DIR: join(ROOT, "target"),
    });
    expect(JSON.parse(latentkit().stdout)).toMatchObject({ backend: "native", selected: 3 });
  },
);
