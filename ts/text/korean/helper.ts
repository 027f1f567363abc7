// A thread that analyses Korean forms, in Node.
import { parentPort, workerData } from "node:worker_threads";
import { loadAnalyser } from "./morphemes.js";
import { FormReader } from "./words.js";

const reader = new FormReader(await loadAnalyser(), workerData);
parentPort?.on("message", (forms: string[]) => {
  parentPort?.postMessage(forms.map((form) => reader.read(form)));
});
