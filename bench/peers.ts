import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ask, CACHE, ROOT, run } from "../scripts/shell.js";
import type { Job, Timing } from "./job.js";

const FOLDER = join(CACHE, "peers");
const ONE_THREAD = {
  OMP_NUM_THREADS: "1",
  OPENBLAS_NUM_THREADS: "1",
  POLARS_MAX_THREADS: "1",
  RAYON_NUM_THREADS: "1",
};

const PYTHON_PEERS = [
  "stepmix",
  "polca",
  "pandas",
  "tomotopy",
  "topica",
  "gensim",
  "scikit-learn",
  "nltk",
  "kiwipiepy",
  "river",
];
const MALLET = join(CACHE, "mallet");

const PEERS = {
  poLCA: ["Rscript", "classes.R"],
  flexmix: ["Rscript", "classes.R"],
  polca: ["python", "classes.py"],
  stepmix: ["python", "classes.py"],
};

export type Peer = keyof typeof PEERS;

export function installPeers(): void {
  const stamp = join(FOLDER, "complete");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === PYTHON_PEERS.join()) return;
  if (["micromamba", "mvn"].some((tool) => ask(tool, "--version") === undefined))
    throw new Error("The peers need micromamba, and Maven for MALLET.");
  const packages = ["r-base", "r-polca", "r-flexmix", "r-jsonlite", "python=3.12", "pip"];
  if (!existsSync(stamp))
    run("micromamba", ["create", "-y", "-q", "-p", FOLDER, "-c", "conda-forge", ...packages]);
  run(join(FOLDER, "bin", "python"), ["-m", "pip", "install", "-q", ...PYTHON_PEERS]);
  const copy = ["dependency:copy-dependencies", `-DoutputDirectory=${MALLET}`];
  run("mvn", ["-q", "-f", "bench/peers/pom.xml", ...copy]);
  writeFileSync(stamp, PYTHON_PEERS.join());
}

/** Runs one of the scripts in bench/peers on one thread, and reads the JSON on its last line. */
export function runScript<T>(program: string, script: string, args: string[]): T {
  // Some machines pin OpenBLAS to an old kernel, which would slow the peers.
  const { OPENBLAS_CORETYPE: _core, OPENBLAS_L2_SIZE: _size, ...env } = process.env;
  const output = execFileSync(
    join(FOLDER, "bin", program),
    [join(ROOT, "bench", "peers", script), ...args],
    {
      encoding: "utf8",
      maxBuffer: 1 << 28,
      env: { ...env, ...ONE_THREAD, PYTHONWARNINGS: "ignore", MALLET_CLASSPATH: join(MALLET, "*") },
    },
  );
  return JSON.parse(output.trim().split("\n").at(-1) ?? "");
}

export function timePeer(peer: Peer, job: Job): Timing {
  const [program, script] = PEERS[peer];
  const { version, ...timing } = runScript<Omit<Timing, "program"> & { version: string }>(
    program,
    script,
    [peer, JSON.stringify(job)],
  );
  return { program: `${peer} ${version}`, ...timing };
}
