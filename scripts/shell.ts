import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT: string = fileURLToPath(new URL("..", import.meta.url));

/** Tools that are slow to install live outside the checkout, so that every clone shares them. */
export const CACHE: string = join(
  process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"),
  "latentkit",
);

export class TaskFailed extends Error {}

interface RunOptions {
  env?: NodeJS.ProcessEnv;
  /** Build steps print to standard error, which keeps `npm start -- --json` clean. */
  toStdout?: boolean;
}

export function run(program: string, args: string[], options: RunOptions = {}): void {
  const { status } = spawnSync(program, args, {
    cwd: ROOT,
    env: { ...process.env, ...options.env },
    stdio: ["ignore", options.toStdout ? 1 : 2, 2],
  });
  if (status !== 0) throw new TaskFailed(`This step failed: ${program} ${args.join(" ")}`);
}

/** Runs a program that an npm package brings. */
export function runBin(pack: string, bin: string, args: string[], options?: RunOptions): void {
  const folder = join(ROOT, "node_modules", pack);
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  run(process.execPath, [join(folder, manifest.bin[bin] ?? manifest.bin), ...args], options);
}

/** What a program prints, or `undefined` if it is absent or fails. */
export function ask(program: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync(program, args, {
    cwd: ROOT,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  return status === 0 ? stdout.trim() : undefined;
}
