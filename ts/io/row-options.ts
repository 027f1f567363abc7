import { callback, flag, oneOf, text, texts, textsOrNumbers } from "../engine/options.js";
import type { DecimalMark } from "./cells.js";
import { READ_CHECKS, type ReadOptions } from "./read.js";
import type { ColumnList } from "./select.js";

/** Options of every analysis that gives a result per row. */
export interface RowOptions extends ReadOptions {
  /** Codes for no answer, besides an empty cell, `NA`, `N/A` and `.`. */
  missing?: string | number | readonly (string | number)[];
  /** Settles numbers such as `1,234`. Default: whichever the column shows. */
  decimal?: DecimalMark;
  /** The column that names the rows. Default: one called `id` or the like. */
  id?: string;
  /** Columns of the input to put beside each row's result, or `*` for all. */
  carry?: ColumnList;
  /** Keeps the rows that a BigKinds export marks as duplicates or exceptions. */
  keepExcluded?: boolean;
  /** Your own function from a text to its words, in place of the built-in rules. */
  tokenise?: (text: string) => readonly string[] | Promise<readonly string[]>;
}

export const ROW_CHECKS = {
  ...READ_CHECKS,
  missing: textsOrNumbers,
  decimal: oneOf(["point", "comma"]),
  id: text,
  carry: texts,
  keepExcluded: flag,
  tokenise: callback,
};
