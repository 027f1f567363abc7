// Spells an analysis as a command.
import { optionName } from "../engine/options.js";
import type { ColumnSummary } from "./columns.js";

export type OptionValue = string | number | boolean | readonly string[] | undefined;

/** A header may be a whole question, and then its number is easier to type. */
export function reference({ name, number }: ColumnSummary, all: ColumnSummary[]): string {
  const isPlain = /^[\p{L}_][\p{L}\p{N}_.]{0,23}$/u.test(name);
  // Where a column is itself called "#2", that would not mean the second.
  return isPlain || all.some((other) => other.name === `#${number}`) ? name : `#${number}`;
}

/** Neighbouring columns become a range. */
export function columnList(columns: ColumnSummary[], all: ColumnSummary[]): string {
  const runs: ColumnSummary[][] = [];
  for (const column of columns) {
    const run = runs.at(-1);
    if (run?.at(-1)?.number === column.number - 1) run.push(column);
    else runs.push([column]);
  }
  const spelled = (run: string[]): string =>
    run.length > 2 ? `${run[0]}:${run.at(-1)}` : run.join();
  return runs.map((run) => spelled(run.map((column) => reference(column, all)))).join();
}

/** One word for a POSIX shell, whatever it holds. */
function shellWord(text: string): string {
  return /^[\p{L}\p{N}_.,:/+-][\p{L}\p{N}_.,:/=+-]*$/u.test(text)
    ? text
    : `'${text.replaceAll("'", "'\\''")}'`;
}

function optionWords(key: string, value: OptionValue): string[] {
  const name = optionName(key);
  if (typeof value === "boolean") return [value ? name : `--no-${name.slice(2)}`];
  return [value ?? []]
    .flat()
    .map((entry) => name + (/^-/.test(`${entry}`) ? "=" : " ") + shellWord(`${entry}`));
}

/** An option that is a list repeats. */
export function commandFor(
  command: string,
  paths: readonly string[],
  options: Record<string, OptionValue>,
): string {
  return [
    `latentkit ${command}`,
    ...paths.map((path) => shellWord(/^-./.test(path) ? `./${path}` : path)),
    ...Object.entries(options).flatMap(([key, value]) => optionWords(key, value)),
    "--out result",
  ].join(" ");
}
