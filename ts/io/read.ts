// The one reader: from whatever a caller gives to a table.
import { Engine, type EngineOptions } from "../engine/engine.js";
import { FileError, InputError } from "../engine/errors.js";
import { checkOptions, ENGINE_CHECKS } from "../engine/options.js";
import { withBigKindsRoles } from "./bigkinds.js";
import {
  type Chunks,
  type Content,
  isContent,
  peek,
  peekItems,
  plainChunks,
  withLineFeeds,
} from "./chunks.js";
import { readCsv } from "./formats/csv.js";
import { readLabelled, readMatrixMarket, readWorkbook } from "./formats/decoders.js";
import { detectFormat, HEAD_BYTES } from "./formats/detect.js";
import { readJson } from "./formats/json.js";
import { readLdac } from "./formats/ldac.js";
import { FILE_CHECKS, type FileOptions } from "./formats/options.js";
import { readRows } from "./formats/rows.js";
import { type NamedContent, readTextFiles } from "./formats/texts.js";
import { endingOf } from "./listing.js";
import { mergeTables } from "./merge.js";
import { Spill } from "./spill.js";
import {
  type Columns,
  type Format,
  namedTwice,
  type Rows,
  type Table,
  type TableBody,
  tableFromColumns,
  tableFromRows,
  tableOf,
} from "./table.js";
import { quoted } from "./wording.js";

/** A row, a document's text, or a list of those. */
type Item = object | string;
export type Items = AsyncIterable<Item> | Generator<Item>;

/** What every analysis takes: a table, rows, columns, rows as they come, or the content of one or several files. */
export type Data = Table | Rows | Columns | Items | Content | readonly Exclude<Content, string>[];

export type ReadOptions = FileOptions & EngineOptions;

const MOST_ROWS = 1e9;

export const READ_CHECKS = { ...ENGINE_CHECKS, ...FILE_CHECKS };

/**
 * Reads the content of a file, in any format that latentkit knows, into a table that any number of
 * analyses can use. Several files are merged by column name, and several .txt files are a row each.
 *
 * @example
 * const table = await readTable([...fileInput.files]);
 */
export async function readTable(
  content: Content | readonly Content[] | Items,
  options: ReadOptions = {},
): Promise<Table> {
  checkOptions(options, READ_CHECKS);
  return Engine.use(options, (engine) =>
    Array.isArray(content)
      ? readFiles(engine, content.map(named), options)
      : toTable(engine, content as Data, options),
  );
}

export async function toTable(engine: Engine, data: Data, options: FileOptions): Promise<Table> {
  if (Symbol.asyncIterator in Object(data))
    return readItems(engine, data as AsyncIterable<unknown>, options);
  if (isContent(data)) return readFiles(engine, [named(data)], options);
  if (typeof data !== "object" || data === null) {
    throw new InputError("The data must be a table, rows, columns or the content of a file.");
  }
  if ("kind" in data && data.kind === "table") return data as Table;
  if (Array.isArray(data) && typeof data[0] === "object" && data.every(isContent))
    return readFiles(engine, data.map(named), options);
  const began = performance.now();
  if (Array.isArray(data)) return finished(tableFromRows(data), began);
  if (Symbol.iterator in data) return tableOfItems(engine, data as Iterable<Item>, options);
  return finished(tableFromColumns(data as Columns), began);
}

function finished(table: Omit<Table, "readSeconds">, began: number): Table {
  if (table.rows > MOST_ROWS)
    throw new InputError("The data pass the limit of a billion rows. Use a part of them.");
  return withBigKindsRoles({ ...table, readSeconds: (performance.now() - began) / 1000 });
}

async function tableOfItems(
  engine: Engine,
  items: AsyncIterable<unknown> | Iterable<unknown>,
  { stream }: FileOptions,
): Promise<Table> {
  const began = performance.now();
  const { rows, columns } = await readRows(engine, items, new Spill(stream));
  return finished(tableOf(rows, columns), began);
}

/** Bytes are pieces of a file. So is text from a stream that decodes its bytes. */
async function readItems(
  engine: Engine,
  data: AsyncIterable<unknown>,
  options: FileOptions,
): Promise<Table> {
  const [[first], items] = await peekItems(data, () => true);
  const isDecoded = data instanceof ReadableStream || Boolean(Object(data).readableEncoding);
  if (first === undefined || (typeof first === "string" ? isDecoded : isContent(first)))
    return readFiles(engine, [named(items as Content)], options);
  if (typeof first === "string" && /^\s*\{\s*"/.test(first))
    throw new InputError(
      "The first document is JSON text. Give each row as an object, or the file as bytes.",
    );
  return tableOfItems(engine, items, options);
}

function sizeOf(content: Content): number | undefined {
  const { size, byteLength, length } = Object(content);
  return size ?? byteLength ?? length;
}

export function named(content: Content): NamedContent {
  if (!isContent(content)) throw new InputError("A file must be text, bytes, a Blob or a stream.");
  if (typeof content === "string" && /^[^\n\r]*\.\w{2,7}$/.test(content)) {
    throw new InputError(
      `${quoted(content)} looks like a file's name, not its content. In Node, pass await readTable(name).`,
    );
  }
  const { name, webkitRelativePath }: Partial<File> = content instanceof Blob ? content : {};
  return { name: (webkitRelativePath || name)?.normalize(), content, size: sizeOf(content) };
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

async function readBody(
  engine: Engine,
  chunks: Chunks,
  format: Format,
  options: FileOptions,
  spill: Spill,
  ending: string | undefined,
): Promise<TableBody> {
  switch (format) {
    case "workbook":
      return readWorkbook(engine, chunks, options);
    case "SPSS":
    case "Stata":
      return readLabelled(engine, chunks, format, options);
    case "Parquet":
      return (await import("./formats/parquet.js")).readParquet(engine, chunks, spill);
    case "Matrix Market":
      return readMatrixMarket(engine, withLineFeeds(chunks));
    case "JSON":
      return readJson(withLineFeeds(chunks), spill, ending);
    case "LDA-C":
      return readLdac(engine, withLineFeeds(chunks), spill);
    default:
      return readCsv(engine, withLineFeeds(chunks), options, spill, ending);
  }
}

function refuseRepeatedNames(columns: Table["columns"], line: number | undefined): void {
  const seen = new Set<string>();
  const repeat = columns.find(({ name }) => seen.size === seen.add(name).size);
  if (repeat) throw namedTwice(repeat.name, line);
}

async function readFile(
  engine: Engine,
  { name, content }: NamedContent,
  options: FileOptions,
  spill: Spill,
): Promise<Omit<Table, "readSeconds">> {
  try {
    const [head, chunks] = await peek(reporting(engine, await plainChunks(content)), HEAD_BYTES);
    const format = detectFormat(head, endingOf(name));
    const { source, warnings, ...body } = await readBody(
      engine,
      chunks,
      format,
      options,
      spill,
      endingOf(name),
    );
    refuseRepeatedNames(body.columns, source.headerLine);
    return {
      kind: "table",
      name,
      ...body,
      sources: [{ name, format, rows: body.rows, ...source }],
      warnings: warnings.map((warning) => (name ? `${name}: ${warning}` : warning)),
    };
  } catch (error) {
    throw error instanceof FileError ? error.in(name) : error;
  }
}

async function readSeveral(
  engine: Engine,
  given: readonly NamedContent[],
  options: FileOptions,
  spill: Spill,
): Promise<Omit<Table, "readSeconds">> {
  const all = given.map((file, index) => ({ ...file, name: file.name ?? `file ${index + 1}` }));
  const areTexts =
    options.delimiter === undefined && all.every(({ name }) => endingOf(name) === "txt");
  const files = areTexts ? await readTextFiles(engine, all, options.encoding, spill) : all;
  if (!Array.isArray(files)) return files;
  const tables: Omit<Table, "readSeconds">[] = [];
  for (const file of files) tables.push(await readFile(engine, file, options, spill));
  return mergeTables(tables);
}

export async function readFiles(
  engine: Engine,
  files: readonly NamedContent[],
  options: FileOptions,
): Promise<Table> {
  if (files.length === 0) throw new InputError("The list of files is empty. Give at least one.");
  const began = performance.now();
  const spill = new Spill(
    options.stream,
    files.reduce((sum, { size = 0 }) => sum + size, 0),
  );
  const table = await (files.length > 1
    ? readSeveral(engine, files, options, spill)
    : readFile(engine, files[0], options, spill));
  if (options.sheet !== undefined && !table.sources.some(({ format }) => format === "workbook"))
    throw new InputError(
      `--sheet is for workbooks, and ${table.name ?? "this"} is none. Leave it out.`,
    );
  return finished(table, began);
}
