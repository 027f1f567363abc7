export type CsvCell = string | number | null | undefined;

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export function csvCell(cell: CsvCell): string {
  if (typeof cell === "number") return Number.isFinite(cell) ? String(cell) : "";
  // A leading apostrophe keeps a spreadsheet from running users' text as a formula.
  const text =
    /^\s*[=+\-@]|^[\t\r]/.test(cell ?? "") && !NUMBER.test(cell ?? "") ? `'${cell}` : (cell ?? "");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** CSV text in pieces, so that a large table is never one string. */
export function* csvChunks(
  header: readonly string[],
  rows: Iterable<readonly CsvCell[]>,
): Generator<string> {
  let chunk = `${header.map(csvCell).join(",")}\n`;
  for (const row of rows) {
    chunk += `${row.map(csvCell).join(",")}\n`;
    if (chunk.length > 1 << 16) {
      yield chunk;
      chunk = "";
    }
  }
  yield chunk;
}

/**
 * Excel reads a file as UTF-8 only if it starts with a byte-order mark. Plain ASCII needs none, and
 * some programs would take it for part of the first name. `cells` are all the file's texts.
 */
export function* forExcel(
  chunks: Iterable<string>,
  cells: readonly (readonly unknown[])[],
): Generator<string> {
  const isForeign = (cell: unknown): boolean => typeof cell === "string" && /[^\0-\x7f]/.test(cell);
  if (cells.some((list) => list.some(isForeign))) yield "\ufeff";
  yield* chunks;
}
