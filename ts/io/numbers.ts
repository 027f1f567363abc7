import type { CodedColumn } from "../engine/generated/protocol.js";
import { fault, isUsed, type Reading } from "./cells.js";
import { stringAt, stringsBetween } from "./strings.js";
import { type Column, type ColumnNotes, cellText, place } from "./table.js";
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
  const labels = Object.entries(column.valueLabels ?? {});
  const missingNumbers = [
    ...missing.numbers,
    ...labels.flatMap(([code, label]) => (missing.has(code, label) ? Number(code) : [])),
  ];
  const renumbered = labels.find(([code, label]) => Math.abs(Number(label) - Number(code)) > 0);
  if (renumbered) {
    reading.warnings.push(
      `${place(table, column)}: The codes were used, although code ${renumbered[0]} has the label ${renumbered[1]}. If the labels are the values, convert them to numbers first.`,
    );
  }
  const refused = new Set<number>();
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (missingNumbers.includes(value)) values[index] = Number.NaN;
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

/** Each file of a merged table has its own decimal mark. */
export async function parseValues(
  reading: Reading,
  column: CodedColumn & ColumnNotes,
): Promise<Float64Array> {
  const parsed = new Float64Array(column.values.ends.length);
  let first = 0;
  for (const [source, size] of (column.valuesPerSource ?? [parsed.length]).entries()) {
    const delimiter = reading.table.sources[source]?.delimiter;
    parsed.set(await parsePart(reading, column, first, size, delimiter), first);
    first += size;
  }
  return parsed;
}

/** Takes the decimal mark under which more of the values make sense. */
async function parsePart(
  reading: Reading,
  column: CodedColumn,
  first: number,
  size: number,
  delimiter: string | undefined,
): Promise<Float64Array> {
  const { engine, decimal } = reading;
  const values = stringsBetween(column.values, first, first + size);
  const parse = (decimalComma: boolean): Promise<Float64Array> =>
    engine.call("numbers.parse", { values, decimalComma });
  if (decimal) return parse(decimal === "comma");
  const hasComma = values.bytes.includes(",".charCodeAt(0));
  if (!hasComma && delimiter !== ";") return parse(false);

  const [point, comma] = [await parse(false), await parse(true)];
  const failures = (numbers: Float64Array): number =>
    numbers.reduce((sum, value) => sum + Number(Number.isNaN(value)), 0);
  const lead = failures(comma) - failures(point);
  if (lead !== 0) return lead > 0 ? point : comma;
  const unclear = point.findIndex((value, index) => Math.abs(value - comma[index]) > 0);
  // Spreadsheets divide cells by semicolons exactly where the comma is the decimal mark.
  if (unclear < 0 || (hasComma && delimiter === ";")) return comma;
  const message = `${quoted(stringAt(values, unclear))} could be ${point[unclear]} or ${comma[unclear]}. Give --decimal point for the first, or --decimal comma for the second.`;
  throw fault(reading, column, column.codes.indexOf(first + unclear), message);
}
