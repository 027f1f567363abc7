// Checkpoints on the command line, where they last until the result has been written.
import type { Command } from "commander";
import { LEAST_SECONDS } from "../checkpoint/checkpoint.js";
import { CheckpointFiles } from "../checkpoint/files.js";
import type { EngineOptions } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import { number } from "./options.js";
import { say } from "./progress.js";

export type CheckpointOptions = Pick<EngineOptions, "checkpoint" | "resume" | "checkpointEvery">;

export function addCheckpointOptions(command: Command): Command {
  return command
    .optionsGroup("Checkpoints:")
    .option("--resume", "go on from the checkpoint of a run that was stopped")
    .option("--checkpoint <folder>", "where a long fit saves its progress (default: in --out)")
    .option(
      "--checkpoint-every <seconds>",
      `(default: ${LEAST_SECONDS}, or more if saving would take over 5% of the time)`,
      number,
    )
    .hook("preAction", (self) => {
      const { out, checkpoint = out, resume } = self.opts();
      if (resume && checkpoint === undefined)
        throw new InputError("--resume needs the --out or --checkpoint of the run. Add it.");
      self.setOptionValue("checkpoint", checkpoint);
    });
}

/** Does nothing for a command without a place for checkpoints. */
export class Checkpoints {
  readonly #files: CheckpointFiles | undefined;

  /** Refuses, before any data are read, to overwrite a checkpoint unasked. */
  constructor(
    private readonly options: CheckpointOptions,
    force: boolean | undefined,
  ) {
    if (options.checkpoint !== undefined) this.#files = new CheckpointFiles(options.checkpoint);
    if (this.#files?.exists() && !options.resume && !force) this.#files.refuseUnasked();
  }

  async during<T>(analyse: (options: EngineOptions) => Promise<T>): Promise<T> {
    const files = this.#files;
    if (files && !this.options.resume) await files.remove();
    try {
      return await analyse({ ...this.options, ...(files && { keepCheckpoint: true, onLog: say }) });
    } catch (error) {
      if (!(error instanceof InputError)) this.sayHowToGoOn();
      throw error;
    }
  }

  sayHowToGoOn(): void {
    if (!this.#files?.exists()) return;
    say(
      `The progress is saved in "${this.#files.folder}". To go on, add --resume to this command.`,
    );
  }

  async clear(): Promise<void> {
    await this.#files?.remove();
  }
}
