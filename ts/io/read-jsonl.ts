import { FileError } from "../engine/errors.js";
import { type Chunks, wholeLines } from "./chunks.js";
import { type TableBody, tableFromRows } from "./table.js";

const decoder = new TextDecoder("utf-8", { fatal: true });

function decode(bytes: Uint8Array): string {
  try {
    return decoder.decode(bytes);
  } catch {
    throw new FileError({
      message: "JSON Lines must be UTF-8, and this file is not. Save it as UTF-8.",
    });
  }
}

function parseRow(text: string, line: number): object {
  // A long id would lose its last digits as a number.
  const withTextIds = /\d{16}/.test(text)
    ? text.replace(/"(?:[^"\\]|\\.)*"|(?<![\d.e+-])(\d{16,})(?![\d.e])/gi, (all, id) =>
        id ? `"${id}"` : all,
      )
    : text;
  try {
    const row: unknown = JSON.parse(withTextIds);
    if (typeof row === "object" && row !== null && !Array.isArray(row)) return row;
  } catch {
    // Gets the same message as any other line that is no object.
  }
  const message =
    "This line is not a whole JSON object. Each line must be one; if it is the last, the file may be cut off.";
  throw new FileError({ message, line });
}

export async function readJsonLines(chunks: Chunks): Promise<TableBody> {
  const [rows, lines]: [object[], number[]] = [[], []];
  for await (const { bytes, line } of wholeLines(chunks)) {
    for (const [offset, text] of decode(bytes).split("\n").entries()) {
      if (text.trim() === "") continue;
      rows.push(parseRow(text, line + offset));
      lines.push(line + offset);
    }
  }
  return {
    rows: rows.length,
    columns: tableFromRows(rows).columns,
    lines: Uint32Array.from(lines),
  };
}
