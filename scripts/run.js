// The way in for every npm script. It is plain JavaScript because it installs tsx.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** @param {string} path @returns {number} */
const changedAt = (path) =>
  statSync(new URL(`../${path}`, import.meta.url), { throwIfNoEntry: false })?.mtimeMs ?? 0;

// During `prepare`, npm has just installed the packages itself.
const isInstalled =
  changedAt("node_modules/tsx") > 0 &&
  (process.env.npm_lifecycle_event === "prepare" ||
    changedAt("node_modules/.package-lock.json") + 5000 >= changedAt("package-lock.json"));

if (!isInstalled) {
  const { status } = spawnSync("npm ci --ignore-scripts --include=dev --no-dry-run --no-global", {
    cwd: fileURLToPath(new URL("..", import.meta.url)),
    shell: true,
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) process.exit(1);
}

const { tsImport } = await import("tsx/esm/api");
await tsImport("./tasks.ts", import.meta.url);
