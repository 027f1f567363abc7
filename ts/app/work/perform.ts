// The page's side of the workers.
import type { EngineOptions, Progress } from "../../engine/engine.js";
import { InputError } from "../../engine/errors.js";
import { startWorker } from "../../engine/platform/web-worker.js";
import type { TaskInput, TaskName, TaskOutput } from "./tasks.js";

export type Reply =
  { progress: Progress } | { output: unknown } | { message: string; isBadInput: boolean };

/** It has the core loaded and the data read, so it gets the next task. */
let idle: Worker | undefined;

/** An abort ends the worker, because a single step of a fit can take seconds. */
export function perform<Name extends TaskName>(
  name: Name,
  input: TaskInput<Name>,
  { signal, onProgress }: Pick<EngineOptions, "signal" | "onProgress"> = {},
): Promise<TaskOutput<Name>> {
  signal?.throwIfAborted();
  const worker = idle ?? startWorker(new URL("worker.js", import.meta.url));
  idle = undefined;
  return new Promise((resolve, reject) => {
    const release = (isSound: boolean): void => {
      signal?.removeEventListener("abort", abort);
      worker.onmessage = worker.onerror = null;
      if (isSound && !idle) idle = worker;
      else worker.terminate();
    };
    const abort = (): void => {
      release(false);
      reject(signal?.reason);
    };
    signal?.addEventListener("abort", abort);
    worker.onerror = (): void => {
      release(false);
      reject(new Error("worker.js could not be started."));
    };
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if ("progress" in data) {
        onProgress?.(data.progress);
        return;
      }
      release("output" in data || data.isBadInput);
      if ("output" in data) resolve(data.output as TaskOutput<Name>);
      else reject(new (data.isBadInput ? InputError : Error)(data.message));
    };
    worker.postMessage({ name, input });
  });
}
