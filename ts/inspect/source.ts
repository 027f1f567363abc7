import { DELIMITER_NAMES } from "../io/formats/csv.js";
import type { Source } from "../io/table.js";
import { counted, quoted } from "../io/wording.js";

/** What was understood of one file. */
export function sourceSentence({
  name,
  format,
  rows,
  encoding,
  delimiter,
  headerLine,
  sheet,
}: Source): string {
  const named = [...DELIMITER_NAMES].find(([, character]) => character === delimiter)?.[0];
  const hasHeader = format === "CSV" || format === "workbook";
  const facts = [
    format,
    sheet && `sheet ${quoted(sheet)}`,
    // The standard's name for Windows' Korean encoding.
    encoding?.replace("EUC-KR", "CP949"),
    delimiter && `delimiter ${named ?? quoted(delimiter)}`,
    hasHeader && (headerLine ? `header on ${sheet ? "row" : "line"} ${headerLine}` : "no header"),
    counted(rows, "row"),
  ];
  return `${name ?? "The data"}: ${facts.filter(Boolean).join(", ")}.`;
}
