// The one reader: from whatever a caller gives to a table.
import { Engine, type EngineOptions } from "../engine/engine.js";
import { FileError, InputError } from "../engine/errors.js";
import { checkOptions, ENGINE_CHECKS } from "../engine/options.js";
import { withBigKindsRoles } from "./bigkinds.js";
import { type Chunks, type Content, isContent, peek, plainChunks } from "./chunks.js";
import { readCsv } from "./formats/csv.js";
import { readLabelled, readMatrixMarket, readWorkbook } from "./formats/decoded.js";
import { detectFormat, HEAD_BYTES } from "./formats/detect.js";
import { readJson } from "./formats/json.js";
import { readLdac } from "./formats/ldac.js";
import { FILE_CHECKS, type FileOptions } from "./formats/options.js";
import { areTables, type NamedContent, readTexts, tableOfTexts } from "./formats/texts.js";
import { endingOf } from "./listing.js";
import { mergeTables } from "./merge.js";
import {
  type Columns,
  type Format,
  type Rows,
  type Table,
  type TableBody,
  tableFromColumns,
  tableFromRows,
} from "./table.js";
import { counted, quoted } from "./wording.js";

/** What every analysis takes: a table, rows, columns, or the content of one or several files. */
export type Data = Table | Rows | Columns | Content | readonly Exclude<Content, string>[];

export type ReadOptions = FileOptions & EngineOptions;

export const READ_CHECKS = { ...ENGINE_CHECKS, ...FILE_CHECKS };

/**
 * Reads the content of a file, in any format that latentkit knows, into a table that any number of
 * analyses can use. Several files are merged by column name, and several .txt files are a row each.
 *
 * @example
 * const table = await readTable([...fileInput.files]);
 */
export async function readTable(
  content: Content | readonly Content[],
  options: ReadOptions = {},
): Promise<Table> {
  checkOptions(options, READ_CHECKS);
  const files = isContent(content) ? [content] : content;
  return Engine.use(options, (engine) => readFiles(engine, files.map(named), options));
}

export async function toTable(engine: Engine, data: Data, options: FileOptions): Promise<Table> {
  if (isContent(data)) return readFiles(engine, [named(data)], options);
  if (typeof data !== "object" || data === null) {
    throw new InputError("The data must be a table, rows, columns or the content of a file.");
  }
  if ("kind" in data && data.kind === "table") return data as Table;
  if (Array.isArray(data) && typeof data[0] === "object" && data.every(isContent))
    return readFiles(engine, data.map(named), options);
  const began = performance.now();
  const table = Array.isArray(data) ? tableFromRows(data) : tableFromColumns(data as Columns);
  return withBigKindsRoles({ ...table, readSeconds: (performance.now() - began) / 1000 });
}

export function named(content: Content): NamedContent {
  if (!isContent(content)) throw new InputError("A file must be text, bytes, a Blob or a stream.");
  if (typeof content === "string" && /^[^\n\r]*\.\w{2,7}$/.test(content)) {
    throw new InputError(
      `${quoted(content)} looks like a file's name, not its content. In Node, pass await readTable(name).`,
    );
  }
  const { name, webkitRelativePath }: Partial<File> = content instanceof Blob ? content : {};
  return { name: (webkitRelativePath || name)?.normalize(), content };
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
  ending: string | undefined,
): Promise<TableBody> {
  switch (format) {
    case "workbook":
      return readWorkbook(engine, chunks, options);
    case "SPSS":
    case "Stata":
      return readLabelled(engine, chunks, format, options);
    case "Parquet":
      return (await import("./formats/parquet.js")).readParquet(engine, chunks);
    case "Matrix Market":
      return readMatrixMarket(engine, chunks);
    case "JSON":
      return readJson(chunks, ending);
    case "LDA-C":
      return readLdac(engine, chunks);
    default:
      return readCsv(engine, chunks, options, ending);
  }
}

function refuseRepeatedNames(columns: Table["columns"], line: number | undefined): void {
  const seen = new Set<string>();
  const repeat = columns.find(({ name }) => seen.size === seen.add(name).size);
  if (!repeat) return;
  const otherwise = line
    ? " If this line is not the header, remove the lines above the header, or give --no-header."
    : "";
  throw new FileError({
    message: `Two columns are named ${quoted(repeat.name)}. Rename one.${otherwise}`,
    line,
  });
}

async function readFile(
  engine: Engine,
  { name, content }: NamedContent,
  options: FileOptions,
): Promise<Omit<Table, "readSeconds">> {
  try {
    const [head, chunks] = await peek(reporting(engine, await plainChunks(content)), HEAD_BYTES);
    const format = detectFormat(head, endingOf(name));
    const { source, warnings, ...body } = await readBody(
      engine,
      chunks,
      format,
      options,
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
): Promise<Omit<Table, "readSeconds">> {
  const names = given.map(({ name }, index) => name ?? `file ${index + 1}`);
  let files = given.map(({ content }, index) => ({ name: names[index], content }));
  if (options.delimiter === undefined && names.every((name) => endingOf(name) === "txt")) {
    const texts = await readTexts(engine, files, options.encoding);
    if (!areTables(texts))
      return { ...tableOfTexts(names, texts), name: counted(names.length, "text file") };
    files = texts.map((text, index) => ({ name: names[index], content: `\ufeff${text}` }));
  }
  const tables: Omit<Table, "readSeconds">[] = [];
  for (const file of files) tables.push(await readFile(engine, file, options));
  return mergeTables(tables);
}

export async function readFiles(
  engine: Engine,
  files: readonly NamedContent[],
  options: FileOptions,
): Promise<Table> {
  if (files.length === 0) throw new InputError("The list of files is empty. Give at least one.");
  const began = performance.now();
  const table = await (files.length > 1
    ? readSeveral(engine, files, options)
    : readFile(engine, files[0], options));
  if (options.sheet !== undefined && !table.sources.some(({ format }) => format === "workbook"))
    throw new InputError(
      `--sheet is for workbooks, and ${table.name ?? "this"} is none. Leave it out.`,
    );
  return withBigKindsRoles({ ...table, readSeconds: (performance.now() - began) / 1000 });
}
