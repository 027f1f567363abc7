import { Engine, type EngineOptions } from "../engine/engine.js";
import { FileError, InputError } from "../engine/errors.js";
import type { CsvTable } from "../engine/generated/protocol.js";
import { checkOptions, ENGINE_CHECKS, text } from "../engine/options.js";
import { type Columns, type Rows, type Table, tableFromColumns, tableFromRows } from "./table.js";
import { quoted } from "./wording.js";

/** The content of a CSV or TSV file. */
export type Content = string | Uint8Array | ArrayBuffer | Blob | AsyncIterable<Uint8Array>;

/** What every analysis takes: a table, rows, columns or a file's content. */
export type Data = Table | Rows | Columns | Content;

export interface FileOptions {
  /** The character between cells, or `tab`. Default: detected. */
  delimiter?: string;
  /** Such as `utf-8`, `windows-1252` or `cp949`. Default: detected. */
  encoding?: string;
}

export type ReadOptions = FileOptions & EngineOptions;

export const READ_CHECKS = { ...ENGINE_CHECKS, delimiter: text, encoding: text };

const CHUNK_BYTES = 1 << 19;

/**
 * Reads CSV or TSV content into a table that any number of analyses can use.
 *
 * @example
 * const table = await readTable(fileInput.files[0]);
 */
export async function readTable(content: Content, options: ReadOptions = {}): Promise<Table> {
  checkOptions(options, READ_CHECKS);
  return Engine.use(options, (engine) => readCsv(engine, content, options));
}

export async function toTable(engine: Engine, data: Data, options: FileOptions): Promise<Table> {
  if (isContent(data)) return readCsv(engine, data, options);
  if (typeof data !== "object" || data === null) {
    throw new InputError("The data must be a table, rows, columns or the content of a file.");
  }
  if ("kind" in data && data.kind === "table") return data as Table;
  const began = performance.now();
  const table = Array.isArray(data) ? tableFromRows(data) : tableFromColumns(data as Columns);
  return { ...table, readSeconds: (performance.now() - began) / 1000 };
}

function isContent(data: Data): data is Content {
  const isBinary =
    data instanceof Uint8Array || data instanceof ArrayBuffer || data instanceof Blob;
  return typeof data === "string" || isBinary || Symbol.asyncIterator in Object(data);
}

async function* chunksOf(content: Content): AsyncGenerator<Uint8Array> {
  if (content instanceof Blob) {
    for (let at = 0; at < content.size; at += CHUNK_BYTES) {
      yield new Uint8Array(await content.slice(at, at + CHUNK_BYTES).arrayBuffer());
    }
  } else if (content instanceof Uint8Array) {
    for (let at = 0; at < content.length; at += CHUNK_BYTES) {
      // Not `subarray`: on a Node Buffer that gives a Buffer, which turns itself into JSON.
      yield new Uint8Array(
        content.buffer,
        content.byteOffset + at,
        Math.min(CHUNK_BYTES, content.length - at),
      );
    }
  } else if (typeof content === "string") {
    yield* chunksOf(new TextEncoder().encode(content));
  } else if (content instanceof ArrayBuffer) {
    yield* chunksOf(new Uint8Array(content));
  } else {
    for await (const chunk of content) yield* chunksOf(chunk);
  }
}

function delimiterByte(delimiter: string | undefined): number | undefined {
  const character = delimiter === "tab" || delimiter === "\\t" ? "\t" : delimiter;
  if (character !== undefined && !/^[\t !#-~]$/.test(character)) {
    throw new InputError(
      `--delimiter must be one character, such as ";", or "tab", not "${delimiter}".`,
    );
  }
  return character?.charCodeAt(0);
}

export async function readCsv(
  engine: Engine,
  content: Content,
  options: FileOptions,
  fileName?: string,
): Promise<Table> {
  if (typeof content === "string" && /^[^\n\r]*\.\w{2,4}$/.test(content)) {
    throw new InputError(
      `${quoted(content)} looks like a file's name, not its content. In Node, pass await readTable(name).`,
    );
  }
  const began = performance.now();
  const name =
    fileName ?? (content instanceof Blob && "name" in content ? String(content.name) : undefined);
  try {
    const settings = { delimiter: delimiterByte(options.delimiter), encoding: options.encoding };
    const reader = await engine.open("csv.open", settings);
    let done = 0;
    for await (const bytes of chunksOf(content)) {
      await engine.call("csv.feed", { reader, bytes });
      done += bytes.length;
      engine.report({ stage: "Reading, megabytes", done: Math.floor(done / 1e6) });
    }
    const file = await engine.call("csv.finish", reader);
    return {
      kind: "table",
      name,
      rows: file.lines.length,
      columns: nameColumns(file),
      lines: file.lines,
      delimiter: String.fromCharCode(file.delimiter),
      encoding: file.encoding,
      readSeconds: (performance.now() - began) / 1000,
    };
  } catch (error) {
    throw error instanceof FileError ? error.in(name) : error;
  }
}

/** Drops the columns that a spreadsheet left empty, and numbers those without a name. */
function nameColumns({ columns, headerLine }: CsvTable): CsvTable["columns"] {
  const used = columns.filter((column) => column.name !== "" || column.values.bytes.length > 0);
  const seen = new Set<string>();
  return used.map((column, index) => {
    const name = column.name.normalize().trim() || `column ${index + 1}`;
    if (seen.has(name)) {
      const message = `Two columns are named ${quoted(name)}. Rename one. If this line is not the header, add a header or remove the lines above it.`;
      throw new FileError({ message, line: headerLine });
    }
    seen.add(name);
    return { ...column, name };
  });
}
