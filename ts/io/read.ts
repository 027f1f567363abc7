import { Engine, type EngineOptions } from "../engine/engine.js";
import { FileError, InputError } from "../engine/errors.js";
import { checkOptions, ENGINE_CHECKS, text } from "../engine/options.js";
import { type Chunks, type Content, isContent, peek, plainChunks } from "./chunks.js";
import { type FileOptions, readCsv } from "./read-csv.js";
import { readJsonLines } from "./read-jsonl.js";
import { readLdac } from "./read-ldac.js";
import {
  type Columns,
  type Rows,
  type Table,
  type TableBody,
  tableFromColumns,
  tableFromRows,
} from "./table.js";
import { quoted } from "./wording.js";

/** What every analysis takes: a table, rows, columns or a file's content. */
export type Data = Table | Rows | Columns | Content;

export type ReadOptions = FileOptions & EngineOptions;

export const READ_CHECKS = { ...ENGINE_CHECKS, delimiter: text, encoding: text };

/**
 * Reads the content of a CSV, TSV, JSON Lines or LDA-C file, gzipped or not, into a table that any
 * number of analyses can use.
 *
 * @example
 * const table = await readTable(fileInput.files[0]);
 */
export async function readTable(content: Content, options: ReadOptions = {}): Promise<Table> {
  checkOptions(options, READ_CHECKS);
  return Engine.use(options, (engine) => readContent(engine, content, options));
}

export async function toTable(engine: Engine, data: Data, options: FileOptions): Promise<Table> {
  if (isContent(data)) return readContent(engine, data, options);
  if (typeof data !== "object" || data === null) {
    throw new InputError("The data must be a table, rows, columns or the content of a file.");
  }
  if ("kind" in data && data.kind === "table") return data as Table;
  const began = performance.now();
  const table = Array.isArray(data) ? tableFromRows(data) : tableFromColumns(data as Columns);
  return { ...table, readSeconds: (performance.now() - began) / 1000 };
}

async function* reporting(engine: Engine, chunks: Chunks): AsyncGenerator<Uint8Array> {
  let done = 0;
  for await (const chunk of chunks) {
    await engine.breathe();
    yield chunk;
    done += chunk.length;
    engine.report({ stage: "Reading, megabytes", done: Math.floor(done / 1e6) });
  }
}

/** The first characters tell the format, so neither a file's name nor an option has to. */
async function readBody(
  engine: Engine,
  content: Content,
  options: FileOptions,
): Promise<TableBody> {
  const [head, chunks] = await peek(reporting(engine, await plainChunks(content)), 4096);
  const start = new TextDecoder().decode(head).trimStart();
  if (/^\{\s*["}]/.test(start)) return readJsonLines(chunks);
  if (/^\[\s*\{/.test(start)) {
    throw new FileError({
      message: "This is a JSON array. Save it as JSON Lines, with one object on each line.",
    });
  }
  return /^(0\s*\n)*\d+[ \t]+\d+:\d+(\s|$)/.test(start)
    ? readLdac(engine, chunks)
    : readCsv(engine, chunks, options);
}

export async function readContent(
  engine: Engine,
  content: Content,
  options: FileOptions,
  fileName?: string,
): Promise<Table> {
  if (typeof content === "string" && /^[^\n\r]*\.\w{2,5}$/.test(content)) {
    throw new InputError(
      `${quoted(content)} looks like a file's name, not its content. In Node, pass await readTable(name).`,
    );
  }
  const began = performance.now();
  const name =
    fileName ?? (content instanceof Blob && "name" in content ? String(content.name) : undefined);
  try {
    const body = await readBody(engine, content, options);
    return { kind: "table", name, ...body, readSeconds: (performance.now() - began) / 1000 };
  } catch (error) {
    throw error instanceof FileError ? error.in(name) : error;
  }
}
