import type { Strings } from "../engine/generated/protocol.js";
import { labelled } from "./labels.js";
import { loadAll } from "./shelf.js";
import { stringAt } from "./strings.js";
import { type Column, type ColumnPart, numberText, partsOf, rowsIn } from "./table.js";

/** Reads a column from top to bottom. It holds one part, and loads each only once. */
export class Cursor {
  readonly #parts: ColumnPart[];
  #part = 0;
  /** The first row of that part. */
  #start = 0;
  #values: Strings | undefined;

  constructor(readonly column: Column) {
    this.#parts = partsOf(column);
  }

  cells(first: number, end: number): string[] {
    if (first < this.#start) this.#moveTo(0, 0);
    const cells: string[] = [];
    while (this.#part < this.#parts.length) {
      const rows = rowsIn(this.#parts[this.#part]);
      const [from, to] = [Math.max(first - this.#start, 0), Math.min(end - this.#start, rows)];
      if (from < to) for (const cell of this.#cellsOfPart(from, to)) cells.push(cell);
      if (end <= this.#start + rows) break;
      this.#moveTo(this.#part + 1, this.#start + rows);
    }
    return cells;
  }

  /** With labels in place of the codes that have one. */
  labels(first: number, end: number): string[] {
    const [cells, { valueLabels }] = [this.cells(first, end), this.column];
    return valueLabels ? cells.map((code) => labelled(valueLabels, code)) : cells;
  }

  #moveTo(part: number, start: number): void {
    [this.#part, this.#start, this.#values] = [part, start, undefined];
  }

  #cellsOfPart(from: number, to: number): string[] {
    const part = this.#parts[this.#part];
    if (!("codes" in part)) return Array.from(part.numbers.subarray(from, to), numberText);
    this.#values ??= loadAll<Strings>(part.values);
    const [values, texts] = [this.#values, new Map<number, string>()];
    return Array.from(part.codes.subarray(from, to), (code) => {
      if (!texts.has(code)) texts.set(code, stringAt(values, code));
      return texts.get(code) as string;
    });
  }
}
