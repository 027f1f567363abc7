import { FileError, InputError } from "../engine/errors.js";
import type { CodedColumn, Codes, Counts } from "../engine/generated/protocol.js";
import type { AllStored, Stored } from "./shelf.js";
import { loadString, packStrings, type StoredStrings, stringAt, unpackStrings } from "./strings.js";
import { formatCount, quoted } from "./wording.js";

export const MOST_COLUMNS = 100_000;

export interface NumberColumn {
  name: string;
  label?: string | null;
  /** NaN is missing. */
  numbers: Float64Array;
}

/** Some rows of a column. A column in memory is its own only part. */
export type ColumnPart = CodedPart | { numbers: Stored<Float64Array> };

export interface CodedPart {
  values: StoredStrings;
  codes: Stored<Codes>;
}

/** Word counts, which may be on disk in parts. */
export type CountTable = Counts & { readonly parts?: AllStored<Counts>[] };

/** What some formats say about a column. */
export interface ColumnNotes {
  /** By code. */
  valueLabels?: Readonly<Record<string, string>>;
  /** The codes that the file declares missing. Their cells are empty. */
  declaredMissing?: string[];
  /** If each cell is a list of words, what stands between them. */
  separator?: string;
  /** If `dtm` has cut the text into words, the text options that it had. */
  prepared?: object;
  /** A warning for those who analyse its text. */
  caveat?: string;
  /** In a merged table, how many of the values came from each file. */
  valuesPerSource?: number[];
  /** If it is on disk. */
  readonly parts?: ColumnPart[];
}

export type Column = (CodedColumn | NumberColumn) & ColumnNotes;

export type Format =
  | "CSV"
  | "JSON"
  | "workbook"
  | "SPSS"
  | "Stata"
  | "Parquet"
  | "LDA-C"
  | "Matrix Market"
  | "text files";

/** What was understood of one file. */
export interface Source {
  name?: string;
  format: Format;
  rows: number;
  encoding?: string;
  delimiter?: string;
  headerLine?: number;
  sheet?: string;
  sheets?: string[];
}

/** Data as read, before any column has a role. */
export interface Table {
  kind: "table";
  /** The file's name, for messages. */
  name?: string;
  rows: number;
  columns: Column[];
  /** For a file of word counts. */
  counts?: CountTable;
  /** What the numbers in `counts` stand for, where that is known. */
  words?: string[];
  /** The width that a Matrix Market file declares. */
  matrixColumns?: number;
  /** The line of its file, or the row of its sheet, on which each row starts. */
  lines?: Uint32Array;
  /** The files, in the order of their rows. */
  sources: Source[];
  /** The columns that serve when no option names one. */
  roles?: { id?: string; text?: string; date?: string };
  /** Rows that the file itself marks as not to be analysed, with the reason. */
  excluded?: Map<number, string>;
  warnings: string[];
  readSeconds: number;
}

/** What the reader of a format makes. */
export interface TableBody
  extends Pick<
    Table,
    "rows" | "columns" | "counts" | "matrixColumns" | "lines" | "roles" | "warnings"
  > {
  source: Omit<Source, "name" | "format" | "rows">;
}

export type Cell = readonly string[] | string | number | boolean | bigint | Date | null | undefined;
export type Rows = readonly object[];
export type Columns = Readonly<Record<string, ArrayLike<Cell>>>;

export function partsOf(column: Column): ColumnPart[] {
  return column.parts ?? [column];
}

export function rowsIn(part: ColumnPart): number {
  return ("codes" in part ? part.codes : part.numbers).length;
}

export function numberText(value: number): string {
  return Number.isNaN(value) ? "" : String(value);
}

function cellOnDisk(parts: ColumnPart[], row: number): string {
  let [index, at] = [0, row];
  while (at >= rowsIn(parts[index])) at -= rowsIn(parts[index++]);
  const part = parts[index];
  return "codes" in part
    ? loadString(part.values, part.codes.subarray(at, at + 1)[0])
    : numberText(part.numbers.subarray(at, at + 1)[0]);
}

/** For many rows of a column that may be on disk, a `Cursor` is far quicker. */
export function cellText(column: Column, row: number): string {
  if (column.parts) return cellOnDisk(column.parts, row);
  return "values" in column
    ? stringAt(column.values, column.codes[row])
    : numberText(column.numbers[row]);
}

export function cellTexts(column: Column): string[] {
  if (!("values" in column)) return Array.from(column.numbers, numberText);
  const texts = unpackStrings(column.values);
  return Array.from(column.codes, (code) => texts[code]);
}

export function asCoded(column: Column): CodedColumn & ColumnNotes {
  return "values" in column ? column : toCodedColumn(column.name, cellTexts(column));
}

function sourceOf({ sources }: Table, row: number): Source | undefined {
  let end = 0;
  return sources.find(({ rows }) => {
    end += rows;
    return row < end;
  });
}

/** Where something is, as messages say it. */
export function place(table: Table, column?: Column, row?: number): string {
  const source = row === undefined ? undefined : sourceOf(table, row);
  const unit = table.lines && /CSV|JSON|LDA-C/.test(source?.format ?? "") ? "line" : "row";
  const line = row === undefined ? undefined : `${unit} ${table.lines?.[row] ?? row + 1}`;
  const parts = [source?.name ?? table.name, line, column && `column ${quoted(column.name)}`];
  return parts.filter(Boolean).join(", ") || "The data";
}

export function isOnDisk({ columns, counts }: Table): boolean {
  return [...columns, counts].some((field) => field?.parts);
}

export function tableOf(rows: number, columns: Column[]): Table {
  return { kind: "table", rows, columns, sources: [], warnings: [], readSeconds: 0 };
}

export function tableFromColumns(columns: Columns): Table {
  const entries = Object.entries(columns);
  const rows = entries[0]?.[1]?.length ?? 0;
  for (const [name, cells] of entries) {
    if (typeof cells !== "object" || cells?.length !== rows) {
      throw new InputError(
        `Column ${quoted(name)} must be an array of ${rows} values, like ${quoted(entries[0][0])}. Use null for a missing value.`,
      );
    }
  }
  return tableOf(
    rows,
    entries.map(([name, cells]) => toColumn(name, cells)),
  );
}

export function tableFromRows(rows: Rows): Table {
  return tableOf(rows.length, columnsOfRows(rows));
}

/** A plain object. Some database drivers make theirs without a prototype. */
export function isNested(cell: unknown): cell is object {
  if (typeof cell !== "object" || cell === null) return false;
  return [Object.prototype, null].includes(Object.getPrototypeOf(cell));
}

/** Rows that each bring new names would otherwise take time and memory by the square. */
export function checkFields(fields: number, rows: number): void {
  const most = Math.min(MOST_COLUMNS, Math.max(1000, Math.floor(2e8 / rows)));
  if (fields <= most) return;
  const message = `The rows have more than the limit of ${formatCount(most)} different fields. Keep only those you need.`;
  throw new FileError({ message });
}

/** A nested object gives columns such as `user.name`. */
export function columnsOfRows(rows: Rows, before = 0): Column[] {
  const MOST_DEPTH = 4;
  const columns = new Map<string, Cell[]>();
  const add = (fields: object, index: number, prefix: string, depth: number): void => {
    for (const key in fields) {
      const [name, cell] = [prefix + key, (fields as Record<string, Cell>)[key]];
      if (isNested(cell) && depth < MOST_DEPTH) add(cell, index, `${name}.`, depth + 1);
      else (columns.get(name) ?? begin(name))[index] = cell;
    }
  };
  const begin = (name: string): Cell[] => {
    checkFields(columns.size + 1, before + rows.length);
    const cells = new Array<Cell>(rows.length);
    columns.set(name, cells);
    return cells;
  };
  rows.forEach((row, index) => {
    if (typeof row !== "object" || row === null || Array.isArray(row)) {
      throw new InputError(
        `Row ${before + index + 1} must be an object with a property for each column.`,
      );
    }
    add(row, index, "", 0);
  });
  return Array.from(columns, ([name, cells]) => toColumn(name, cells));
}

export function toColumn(given: string, cells: ArrayLike<Cell>): Column {
  const name = given.normalize().trim();
  if (cells instanceof Float64Array) return { name, numbers: cells };
  const numbers = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row] ?? Number.NaN;
    if (typeof cell !== "number") return toCodedColumn(name, cells);
    numbers[row] = cell;
  }
  return { name, numbers };
}

function textOf(cell: Cell): string {
  if (cell instanceof Date) return cell.toJSON()?.replace("T00:00:00.000Z", "") ?? "";
  return isNested(cell)
    ? JSON.stringify(cell, (_, value) => (typeof value === "bigint" ? String(value) : value))
    : String(cell ?? "").trim();
}

function toCodedColumn(name: string, cells: ArrayLike<Cell>): CodedColumn & ColumnNotes {
  const [known, distinct]: [Map<Cell, number>, Cell[]] = [new Map(), []];
  const codes = new Uint32Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    // Among many documents, repeats are too rare to be worth looking for.
    const isDocument = distinct.length > 256 && typeof cell === "string" && cell.length > 250;
    const code = isDocument ? undefined : known.get(cell);
    codes[row] = code ?? distinct.push(cell) - 1;
    if (code === undefined && !isDocument) known.set(cell, codes[row]);
  }
  const lists = distinct.filter(Array.isArray);
  const hasComma = lists.some((list) => list.some((word) => String(word).includes(",")));
  const separator = lists.length === 0 ? undefined : hasComma ? "\t" : ",";
  // Among lists, a plain text is cut at its commas, whatever the lists hold.
  const plain = (cell: Cell): string =>
    hasComma ? textOf(cell).replaceAll(",", "\t") : textOf(cell);
  const texts = distinct.map((cell) =>
    Array.isArray(cell) ? cell.map(textOf).join(separator) : plain(cell),
  );
  return { name, values: packStrings(texts), codes, separator };
}

export function namedTwice(name: string, headerLine?: number): FileError {
  const otherwise = headerLine
    ? " If this line is not the header, remove the lines above the header, or give --no-header."
    : "";
  return new FileError({
    message: `Two columns are named ${quoted(name)}. Rename one.${otherwise}`,
    line: headerLine,
  });
}
