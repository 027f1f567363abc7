import type { Engine } from "../engine/engine.js";
import { FileError, InputError } from "../engine/errors.js";
import type { CsvTable } from "../engine/generated/protocol.js";
import type { Chunks } from "./chunks.js";
import { cellText, type TableBody } from "./table.js";
import { quoted } from "./wording.js";

export interface FileOptions {
  /** The character between cells, or `tab`. Default: detected. */
  delimiter?: string;
  /** Such as `utf-8`, `windows-1252` or `cp949`. Default: detected. */
  encoding?: string;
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
  chunks: Chunks,
  { delimiter, encoding }: FileOptions,
): Promise<TableBody> {
  const reader = await engine.open("csv.open", { delimiter: delimiterByte(delimiter), encoding });
  for await (const bytes of chunks) await engine.call("csv.feed", { reader, bytes });
  const file = await engine.call("csv.finish", reader);
  refuseTotals(file);
  return {
    rows: file.lines.length,
    columns: nameColumns(file),
    lines: file.lines,
    delimiter: String.fromCharCode(file.delimiter),
    encoding: file.encoding,
  };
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

/** A spreadsheet's row of totals would pass for one more respondent, with huge values. */
function refuseTotals({ columns: [first, ...others], lines }: CsvTable): void {
  const last = lines.length - 1;
  if (last < 1 || others.length === 0 || first.codes.indexOf(first.codes[last]) < last) return;
  const label = cellText(first, last);
  if (/^((grand )?totals?|sum|합계|총계):?$/i.test(label)) {
    throw new FileError({
      message: `The last row is labelled ${quoted(label)}, so it is no respondent. Remove it.`,
      line: lines[last],
    });
  }
}
