// A first analysis for a table.
import type { Table } from "../io/table.js";
import type { ColumnSummary } from "./columns.js";
import { columnList, reference } from "./command.js";

export interface Suggestion {
  command: "lca" | "lda";
  options: Record<string, string>;
}

const MOST_ITEM_LEVELS = 12;
/** Texts this long are documents, and not answers to a survey. */
const DOCUMENT_CHARACTERS = 400;

/** The column whose texts are the longest. */
export function likelyText(columns: ColumnSummary[]): ColumnSummary | undefined {
  return columns
    .filter(({ type }) => type === "text")
    .sort((a, b) => (b.meanCharacters ?? 0) - (a.meanCharacters ?? 0))[0];
}

/** A survey's items, or else its measurements. Empty if the table is no survey. */
export function likelyIndicators(columns: ColumnSummary[]): ColumnSummary[] {
  const isWeight = ({ name }: ColumnSummary): boolean => /weight|^wt|^wgt|가중치/i.test(name);
  const items = columns.filter(
    ({ type, levels = [], name }) =>
      type === "categories" &&
      levels.length > 1 &&
      levels.length <= MOST_ITEM_LEVELS &&
      name !== "file",
  );
  const numbers = columns.filter((column) => column.type === "number" && !isWeight(column));
  if (items.length >= 3) return items;
  return numbers.length >= 2 && !likelyText(columns) ? numbers : [];
}

export function suggest(table: Table, columns: ColumnSummary[]): Suggestion | undefined {
  if (table.counts || table.roles?.text) return { command: "lda", options: { k: "10" } };
  const [used, text] = [likelyIndicators(columns), likelyText(columns)];
  const textOption = text && { text: reference(text, columns) };
  if (text && (used.length === 0 || (text.meanCharacters ?? 0) > DOCUMENT_CHARACTERS)) {
    const date = columns.find(({ type }) => type === "date");
    const options = { ...textOption, ...(date && { date: reference(date, columns) }), k: "10" };
    return { command: "lda", options };
  }
  if (used.length === 0) return undefined;
  const missing = [...new Set(used.flatMap((column) => column.likelyMissing))].join();
  const options = {
    [used[0].type === "categories" ? "items" : "continuous"]: columnList(used, columns),
    ...textOption,
    ...(missing && { missing }),
    k: "1-6",
  };
  return { command: "lca", options };
}
