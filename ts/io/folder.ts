// Writes a result folder whole or not at all.
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { writeDurably } from "../engine/durable.js";
import { InputError } from "../engine/errors.js";
import { MANIFEST } from "./listing.js";
import { listedIn, Staging } from "./staging.js";

/** Of stagings and checkpoints. */
const OWN_PREFIX = ".latentkit-";

/** A chunk of bytes may be overwritten when the next is asked for. */
export type FolderFiles = Record<string, string | Uint8Array | Iterable<string | Uint8Array>>;

export interface FolderOptions {
  /** Replaces an earlier result in the folder. Other files there always stay. */
  force?: boolean;
  /** Files that must survive, even if an earlier result holds them. */
  inputs?: string[];
  signal?: AbortSignal;
}

export function isWritable(folder: string): boolean {
  // On Windows even the root may be absent, and it is its own parent.
  if (!fs.existsSync(folder)) return folder !== dirname(folder) && isWritable(dirname(folder));
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return fs.statSync(folder).isDirectory();
  } catch {
    return false;
  }
}

/** Refuses a folder that a result cannot go to. Returns the files of the result that it would replace. */
export function checkFolder(folder: string, { force, inputs = [] }: FolderOptions): string[] {
  if (folder === "" || !isWritable(resolve(folder))) {
    throw new InputError(
      `--out "${folder}" is not a folder that can be written to. Choose another.`,
    );
  }
  Staging.recover(folder);
  const present = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  if (!present.includes(MANIFEST)) {
    if (present.every((name) => name === ".DS_Store" || name.startsWith(OWN_PREFIX))) return [];
    throw new InputError(
      `--out "${folder}" holds files that are not a latentkit result. Choose a new or empty folder.`,
    );
  }
  if (!force) {
    throw new InputError(
      `--out "${folder}" holds an earlier result. Add --force to replace it, or choose another folder.`,
    );
  }
  const listed = [MANIFEST, ...listedIn(folder)];
  const earlier = present.filter((name) => listed.includes(name));
  // The folder itself is an input when it comes from dtm.
  const paths = ["", ...earlier].map((name) => join(realPath(folder), name));
  const input = inputs.find((path) => fs.existsSync(path) && paths.includes(realPath(path)));
  if (input)
    throw new InputError(
      `Replacing the result in "${folder}" would remove "${input}", which this command reads. Choose another --out.`,
    );
  return earlier;
}

export async function writeFolder(
  folder: string,
  files: FolderFiles,
  options: FolderOptions,
): Promise<void> {
  checkFolder(folder, options);
  const all: FolderFiles = { ...files, [MANIFEST]: Object.keys(files).join("\n") };
  let staging: Staging | undefined;
  try {
    staging = Staging.create(folder);
    for (const [name, content] of Object.entries(all))
      await writeDurably(join(staging.next, name), content, options.signal);
    const earlier = checkFolder(folder, options);
    const foreign = Object.keys(all).find(
      (name) => !earlier.includes(name) && fs.existsSync(join(folder, name)),
    );
    if (foreign)
      throw new InputError(
        `"${join(folder, foreign)}" is not part of the earlier result and would be overwritten. Move it, or choose another --out.`,
      );
    staging.replace(earlier);
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException;
    if (!["ENOSPC", "EDQUOT", "EFBIG"].includes(code)) throw error;
    throw new InputError(
      `There is no room for the result in "${folder}" (${code}). What was there is unchanged. Free some space, or choose another --out.`,
    );
  } finally {
    staging?.clear();
  }
}

/** Only the system's own function settles letter case, which macOS and Windows ignore. */
function realPath(path: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch {
    // A pipe has none.
    return resolve(path);
  }
}
