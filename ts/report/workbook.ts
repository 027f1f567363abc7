// The tables of a report as one Excel workbook.
import writeExcelFile, { type Cell } from "write-excel-file/universal";
import { counted } from "../io/wording.js";
import type { Format, ReportTable, TableCell } from "./table.js";

/** Longer tables are for programs to read, and would take seconds to write. */
const MOST_CELLS = 100_000;
/** Excel's own limit. */
const LONGEST_CELL = 32_767;

function numberFormat(format: Format): string | undefined {
  if (typeof format === "number") return format > 0 ? `0.${"0".repeat(format)}` : "0";
  return format === "percent" ? "0.0%" : undefined;
}

function cellOf(cell: TableCell, format: Format): Cell {
  if (typeof cell === "number")
    return Number.isFinite(cell) ? { value: cell, format: numberFormat(format) } : null;
  // Excel would read _x0041_ as the letter A.
  return cell?.slice(0, LONGEST_CELL).replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_") ?? null;
}

function sheetOf({ name, columns, rows }: ReportTable): { sheet: string; data: Cell[][] } & object {
  const shown = rows.slice(0, Math.floor(MOST_CELLS / columns.length));
  const rest = rows.length - shown.length;
  const width = (heading: string, j: number): number =>
    shown.reduce(
      (most, row) => Math.max(most, typeof row[j] === "string" ? row[j].length : 8),
      heading.length,
    );
  return {
    sheet: name,
    stickyRowsCount: 1,
    columns: columns.map(({ heading }, j) => ({ width: Math.min(70, width(heading, j) + 3) })),
    data: [
      columns.map(({ heading }) => ({ value: heading, fontWeight: "bold" })),
      ...shown.map((row) => row.map((cell, j) => cellOf(cell, columns[j].format))),
      ...(rest > 0 ? [[`${counted(rest, "more row is", "more rows are")} in ${name}.csv.`]] : []),
    ],
  } as { sheet: string; data: Cell[][] };
}

/** A sheet for each table. Text is stored as text, so none of it can be a formula. */
export async function workbookOf(tables: ReportTable[]): Promise<Uint8Array> {
  const blob = await writeExcelFile(tables.map(sheetOf)).toBlob();
  return new Uint8Array(await blob.arrayBuffer());
}
