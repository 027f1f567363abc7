// npm run bench [-- PART...] [--peers]. Prints Markdown, and fails if a peer finds a better solution.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { benchApp } from "./app.js";
import { benchClasses } from "./classes.js";
import { benchRounds, benchWorkers } from "./cluster.js";
import { studyCoverage, studyLevels } from "./coverage.js";
import { benchEndlessWords, benchExpansionSpeed, benchRules } from "./expansion.js";
import { benchInference } from "./inference.js";
import { installPeers } from "./peers.js";
import { benchReading } from "./reading.js";
import { benchShapes } from "./shapes.js";
import { benchStreaming } from "./streaming.js";
import { benchEnglish, benchKorean } from "./text.js";
import { studyThreeStep } from "./three-step.js";
import { benchTopicScaling } from "./topic-scaling.js";
import { benchTopicRace } from "./topics.js";

const PARTS = {
  reading: [benchReading],
  english: [benchEnglish],
  korean: [benchKorean],
  expansion: [benchEndlessWords, benchExpansionSpeed],
  classes: [benchClasses],
  inference: [benchInference],
  topics: [benchTopicRace, benchTopicScaling],
  shapes: [benchShapes],
  streaming: [benchStreaming],
  workers: [benchWorkers],
  rounds: [benchRounds],
  app: [benchApp],
};

/** These measure quality and not speed, and run only by name. */
const STUDIES = {
  rules: [benchRules],
  coverage: [studyCoverage],
  levels: [studyLevels],
  "three-step": [studyThreeStep],
};

const all = new Map(Object.entries({ ...PARTS, ...STUDIES }));
const { values, positionals } = parseArgs({
  options: { peers: { type: "boolean", default: false } },
  allowPositionals: true,
});
const names = positionals.length > 0 ? positionals : Object.keys(PARTS);
const unknown = names.find((name) => !all.has(name));
if (unknown)
  throw new Error(`There is no part "${unknown}". Choose from ${[...all.keys()].join(", ")}.`);
const hasPeers = values.peers;
if (hasPeers) installPeers();

if (names.length > 1) {
  // Each in a process of its own, so that its memory is not counted for the next.
  for (const name of names) {
    const args = [...process.execArgv, process.argv[1], name, ...(hasPeers ? ["--peers"] : [])];
    if (spawnSync(process.execPath, args, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
  }
} else {
  const scratch = mkdtempSync(join(tmpdir(), "latentkit-bench-"));
  const machine = `${cpus()[0].model}, ${availableParallelism()} processors, Node ${process.version}`;
  console.log(`\n## ${names[0]}\n\n${machine}.${hasPeers ? "" : " --peers adds other programs."}`);
  try {
    for (const part of all.get(names[0]) ?? []) await part({ hasPeers, scratch });
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
