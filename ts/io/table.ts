import { InputError } from "../engine/errors.js";
import type { CodedColumn, Counts } from "../engine/generated/protocol.js";
import { packStrings, stringAt } from "./strings.js";
import { quoted } from "./wording.js";

export interface NumberColumn {
  name: string;
  label?: string | null;
  /** NaN is missing. */
  numbers: Float64Array;
}

export type Column = CodedColumn | NumberColumn;

/** Data as read, before any column has a role. */
export interface Table {
  kind: "table";
  /** The file's name, for messages. */
  name?: string;
  rows: number;
  columns: Column[];
  /** For a file of word counts, which has no columns. */
  counts?: Counts;
  /** The line of the file on which each row starts. */
  lines?: Uint32Array;
  delimiter?: string;
  encoding?: string;
  readSeconds: number;
}

/** What the reader of a format makes. */
export type TableBody = Omit<Table, "kind" | "name" | "readSeconds">;

export type Cell = string | number | boolean | bigint | Date | null | undefined;
export type Rows = readonly object[];
export type Columns = Readonly<Record<string, ArrayLike<Cell>>>;

export function cellText(column: Column, row: number): string {
  if ("values" in column) return stringAt(column.values, column.codes[row]);
  return Number.isNaN(column.numbers[row]) ? "" : String(column.numbers[row]);
}

export function cellTexts(column: Column): string[] {
  return Array.from("values" in column ? column.codes : column.numbers, (_, row) =>
    cellText(column, row),
  );
}

/** Where something is, as messages say it. */
export function place(table: Table, column?: Column, row?: number): string {
  const line =
    row === undefined ? undefined : table.lines ? `line ${table.lines[row]}` : `row ${row + 1}`;
  const parts = [table.name, line, column && `column ${quoted(column.name)}`];
  return parts.filter(Boolean).join(", ") || "The data";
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
  return {
    kind: "table",
    rows,
    columns: entries.map(([name, cells]) => toColumn(name, cells)),
    readSeconds: 0,
  };
}

export function tableFromRows(rows: Rows): Table {
  const columns: Record<string, Cell[]> = Object.create(null);
  rows.forEach((row, index) => {
    if (typeof row !== "object" || row === null || Array.isArray(row)) {
      throw new InputError(`Row ${index + 1} must be an object with a property for each column.`);
    }
    for (const name in row) {
      columns[name] ??= new Array(rows.length);
      columns[name][index] = (row as Record<string, Cell>)[name];
    }
  });
  return tableFromColumns(columns);
}

function toColumn(name: string, cells: ArrayLike<Cell>): Column {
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
  if (cell instanceof Date) return cell.toJSON() ?? "";
  return typeof cell === "object" && cell !== null && !Array.isArray(cell)
    ? JSON.stringify(cell)
    : String(cell ?? "").trim();
}

function toCodedColumn(name: string, cells: ArrayLike<Cell>): CodedColumn {
  const known = new Map<Cell, number>();
  const codes = new Uint32Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const code = known.get(cells[row]) ?? known.size;
    if (code === known.size) known.set(cells[row], code);
    codes[row] = code;
  }
  const texts = Array.from(known.keys(), textOf);
  return { name, values: packStrings(texts), codes };
}
