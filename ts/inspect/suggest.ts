// A first analysis for a table.
import type { Table } from "../io/table.js";
import type { ColumnSummary } from "./columns.js";

export interface Suggestion {
  command: "lca" | "lda";
  options: Record<string, string>;
}

const MOST_ITEM_LEVELS = 12;
/** Texts this long are documents, and not answers to a survey. */
const DOCUMENT_CHARACTERS = 400;

/** A header may be a whole question, and then its number is easier to type. */
function reference({ name, number }: ColumnSummary): string {
  return /^[\p{L}_][\p{L}\p{N}_.]{0,23}$/u.test(name) ? name : `#${number}`;
}

/** Neighbouring columns become a range. */
function columnList(columns: ColumnSummary[]): string {
  const runs: ColumnSummary[][] = [];
  for (const column of columns) {
    const run = runs.at(-1);
    if (run?.at(-1)?.number === column.number - 1) run.push(column);
    else runs.push([column]);
  }
  const spelled = (run: string[]): string =>
    run.length > 2 ? `${run[0]}:${run.at(-1)}` : run.join();
  return runs.map((run) => spelled(run.map(reference))).join();
}

export function suggest(table: Table, columns: ColumnSummary[]): Suggestion | undefined {
  if (table.counts || table.roles?.text) return { command: "lda", options: { k: "10" } };
  const isWeight = ({ name }: ColumnSummary): boolean => /weight|^wt|^wgt|가중치/i.test(name);
  const items = columns.filter(
    ({ levels = [], name }) =>
      levels.length > 1 && levels.length <= MOST_ITEM_LEVELS && name !== "file",
  );
  const numbers = columns.filter((column) => column.type === "number" && !isWeight(column));
  const [text] = columns
    .filter(({ type }) => type === "text")
    .sort((a, b) => (b.meanCharacters ?? 0) - (a.meanCharacters ?? 0));
  const isSurvey = items.length >= 3 || (!text && numbers.length >= 2);
  if (text && (!isSurvey || (text.meanCharacters ?? 0) > DOCUMENT_CHARACTERS)) {
    const date = columns.find(({ type }) => type === "date");
    const options = { text: reference(text), ...(date && { date: reference(date) }), k: "10" };
    return { command: "lda", options };
  }
  if (!isSurvey) return undefined;
  const [role, used] = items.length >= 3 ? ["items", items] : ["continuous", numbers];
  const missing = [...new Set(used.flatMap((column) => column.likelyMissing))].join();
  const options = {
    [role]: columnList(used),
    ...(text && { text: reference(text) }),
    ...(missing && { missing }),
    k: "1-6",
  };
  return { command: "lca", options };
}
