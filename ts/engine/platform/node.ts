import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { pipeline } from "node:stream";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { createGunzip } from "node:zlib";
import type { Helper } from "../helper.js";
import type { Call } from "../modules.js";
import { asHelper } from "./asking.js";

export { disk } from "./node-disk.js";

export function loadAddon(): Call {
  const addon = `./latentkit.${process.platform}-${process.arch}.node`;
  return createRequire(import.meta.url)(addon).call;
}

/** A file that the build puts beside the bundles. */
export function readAsset(name: string): Promise<Uint8Array<ArrayBuffer>> {
  return readFile(new URL(name, import.meta.url));
}

export const processors: () => number = availableParallelism;

export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

/** A large buffer prompts a collection, and takes no memory as long as it is not written to. */
export function promptCollection(): void {
  new ArrayBuffer(1 << 28);
}

export function gunzip(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  // A fault destroys the stream, and so reaches whoever reads it.
  return pipeline(chunks, createGunzip({ chunkSize: 1 << 19 }), () => {});
}

export const MOST_HELPERS: number = 64;

/** Runs a script beside the bundles on a thread of its own. */
export function startHelper<Question, Answer>(
  script: string,
  data: unknown,
): Helper<Question, Answer> {
  // The options that Node was started with, such as --input-type, may not suit a script.
  const worker = new Worker(new URL(script, import.meta.url), { workerData: data, execArgv: [] });
  return asHelper(worker, (onAnswer, onFault) =>
    worker.on("message", onAnswer).on("error", onFault),
  );
}

/** What a helper's script calls. `begin` gets the helper's data, and returns how it answers. */
export function serveAsHelper<Data, Question, Answer>(
  begin: (data: Data) => Promise<(question: Question) => Answer | Promise<Answer>>,
): void {
  const ready = begin(workerData);
  parentPort?.on("message", async (question: Question) => {
    parentPort?.postMessage(await (await ready)(question));
  });
}
