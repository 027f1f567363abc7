import type { Engine } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import type { MissingCodes } from "./missing.js";
import { type Column, place, type Table } from "./table.js";

export type DecimalMark = "point" | "comma";

/** What is needed to give meaning to the cells of a table. */
export interface Reading {
  engine: Engine;
  table: Table;
  missing: MissingCodes;
  decimal?: DecimalMark;
  /** How many respondents each row stands for. A row of weight zero is not looked at. */
  weights?: Float64Array;
  warnings: string[];
}

export function isUsed({ weights }: Reading, row: number): boolean {
  return weights === undefined || weights[row] > 0;
}

export function fault(
  { table }: Reading,
  column: Column,
  row: number | undefined,
  message: string,
): InputError {
  return new InputError(`${place(table, column, row)}: ${message}`);
}

/** The total weight of the rows that have each code. */
export function weighCodes(
  { weights }: Reading,
  codes: Uint8Array | Uint32Array,
  count: number,
): Float64Array {
  const totals = new Float64Array(count);
  // A missing weight is NaN, which counts as zero.
  for (let row = 0; row < codes.length; row++)
    totals[codes[row]] += weights ? weights[row] || 0 : 1;
  return totals;
}

/** Warns of a code such as 99 or −9 that stands apart from all the other numbers of a column. */
export function warnOfMissingCodes(
  reading: Reading,
  column: Column,
  numbers: ArrayLike<number>,
): void {
  const found = new Set<number>();
  let [least, most] = [Infinity, -Infinity];
  for (let i = 0; i < numbers.length; i++) {
    const value = numbers[i];
    if ((value < 0 || value > 90) && USUAL_CODES.has(value)) found.add(value);
    else if (!Number.isNaN(value)) {
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
  }
  const apart = [...found].filter(
    (code) => least < most && (code < 0 ? least >= 0 : code > 3 * most),
  );
  if (apart.length > 0) {
    reading.warnings.push(
      `${place(reading.table, column)}: ${apart.join(" and ")} may be a code for a missing answer. If so, give --missing=${apart}.`,
    );
  }
}

const USUAL_CODES = new Set([-9999, -999, -99, -98, -9, -8, 97, 98, 99, 998, 999, 9999]);
