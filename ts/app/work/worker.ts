// Does one task at a time for the page. A fit starts helpers of its own.

import type { Progress } from "../../engine/engine.js";
import { InputError } from "../../engine/errors.js";
import { MOST_HELPERS } from "../../engine/platform/app.js";
import type { Reply } from "./perform.js";
import { TASKS, type TaskName } from "./tasks.js";

const PROGRESS_MILLISECONDS = 100;

const reply = (message: Reply): void => self.postMessage(message);
let reportedAt = 0;

function onProgress(progress: Progress): void {
  if (!progress.fit && performance.now() - reportedAt < PROGRESS_MILLISECONDS) return;
  reportedAt = performance.now();
  reply({ progress });
}

self.onmessage = async ({
  data,
}: MessageEvent<{ name: TaskName; input: never }>): Promise<void> => {
  const threads = Math.min(navigator.hardwareConcurrency, MOST_HELPERS);
  try {
    reply({ output: await TASKS[data.name](data.input, { threads, onProgress }) });
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    reply({ message, isBadInput: error instanceof InputError });
  }
};
