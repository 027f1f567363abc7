// Reads the files that a command names.
import { existsSync, readFileSync, statSync } from "node:fs";
import type { EngineOptions } from "../engine/engine.js";
import { FileError } from "../engine/errors.js";
import { explainingFileErrors, fileAt, readTable } from "../io/files.js";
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

/** A list is the words themselves, unless a file has that name. */
function readList(text: string): string | Uint8Array {
  return existsSync(text) && !statSync(text).isDirectory() ? readBytes(text) : text;
}

/** The options that can be a path on the command line, and a file's content in the library. */
const PATH_OPTIONS: Record<string, (path: string, options: EngineOptions) => unknown> = {
  vocab: readBytes,
  model: readModel,
  vectors: (path) => fileAt(path).content,
  stopWords: readList,
  keepWords: readList,
  dictionary: readList,
  synonyms: readList,
};

function pathOptions(options: object): [key: string, paths: string | string[]][] {
  return Object.entries(options).filter(
    ([key, value]) => value !== true && (key in PATH_OPTIONS || key === "base"),
  );
}

export function pathsIn(options: object): string[] {
  return pathOptions(options).flatMap(([, paths]) => paths);
}

export async function withContents<Options extends EngineOptions>(
  typed: Options,
): Promise<Options> {
  const contents: Record<string, unknown> = {};
  for (const [key, paths] of pathOptions(typed)) {
    const readOne = (path: string): unknown => PATH_OPTIONS[key](path, typed);
    if (key === "base") contents.base = await read([paths].flat(), typed);
    else
      contents[key] = await (Array.isArray(paths)
        ? Promise.all(paths.map(readOne))
        : readOne(paths));
  }
  return { ...typed, ...contents };
}
