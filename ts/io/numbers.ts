import type { CodedColumn } from "../engine/generated/protocol.js";
import { fault, isUsed, type Reading } from "./cells.js";
import { stringAt } from "./strings.js";
import { type Column, cellText } from "./table.js";
import { quoted } from "./wording.js";

/** What a role asks of a number, and what to tell the user when a cell falls short. */
export interface NumberRole {
  accepts(value: number): boolean;
  /** Follows the cell's text. */
  complaint: string;
  remedy: string;
}

/** A column as numbers, with NaN for missing. */
export async function readNumbers(
  reading: Reading,
  column: Column,
  role: NumberRole,
): Promise<Float64Array> {
  const { missing, table } = reading;
  const isCoded = "values" in column;
  const values = isCoded ? await parseValues(reading, column) : column.numbers.slice();
  const refused = new Set<number>();
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (missing.numbers.includes(value)) values[index] = Number.NaN;
    else if (
      Number.isNaN(value)
        ? isCoded && !missing.has(stringAt(column.values, index))
        : !role.accepts(value)
    ) {
      refused.add(index);
    }
  }
  const numbers = isCoded ? new Float64Array(table.rows) : values;
  for (let row = 0; row < table.rows; row++) {
    const index = isCoded ? column.codes[row] : row;
    const used = isUsed(reading, row);
    if (refused.size > 0 && used && refused.has(index)) {
      const text = cellText(column, row);
      const complaint = Number.isFinite(values[index]) ? role.complaint : "is not a number";
      const asMissing =
        text.length <= 20
          ? ` If it stands for no answer, give --missing=${/^[\w.-]+$/.test(text) ? text : quoted(text)}.`
          : "";
      throw fault(reading, column, row, `${quoted(text)} ${complaint}. ${role.remedy}${asMissing}`);
    }
    numbers[row] = used ? values[index] : Number.NaN;
  }
  return numbers;
}

/** Takes the decimal mark under which more of the column makes sense. */
async function parseValues(reading: Reading, column: CodedColumn): Promise<Float64Array> {
  const { engine, decimal, table } = reading;
  const { values } = column;
  const parse = (decimalComma: boolean): Promise<Float64Array> =>
    engine.call("numbers.parse", { values, decimalComma });
  if (decimal) return parse(decimal === "comma");
  const hasComma = values.bytes.includes(",".charCodeAt(0));
  if (!hasComma && table.delimiter !== ";") return parse(false);

  const [point, comma] = [await parse(false), await parse(true)];
  const failures = (numbers: Float64Array): number =>
    numbers.reduce((sum, value) => sum + Number(Number.isNaN(value)), 0);
  const lead = failures(comma) - failures(point);
  if (lead !== 0) return lead > 0 ? point : comma;
  const unclear = point.findIndex((value, index) => Math.abs(value - comma[index]) > 0);
  // Spreadsheets divide cells by semicolons exactly where the comma is the decimal mark.
  if (unclear < 0 || (hasComma && table.delimiter === ";")) return comma;
  const message = `${quoted(stringAt(values, unclear))} could be ${point[unclear]} or ${comma[unclear]}. Give --decimal point for the first, or --decimal comma for the second.`;
  throw fault(reading, column, column.codes.indexOf(unclear), message);
}
