// Plain text files, each of them a document or a list.
import type { Engine } from "../../engine/engine.js";
import { FileError } from "../../engine/errors.js";
import { type Content, concat, plainChunks, wholeFile } from "../chunks.js";
import { stringAt } from "../strings.js";
import { type Table, toColumn } from "../table.js";

const MOST_BYTES = 1e9;

export interface NamedContent {
  name?: string;
  content: Content;
}

async function bytesOf({ name, content }: NamedContent): Promise<Uint8Array> {
  try {
    return await wholeFile(await plainChunks(content), "text", MOST_BYTES);
  } catch (error) {
    throw error instanceof FileError ? error.in(name) : error;
  }
}

/** The text of each file, in any encoding. */
export async function readTexts(
  engine: Engine,
  files: readonly NamedContent[],
  encoding?: string,
): Promise<string[]> {
  const [parts, ends]: [Uint8Array[], Uint32Array] = [[], new Uint32Array(files.length)];
  for (const [done, file] of files.entries()) {
    if (files.length > 1) engine.report({ stage: "Reading files", done, total: files.length });
    await engine.breathe();
    parts.push(await bytesOf(file));
    ends[done] = (ends[done - 1] ?? 0) + parts[done].length;
    if (ends[done] > MOST_BYTES) {
      const message = "The text files pass the limit of 1 GB together. Use a part of them.";
      throw new FileError({ message }).in(file.name);
    }
  }
  const texts = await engine.call("encoding.decode", {
    files: { bytes: concat(parts), ends },
    encoding,
  });
  return files.map((_, index) => stringAt(texts, index));
}

/** The lines of a list, such as a vocabulary. */
export async function readLines(engine: Engine, file: NamedContent): Promise<string[]> {
  const [text] = await readTexts(engine, [file]);
  return text
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((line) => line.trim().normalize());
}

/** Spreadsheets too save files as .txt, and theirs all begin with the same header. */
export function areTables(texts: string[]): boolean {
  const firstLines = new Set(texts.map((text) => /^.*/.exec(text)?.[0]));
  const [header = ""] = firstLines;
  return firstLines.size === 1 && /\t|[,;]\S/.test(header);
}

/** A row for each file, with its name, its subfolder if there are several, and its text. */
export function tableOfTexts(names: string[], texts: string[]): Omit<Table, "readSeconds"> {
  const folders = names.map((name) => name.replace(/[\\/]?[^\\/]*$/, ""));
  return {
    kind: "table",
    rows: names.length,
    columns: [
      toColumn("id", names),
      ...(new Set(folders).size > 1 ? [toColumn("folder", folders)] : []),
      toColumn("text", texts),
    ],
    sources: [{ format: "text files", rows: names.length }],
    warnings: [],
  };
}
