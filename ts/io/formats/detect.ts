// The first bytes tell a file's format, so neither its name nor an option has to.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are bytes of binary files
import { FileError } from "../../engine/errors.js";
import type { Format } from "../table.js";

export const HEAD_BYTES = 4096;

const SIGNATURES: [RegExp, Format][] = [
  [/^(PK\x03\x04|\xd0\xcf\x11\xe0)/, "workbook"],
  [/^\$FL[23]/, "SPSS"],
  // Before Stata 13: a release number, a byte order and a 1.
  [/^(<stata_dta>|[f-s][\0-\x02]\x01)/, "Stata"],
  [/^PAR1[\0-\x1f]/, "Parquet"],
  [/^%%MatrixMarket/i, "Matrix Market"],
  [/^\s*(\{\s*["}]|\[\s*(\{|\]\s*$|\[[\s"\d-]|"))/, "JSON"],
  [/^\s*(0\s*[\r\n])*\d+[ \t]+\d+:\d+(?![:\d])(\s+\d+:\d+)*\s*([\r\n]|$|\d+:?$)/, "LDA-C"],
];

/** `ending` is that of the file's name. */
export function detectFormat(head: Uint8Array, ending = ""): Format {
  const start = String.fromCharCode(...head).replace(/^\xef\xbb\xbf/, "");
  const found = SIGNATURES.find(([signature]) => signature.test(start))?.[1];
  // Web services often call a web page a workbook.
  if (/^(\s*<(!doctype|html|\?xml|table|meta)\b|%PDF|\{\\rtf)/i.test(start)) {
    throw new FileError({
      message:
        "This is a web page or a document, and not a table. Open it in a spreadsheet, and save it as .xlsx or CSV.",
    });
  }
  // A file that is meant as JSON gets the messages for JSON.
  return found ?? (/^(json|jsonl|ndjson)$/.test(ending) && start.trim() !== "" ? "JSON" : "CSV");
}
