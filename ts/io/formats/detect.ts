// The first bytes tell a file's format, so neither its name nor an option has to.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are bytes of binary files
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
  [/^\s*(0\s*\n)*\d+[ \t]+\d+:\d+(?![:\d])(\s+\d+:\d+)*\s*(\n|$|\d+:?$)/, "LDA-C"],
];

export function detectFormat(head: Uint8Array): Format {
  const start = String.fromCharCode(...head).replace(/^\xef\xbb\xbf/, "");
  return SIGNATURES.find(([signature]) => signature.test(start))?.[1] ?? "CSV";
}
