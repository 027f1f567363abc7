import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ask, CACHE, ROOT, run } from "../scripts/shell.js";
import type { Job, Timing } from "./job.js";

const FOLDER = join(CACHE, "class-peers");
const ONE_THREAD = { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", POLARS_MAX_THREADS: "1" };

const PEERS = {
  poLCA: ["Rscript", "classes.R"],
  flexmix: ["Rscript", "classes.R"],
  polca: ["python", "classes.py"],
  stepmix: ["python", "classes.py"],
};

export type Peer = keyof typeof PEERS;

/** Returns whether the peers are there. They need micromamba. */
export function installPeers(): boolean {
  const stamp = join(FOLDER, "complete");
  if (existsSync(stamp)) return true;
  if (ask("micromamba", "--version") === undefined) return false;
  const packages = ["r-base", "r-polca", "r-flexmix", "r-jsonlite", "python=3.12", "pip"];
  run("micromamba", ["create", "-y", "-q", "-p", FOLDER, "-c", "conda-forge", ...packages]);
  run(join(FOLDER, "bin", "python"), ["-m", "pip", "install", "-q", "stepmix", "polca", "pandas"]);
  writeFileSync(stamp, "");
  return true;
}

export function timePeer(peer: Peer, job: Job): Timing {
  const [program, script] = PEERS[peer];
  // Some machines pin OpenBLAS to an old kernel, which would slow the peers.
  const { OPENBLAS_CORETYPE: _core, OPENBLAS_L2_SIZE: _size, ...env } = process.env;
  const output = execFileSync(
    join(FOLDER, "bin", program),
    [join(ROOT, "bench", "peers", script), peer, JSON.stringify(job)],
    { encoding: "utf8", env: { ...env, ...ONE_THREAD, PYTHONWARNINGS: "ignore" } },
  );
  const { seconds, logLik, version } = JSON.parse(output.trim().split("\n").at(-1) ?? "");
  return { program: `${peer} ${version}`, seconds, logLik };
}
