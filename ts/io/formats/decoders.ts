// Formats that crates/decoders turns into text, which is then read like any other. They are
// decoded whole, so nothing would be gained by putting their rows on disk.
import type { Engine } from "../../engine/engine.js";
import { FileError } from "../../engine/errors.js";
import type { Failure } from "../../engine/generated/protocol.js";
import { instantiate } from "../../engine/modules.js";
import { type Chunks, chunksOf, wholeFile } from "../chunks.js";
import { distinctLabels } from "../labels.js";
import { Spill } from "../spill.js";
import type { Format, TableBody } from "../table.js";
import { listed, quoted } from "../wording.js";
import { readCsv } from "./csv.js";
import { readLdac } from "./ldac.js";
import type { FileOptions } from "./options.js";

/** As in crates/decoders. */
interface Notes {
  variables: { label: string; valueLabels: [string, string][]; missing: string[] }[];
  encoding: string | null;
  sheet: string | null;
  sheets: string[];
  lastRow: number | null;
  matrixColumns: number | null;
  warnings: string[];
}

async function decode(
  engine: Engine,
  chunks: Chunks,
  format: Format,
  { sheet, encoding }: FileOptions,
): Promise<[Chunks, Notes]> {
  const [call, file] = await Promise.all([
    instantiate("decoders", typeof WebAssembly === "undefined" ? "js" : "wasm"),
    wholeFile(chunks, format),
  ]);
  const request = JSON.stringify({
    format,
    sheet: sheet?.toString().normalize(),
    encoding: encoding && (await engine.call("encoding.name", encoding)),
  });
  let reply: ReturnType<typeof call>;
  try {
    reply = call(request, [file]);
  } catch {
    throw new FileError({
      message: `This ${format} file is damaged, or needs more than the limit of 4 GB of memory. Save it again, or as CSV.`,
    });
  }
  const { Ok, Err }: { Ok: Notes; Err?: Failure } = JSON.parse(reply.json);
  if (Err) throw new FileError(Err);
  return [chunksOf(reply.buffers[0] ?? ""), Ok];
}

const AS_DECODED = { delimiter: ",", encoding: "utf-8" };

export async function readWorkbook(
  engine: Engine,
  chunks: Chunks,
  options: FileOptions,
): Promise<TableBody> {
  const [text, { sheet, sheets, lastRow }] = await decode(engine, chunks, "workbook", options);
  const { rows, columns, source, warnings } = await readCsv(
    engine,
    text,
    {
      ...options,
      ...AS_DECODED,
    },
    new Spill(false),
  );
  const others = sheets.filter((name) => name !== sheet).map((name) => quoted(name, 31));
  if (options.sheet === undefined && others.length > 0)
    warnings.push(
      `The sheet ${quoted(sheet ?? "")} was read. --sheet chooses another: ${listed(others)}.`,
    );
  // A cell may hold line breaks, so the lines of the text are not the sheet's rows.
  const lines = new Uint32Array(rows).map((_, row) => (lastRow ?? 0) - rows + row + 1);
  const { headerLine } = source;
  return { rows, columns, lines, warnings, source: { headerLine, sheet: sheet ?? "", sheets } };
}

export async function readLabelled(
  engine: Engine,
  chunks: Chunks,
  format: "SPSS" | "Stata",
  options: FileOptions,
): Promise<TableBody> {
  const [text, { variables, encoding, warnings }] = await decode(engine, chunks, format, options);
  const { rows, columns } = await readCsv(
    engine,
    text,
    { ...AS_DECODED, header: true },
    new Spill(false),
  );
  const described = columns.map((column, index) => {
    const { label, valueLabels, missing } = variables[index];
    return {
      ...column,
      label: label.trim() || undefined,
      valueLabels: distinctLabels(valueLabels),
      declaredMissing: missing.length > 0 ? missing : undefined,
    };
  });
  return { rows, columns: described, warnings, source: { encoding: encoding ?? undefined } };
}

export async function readMatrixMarket(engine: Engine, chunks: Chunks): Promise<TableBody> {
  const [text, { matrixColumns }] = await decode(engine, chunks, "Matrix Market", {});
  const body = await readLdac(engine, text, new Spill(false)).catch((error: unknown) => {
    if (!(error instanceof FileError)) throw error;
    throw new FileError({
      message: "The matrix passes the limit of 10 million columns, or of a million in a cell.",
    });
  });
  return { ...body, matrixColumns: matrixColumns ?? undefined };
}
