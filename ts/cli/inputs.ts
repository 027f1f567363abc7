// Reads the files that a command names.
import { readFileSync } from "node:fs";
import type { EngineOptions } from "../engine/engine.js";
import { FileError } from "../engine/errors.js";
import { explainingFileErrors, readTable } from "../io/files.js";
import { READ_CHECKS, type ReadOptions } from "../io/read.js";
import type { Table } from "../io/table.js";
import { loadModel, type Model } from "../models/saved.js";

export function read(files: string[], options: ReadOptions): Promise<Table> {
  const forReading = Object.entries(options).filter(([key]) => key in READ_CHECKS);
  const sources = files.map((file) => (file === "-" ? process.stdin : file));
  return readTable(sources, Object.fromEntries(forReading));
}

function readBytes(file: string): Uint8Array {
  return explainingFileErrors(file, () => readFileSync(file));
}

export async function readModel(file: string, { backend }: EngineOptions): Promise<Model> {
  try {
    return await loadModel(readBytes(file), { backend });
  } catch (error) {
    throw error instanceof FileError ? error.in(file) : error;
  }
}

/** The options that are a path on the command line, and a file's content in the library. */
const PATH_OPTIONS: Record<string, (path: string, options: EngineOptions) => unknown> = {
  vocab: readBytes,
  model: readModel,
};

export function pathsIn(options: object): [key: string, path: string][] {
  return Object.entries(options).filter(([key]) => key in PATH_OPTIONS);
}

export async function withContents<Options extends EngineOptions>(
  typed: Options,
): Promise<Options> {
  const contents: Record<string, unknown> = {};
  for (const [key, path] of pathsIn(typed)) contents[key] = await PATH_OPTIONS[key](path, typed);
  return { ...typed, ...contents };
}
