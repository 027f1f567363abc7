// Rows as objects, which come one by one.

import type { Engine } from "../../engine/engine.js";
import { FileError } from "../../engine/errors.js";
import { ShelvedColumns } from "../parts.js";
import type { Shelf } from "../shelf.js";
import type { Spill } from "../spill.js";
import { type Column, checkFields, columnsOfRows, isNested } from "../table.js";

/** JavaScript has a few gigabytes for objects. */
const MOST_IN_MEMORY = { rows: 1e7, bytes: 1e9 };

const MOST_DEPTH = 8;

export class RowCollector {
  rows = 0;
  #waiting: object[] = [];
  #bytes = 0;
  #shelved: ShelvedColumns | undefined;

  constructor(private readonly spill: Spill) {}

  /** `bytes` is about its size as text. */
  push(row: object, bytes: number): void {
    this.#waiting.push(row);
    this.rows++;
    this.#bytes += bytes;
    const shelf = this.spill.after(bytes);
    if (shelf) this.#shelve(shelf);
    else if (this.#waiting.length > MOST_IN_MEMORY.rows || this.#bytes > MOST_IN_MEMORY.bytes)
      throw new FileError({
        message:
          "The rows pass the limit of 10 million or 1 GB in memory. Give --stream, or save them as CSV.",
      });
  }

  finish(): Column[] {
    return this.spill.shelf
      ? this.#shelve(this.spill.shelf).finish()
      : columnsOfRows(this.#waiting);
  }

  #shelve(shelf: Shelf): ShelvedColumns {
    const rows = this.#waiting;
    [this.#waiting, this.#bytes] = [[], 0];
    this.#shelved ??= new ShelvedColumns(shelf);
    this.#shelved.add(rows.length, columnsOfRows(rows, this.rows - rows.length));
    checkFields(this.#shelved.width, this.rows);
    return this.#shelved;
  }
}

function sizeOf(cell: unknown, depth = 0): number {
  if (typeof cell === "string") return cell.length + 1;
  if (typeof cell !== "object" || cell === null || depth > MOST_DEPTH) return 8;
  return Object.values(cell).reduce((sum: number, inner) => sum + sizeOf(inner, depth + 1), 1);
}

/** A producer may use its objects again. */
function copyOf<T>(cell: T, depth = 0): T {
  if (typeof cell !== "object" || cell === null || depth > MOST_DEPTH) return cell;
  if (Array.isArray(cell)) return [...cell] as T;
  if (cell instanceof Date) return new Date(cell) as T;
  if (!isNested(cell)) return cell;
  return Object.fromEntries(
    Object.entries(cell).map(([key, inner]) => [key, copyOf(inner, depth + 1)]),
  ) as T;
}

/** Each item is a row, a document's text, or a list of those. */
export async function readRows(
  engine: Engine,
  items: AsyncIterable<unknown> | Iterable<unknown>,
  spill: Spill,
): Promise<{ rows: number; columns: Column[] }> {
  const collector = new RowCollector(spill);
  for await (const item of items) {
    for (const row of Array.isArray(item) ? item : [item]) {
      const isRow = typeof row === "object" && row !== null && !Array.isArray(row);
      collector.push(
        typeof row === "string" ? { text: row } : isRow ? copyOf({ ...row }) : row,
        sizeOf(row),
      );
      if (collector.rows % 256 !== 0) continue;
      await engine.breathe();
      engine.report({ stage: "Reading, rows", done: collector.rows });
    }
  }
  return { columns: collector.finish(), rows: collector.rows };
}
