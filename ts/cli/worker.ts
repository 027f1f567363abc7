// The command that joins a cluster, and the options of the commands that fit.
import type { Command } from "commander";
import { worker } from "../cluster/load.js";
import { DEFAULT_WAIT_SECONDS, PASSWORD_VARIABLE, type WorkerOptions } from "../cluster/options.js";
import { addCheckpointOptions } from "./checkpoints.js";
import { addEngineOptions, number } from "./options.js";
import { say } from "./progress.js";
import { clearingUpOnSignal } from "./run.js";

const FITTING = ["lca", "lta", "jlca", "lcpa", "lda", "expand", "sample-size", "vectors"];
const ADDRESS = `redis://host:6379, or rediss:// for TLS; a password can be in ${PASSWORD_VARIABLE}`;

export function addWorker(program: Command): void {
  const command = program
    .command("worker")
    .description("join a cluster, and do the fits that other commands send there")
    .requiredOption("--cluster <url>", `its Valkey or Redis server: ${ADDRESS}`)
    .option("--shared-folder <folder>", "where this machine sees the runs' shared folder")
    .option(
      "--cache-mb <n>",
      "data to keep for later shares (default: a quarter of the memory)",
      number,
    );
  addEngineOptions(command).action((options: WorkerOptions) =>
    clearingUpOnSignal((signal) => worker({ ...options, signal, onLog: say })),
  );
}

export function addFittingOptions(program: Command): void {
  for (const command of program.commands.filter((one) => FITTING.includes(one.name()))) {
    addCheckpointOptions(command)
      .optionsGroup("On a cluster:")
      .option("--cluster <url>", `send the fits to this server's workers: ${ADDRESS}`)
      .option("--shared-folder <folder>", "send the data through a folder that the workers see too")
      .option(
        "--cluster-wait <seconds>",
        `how long to wait for a worker, or for the server (default: ${DEFAULT_WAIT_SECONDS})`,
        number,
      )
      .option(
        "--cluster-split <when>",
        "auto, always or never: share the E-steps of one fit (default: auto)",
      );
  }
}
