// Reading from the file system, in Node.
import { open } from "node:fs/promises";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { Engine } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import { checkOptions } from "../engine/options.js";
import type { Content } from "./chunks.js";
import { READ_CHECKS, type ReadOptions, readContent } from "./read.js";
import type { Table } from "./table.js";

const REASONS: Record<string, string> = {
  ENOENT: "There is no such file. Check the path.",
  ENOTDIR: "There is no such file. Check the path.",
  ENAMETOOLONG: "There is no such file. Check the path.",
  EISDIR: "This is a folder. Give a file in it.",
  EACCES: "You have no permission to read this file.",
};

/** Runs `read`, and explains the faults that users can mend. */
export async function explainingFileErrors<T>(path: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    const reason = REASONS[String((error as NodeJS.ErrnoException)?.code)];
    throw reason ? new InputError(`${path.slice(0, 300)}: ${reason}`) : error;
  }
}

async function* fileChunks(path: string): AsyncGenerator<Uint8Array> {
  const file = await open(path);
  try {
    for (;;) {
      const { buffer, bytesRead } = await file.read(new Uint8Array(1 << 19));
      if (bytesRead === 0) return;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}

/**
 * Reads a CSV, TSV, JSON Lines or LDA-C file into a table that any number of analyses can use. Text is a path, unless
 * it has a line break; anything else is content.
 *
 * @example
 * const table = await readTable("reviews.tsv");
 */
export async function readTable(source: Content | URL, options: ReadOptions = {}): Promise<Table> {
  checkOptions(options, READ_CHECKS);
  const given = source instanceof URL ? fileURLToPath(source) : source;
  return Engine.use(options, (engine) =>
    typeof given === "string" && !/[\r\n]/.test(given)
      ? explainingFileErrors(given, () =>
          readContent(engine, fileChunks(given), options, basename(given)),
        )
      : readContent(engine, given, options),
  );
}
