import type { Engine, Provenance } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import { labelled } from "./labels.js";
import { MissingCodes } from "./missing.js";
import type { RowOptions } from "./row-options.js";
import { unpackStrings } from "./strings.js";
import { type Column, isOnDisk, place, type Table } from "./table.js";
import { counted } from "./wording.js";

const ROWS_WORTH_A_COLLECTION = 50_000;

export type DecimalMark = "point" | "comma";

/** What is needed to give meaning to the cells of a table. */
export interface Reading {
  engine: Engine;
  table: Table;
  missing: MissingCodes;
  decimal?: DecimalMark;
  tokenise?: RowOptions["tokenise"];
  /** How many respondents each row stands for. A row of weight zero is not looked at. */
  weights?: Float64Array;
  /** Rows that are not analysed, whatever they hold, with the reason. Their weight is zero. */
  excluded: Map<number, string>;
  warnings: string[];
  /** Whether counts and results by row go to disk too. */
  streams: boolean;
  /** For a table made from another: where a cell came from, as messages say it. */
  locate?(column: Column, row: number): string;
  /** When the table was ready. */
  began: number;
}

export function beginReading(engine: Engine, table: Table, options: RowOptions): Reading {
  const reading: Reading = {
    engine,
    table,
    missing: new MissingCodes(options.missing),
    decimal: options.decimal,
    tokenise: options.tokenise,
    excluded: new Map(),
    warnings: [...table.warnings],
    streams: options.stream ?? isOnDisk(table),
    began: performance.now(),
  };
  if (table.excluded && !options.keepExcluded)
    exclude(
      reading,
      table.excluded,
      "that the file marks as duplicates or exceptions; --keep-excluded keeps them",
    );
  return reading;
}

/** Leaves rows out. `why` follows their number in a warning. */
export function exclude(reading: Reading, rows: Map<number, string>, why: string): void {
  if (rows.size === 0) return;
  reading.weights ??= new Float64Array(reading.table.rows).fill(1);
  for (const [row, reason] of rows) {
    reading.weights[row] = 0;
    reading.excluded.set(row, reason);
  }
  reading.warnings.push(`Left out: ${counted(rows.size, "row")} ${why}.`);
}

/** For an analysis that is to use little memory. */
export async function betweenStages({ engine, streams, table }: Reading): Promise<void> {
  if (streams && table.rows >= ROWS_WORTH_A_COLLECTION) await engine.releaseMemory();
}

/** For the end of an analysis. */
export function provenanceOf(
  { engine, table, warnings, began }: Reading,
  seed?: number,
): Provenance {
  return engine.provenance(began, { seed, warnings, readSeconds: table.readSeconds });
}

export function isUsed({ weights }: Reading, row: number): boolean {
  return weights === undefined || weights[row] > 0;
}

export function fault(
  { table, locate }: Reading,
  column: Column,
  row: number | undefined,
  message: string,
): InputError {
  const where = locate && row !== undefined ? locate(column, row) : place(table, column, row);
  return new InputError(`${where}: ${message}`);
}

/** A test of whether a row's cell stands for no answer. */
export function missingTest({ missing }: Reading, column: Column): (row: number) => boolean {
  const isMissing = (text: string): boolean =>
    missing.has(text, labelled(column.valueLabels, text));
  if ("values" in column) {
    const flags = unpackStrings(column.values).map(isMissing);
    return (row) => flags[column.codes[row]];
  }
  const codes = [
    ...missing.numbers,
    ...Object.keys(column.valueLabels ?? {}).filter(isMissing),
  ].map(Number);
  return (row) => Number.isNaN(column.numbers[row]) || codes.includes(column.numbers[row]);
}

/** The total weight of the rows that have each code. `codes` are those from the row `first` on. */
export function weighCodes(
  { weights }: Reading,
  codes: Uint8Array | Uint32Array,
  count: number,
  first = 0,
): Float64Array {
  const totals = new Float64Array(count);
  // A missing weight is NaN, which counts as zero.
  for (let row = 0; row < codes.length; row++)
    totals[codes[row]] += weights ? weights[first + row] || 0 : 1;
  return totals;
}

/** Codes such as 99 or −9 that stand apart from all the other numbers of a column. */
export function likelyMissingCodes(numbers: ArrayLike<number>): number[] {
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
  return [...found].filter((code) => least < most && (code < 0 ? least >= 0 : code > 3 * most));
}

export function warnOfMissingCodes(
  reading: Reading,
  column: Column,
  numbers: ArrayLike<number>,
): void {
  const apart = likelyMissingCodes(numbers);
  if (apart.length > 0) {
    reading.warnings.push(
      `${place(reading.table, column)}: ${apart.join(" and ")} may be a code for a missing answer. If so, give --missing=${apart}.`,
    );
  }
}

const USUAL_CODES = new Set([
  -9999, -999, -99, -98, -97, -88, -77, -9, -8, -7, 97, 98, 99, 997, 998, 999, 9998, 9999, 99999,
]);
