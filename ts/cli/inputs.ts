import { readFile } from "node:fs/promises";
import type { EngineOptions } from "../engine/engine.js";
import { FileError } from "../engine/errors.js";
import { explainingFileErrors, readTable } from "../io/files.js";
import type { ReadOptions } from "../io/read.js";
import type { Table } from "../io/table.js";
import { loadModel, type Model } from "../models/saved.js";

export function read(
  file: string,
  { backend, delimiter, encoding, onProgress }: ReadOptions,
): Promise<Table> {
  return readTable(file === "-" ? process.stdin : file, {
    backend,
    delimiter,
    encoding,
    onProgress,
  });
}

export async function readModel(file: string, { backend }: EngineOptions): Promise<Model> {
  try {
    return await loadModel(await readBytes(file), { backend });
  } catch (error) {
    throw error instanceof FileError ? error.in(file) : error;
  }
}

export function readBytes(file: string): Promise<Uint8Array> {
  return explainingFileErrors(file, () => readFile(file));
}

/** Options as typed, where `vocab` is a path. */
export type Typed<Options> = Omit<Options, "vocab" | "model"> & { vocab?: string };

export async function readVocab(path: string | undefined): Promise<Uint8Array | undefined> {
  return path === undefined ? undefined : readBytes(path);
}
