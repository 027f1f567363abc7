import { type ColumnData, parquetMetadata, parquetRead, parquetSchema } from "hyparquet";
import {
  decompressBrotli,
  decompressGzip,
  decompressLz4,
  decompressLz4Raw,
  decompressZstd,
} from "hyparquet-compressors";
import type { Engine } from "../../engine/engine.js";
import { FileError } from "../../engine/errors.js";
import { type Chunks, wholeFile } from "../chunks.js";
import { type Cell, type Column, MOST_COLUMNS, type TableBody, toColumn } from "../table.js";

const MOST_ROWS = 30e6;
const MOST_CELLS = 500e6;
const MOST_UNZIPPED_BYTES = 4e9;

/** Not the library's own list, whose Snappy needs WebAssembly. hyparquet has one that does not. */
const compressors = {
  GZIP: decompressGzip,
  BROTLI: decompressBrotli,
  ZSTD: (input: Uint8Array) => decompressZstd(input),
  LZ4: decompressLz4,
  LZ4_RAW: decompressLz4Raw,
};

/** The number that was typed before it was stored in single precision: 0.1, not 0.10000000149. */
function asTyped(single: number): number {
  const rounded = [6, 7, 8].map((digits) => Number(single.toPrecision(digits)));
  return rounded.find((number) => Math.fround(number) === single) ?? single;
}

function plain(cell: Cell, isSingle: boolean): Cell {
  if (typeof cell === "bigint") return Number.isSafeInteger(Number(cell)) ? Number(cell) : cell;
  return isSingle && typeof cell === "number" ? asTyped(cell) : cell;
}

async function readColumns(engine: Engine, file: ArrayBuffer): Promise<[number, Column[]]> {
  const metadata = parquetMetadata(file);
  const [rows, fields] = [Number(metadata.num_rows), parquetSchema(metadata).children];
  const bytes = metadata.row_groups.reduce((sum, group) => sum + Number(group.total_byte_size), 0);
  const isTooMany =
    rows > MOST_ROWS || fields.length > MOST_COLUMNS || rows * fields.length > MOST_CELLS;
  if (isTooMany || bytes > MOST_UNZIPPED_BYTES) {
    throw new FileError({
      message:
        "The table passes the limit of 30 million rows, 500 million cells or 4 GB unzipped. Use a part of it.",
    });
  }
  const columns: Column[] = [];
  for (const { element } of fields) {
    engine.report({ stage: "Reading columns", done: columns.length, total: fields.length });
    await engine.breathe();
    const parts: ColumnData[] = [];
    const onChunk = (part: ColumnData): void => void parts.push(part);
    await parquetRead({ file, metadata, compressors, columns: [element.name], onChunk });
    const cells: Cell[] = [];
    for (const { columnData } of parts.sort((a, b) => a.rowStart - b.rowStart))
      for (const cell of columnData) cells.push(plain(cell, element.type === "FLOAT"));
    if (cells.length !== rows) throw new Error(`a column has ${cells.length} of ${rows} rows`);
    columns.push(toColumn(element.name.replace(/^__index_level_0__$/, "index"), cells));
  }
  return [rows, columns];
}

export async function readParquet(engine: Engine, chunks: Chunks): Promise<TableBody> {
  const { buffer } = await wholeFile(chunks, "Parquet");
  try {
    const [rows, columns] = await readColumns(engine, buffer);
    return { rows, columns, source: {}, warnings: [] };
  } catch (error) {
    await engine.breathe();
    if (error instanceof FileError) throw error;
    throw new FileError({
      message: `This Parquet file is damaged or cut off (${(error as Error).message}). Save or download it again.`,
    });
  }
}
