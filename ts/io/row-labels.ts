// What the file of results by row takes over from the input.
import { Cursor } from "./cursor.js";
import type { RowOptions } from "./row-options.js";
import type { ColumnFinder } from "./select.js";
import type { Column } from "./table.js";

export interface RowLabels {
  /** Absent if the data have no id column. */
  ids?: string[];
  /** The columns that `carry` names. */
  carried?: { name: string; cells: string[] }[];
}

export interface LabelColumns {
  id?: Column;
  carried: Column[];
}

/** Separate from `readRowLabels`, so that a wrong name is found before a long fit. */
export function findLabelColumns(finder: ColumnFinder, options: RowOptions): LabelColumns {
  const id = finder.id(options.id);
  return { id, carried: finder.list(options.carry, "--carry").filter((column) => column !== id) };
}

/** For the rows from `first` up to `end`. It is quickest from top to bottom. */
export function labelReader({ id, carried }: LabelColumns): {
  [Key in keyof Required<RowLabels>]: (first: number, end: number) => RowLabels[Key];
} {
  const [ids, cursors] = [id && new Cursor(id), carried.map((column) => new Cursor(column))];
  return {
    ids: (first, end) => ids?.cells(first, end),
    carried: (first, end) =>
      cursors.length > 0
        ? cursors.map((cursor) => ({ name: cursor.column.name, cells: cursor.labels(first, end) }))
        : undefined,
  };
}

export function readRowLabels(columns: LabelColumns): RowLabels {
  const { ids, carried } = labelReader(columns);
  return { ids: ids(0, Infinity), carried: carried(0, Infinity) };
}
