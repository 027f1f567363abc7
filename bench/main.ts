// npm run bench [-- PART...] [--peers]. Prints Markdown, and fails if a peer finds a better solution.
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
const asked = (positionals.length > 0 ? positionals : Object.keys(PARTS)).flatMap((name) => {
  const parts = all.get(name);
  if (!parts)
    throw new Error(`There is no part "${name}". Choose from ${[...all.keys()].join(", ")}.`);
  return parts;
});
const hasPeers = values.peers;
if (hasPeers) installPeers();
const scratch = mkdtempSync(join(tmpdir(), "latentkit-bench-"));
try {
  console.log(`${cpus()[0].model}, ${availableParallelism()} processors, Node ${process.version}.`);
  if (!hasPeers) console.log("Add --peers to compare with other programs.");
  for (const part of asked) await part({ hasPeers, scratch });
} finally {
  rmSync(scratch, { recursive: true });
}
