// Whether a checkpoint belongs to this run. This only gives clear errors: what keeps a result right
// is that outcomes are filed under the hash of their plan and data.
import { ENGINE_CHECKS, optionName } from "../engine/options.js";
import { VERSION } from "../engine/version.js";
import type { CheckpointFiles, Index } from "./files.js";

/** A longer list is data, which are known by their hashes. */
const MOST_ENTRIES = 100;

function isPlain(value: unknown): boolean {
  if (Array.isArray(value)) return value.length <= MOST_ENTRIES && value.every(isPlain);
  return ["string", "number", "boolean"].includes(typeof value);
}

/** Whether it says what to find, and not just where the work is done or the rows are kept. */
function isOfAnalysis(key: string): boolean {
  return !Object.hasOwn(ENGINE_CHECKS, key) && key !== "stream";
}

export function describeOptions(options: object): Index["options"] {
  return Object.fromEntries(
    Object.entries(options)
      .filter(([key, value]) => isOfAnalysis(key) && isPlain(value))
      .map(([key, value]) => [key, JSON.stringify(value)]),
  );
}

export function checkIdentity(files: CheckpointFiles, index: Index, now: Index["options"]): void {
  if (index.version !== VERSION) {
    const fault = `is of latentkit ${index.version}, and this is ${VERSION}`;
    files.refuse(fault, "Resume it with that version. ");
  }
  const key = Object.keys({ ...index.options, ...now }).find(
    (one) => index.options[one] !== now[one],
  );
  if (key === undefined) return;
  const [then, changed] = [index.options[key], now[key]];
  const how =
    then === undefined || changed === "false"
      ? `without ${spelled(key, changed)}`
      : `with ${spelled(key, then)}`;
  files.refuse(`was made ${how}`, "Resume it with the same options. ");
}

function spelled(key: string, json: string): string {
  if (json === "false") return optionName(`no-${key}`);
  return json === "true" ? optionName(key) : `${optionName(key)} ${json}`;
}
