import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { pipeline } from "node:stream";
import { Worker } from "node:worker_threads";
import { createGunzip } from "node:zlib";
import type { Call } from "../modules.js";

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

export function gunzip(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  // A fault destroys the stream, and so reaches whoever reads it.
  return pipeline(chunks, createGunzip({ chunkSize: 1 << 19 }), () => {});
}

/** Runs a script beside the bundles on a thread of its own. It answers in the order it is asked. */
export function startHelper<Question, Answer>(
  script: string,
  workerData: unknown,
): { ask(question: Question): Promise<Answer>; stop(): void } {
  // The options that Node was started with, such as --input-type, may not suit a script.
  const worker = new Worker(new URL(script, import.meta.url), { workerData, execArgv: [] });
  const waiting: ((answer: Answer) => void)[] = [];
  const failed = new Promise<never>((_, reject) => worker.on("error", reject));
  worker.on("message", (answer: Answer) => waiting.shift()?.(answer));
  return {
    ask(question) {
      worker.postMessage(question);
      return Promise.race([failed, new Promise<Answer>((resolve) => waiting.push(resolve))]);
    },
    stop: () => void worker.terminate(),
  };
}
