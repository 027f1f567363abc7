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
