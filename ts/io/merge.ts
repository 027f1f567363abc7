// Several files as one table.
import { InputError } from "../engine/errors.js";
import type { CodedColumn } from "../engine/generated/protocol.js";
import { joinArrays } from "./chunks.js";
import { countsInParts, joinCounts } from "./counts.js";
import { answerKey } from "./missing.js";
import { stack, tabbed } from "./parts.js";
import { foldedName } from "./select.js";
import { inParts } from "./shelf.js";
import { packStrings } from "./strings.js";
import {
  asCoded,
  type Column,
  type ColumnNotes,
  type CountTable,
  partsOf,
  type Table,
} from "./table.js";
import { counted, listed, quoted } from "./wording.js";

type Merged = Omit<Table, "readSeconds">;

function constant(name: string, text: string, rows: number): CodedColumn {
  return { name, values: packStrings([text]), codes: new Uint8Array(rows) };
}

function joinColumns(
  columns: Column[],
  notes: Pick<Column, "name"> & Omit<ColumnNotes, "parts"> & Pick<CodedColumn, "label">,
): Column {
  const load = (): ReturnType<typeof stack> => stack(notes.name, columns.map(asCoded));
  if (!columns.some(({ parts }) => parts)) return { ...load(), ...notes };
  const keys = ["values", "codes", "valuesPerSource"] as const;
  return inParts<CodedColumn & ColumnNotes, (typeof keys)[number]>(
    notes,
    columns.flatMap(partsOf),
    keys,
    load,
  );
}

function joinCountTables(tables: CountTable[]): CountTable {
  if (!tables.some(({ parts }) => parts)) return joinCounts(tables);
  return countsInParts(tables.flatMap((table) => table.parts ?? [table]));
}

function mergedLabels(tables: Merged[], parts: (Column | undefined)[]): Column["valueLabels"] {
  const known = new Map<string, { label: string; file?: string }>();
  parts.forEach((column, index) => {
    for (const [code, label] of Object.entries(column?.valueLabels ?? {})) {
      const earlier = known.get(code) ?? { label, file: tables[index].name };
      if (answerKey(earlier.label) !== answerKey(label)) {
        throw new InputError(
          `In column ${quoted(column?.name ?? "")}, code ${code} means ${quoted(earlier.label)} in ${earlier.file} but ${quoted(label)} in ${tables[index].name}. Give the files the same codes and labels.`,
        );
      }
      known.set(code, earlier);
    }
  });
  return known.size > 0
    ? Object.fromEntries([...known].map(([code, { label }]) => [code, label]))
    : undefined;
}

/** A file's lists of words are joined by tabs if one of its words has a comma. Then all must be. */
function joinedAlike(columns: (Column | undefined)[]): (Column | undefined)[] {
  if (!columns.some((column) => column?.separator === "\t")) return columns;
  return columns.map((column) =>
    column?.separator === "," && !column.prepared ? tabbed(column) : column,
  );
}

function sharedTokenising([first, ...others]: Column[]): Pick<Column, "separator" | "prepared"> {
  const way = ({ separator, prepared }: Column): string => JSON.stringify([separator, prepared]);
  if (others.some((column) => way(column) !== way(first))) {
    throw new InputError(
      `The files' column ${quoted(first.name)} is cut into words in different ways. Merge the raw texts, and then prepare them.`,
    );
  }
  return { separator: first.separator, prepared: first.prepared };
}

/** For each name, its column in each table. Case and spacing count only where one table needs them. */
function matchColumns(tables: Merged[]): (Column | undefined)[][] {
  const areDistinct = tables.every(
    ({ columns }) => new Set(columns.map(({ name }) => foldedName(name))).size === columns.length,
  );
  const matched = new Map<string, (Column | undefined)[]>();
  tables.forEach(({ columns }, index) => {
    for (const column of columns) {
      const key = areDistinct ? foldedName(column.name) : column.name;
      const parts = matched.get(key) ?? tables.map(() => undefined);
      parts[index] = column;
      matched.set(key, parts);
    }
  });
  return [...matched.values()];
}

function gapWarnings(tables: Merged[], matched: (Column | undefined)[][]): string[] {
  return tables.flatMap(({ name }, index) => {
    const lacking = matched.filter((parts) => !parts[index]);
    if (index > 0 && matched.length > 0 && !matched.some((parts) => parts[0] && parts[index])) {
      throw new InputError(
        `${name} has no column in common with ${tables[0].name}. Files are merged by column name, so give them the same header.`,
      );
    }
    const names = lacking.map((parts) => quoted(parts.find(Boolean)?.name ?? "", 30));
    return names.length > 0
      ? `${name} lacks ${listed(names, 6)}, so its rows are missing there.`
      : [];
  });
}

/** Puts the rows of the tables below each other, by column name, and adds a column `file`. */
export function mergeTables(tables: Merged[]): Merged {
  const counts = tables.flatMap((table) => table.counts ?? []);
  if (counts.length > 0 && counts.length < tables.length)
    throw new InputError("Some of the files are word counts and some are tables. Give one kind.");
  const matched = matchColumns(tables);
  const warnings = [...tables.flatMap((table) => table.warnings), ...gapWarnings(tables, matched)];
  const columns = matched.map(joinedAlike).map((parts): Column => {
    const present = parts.flatMap((column) => column ?? []);
    const declared = [...new Set(present.flatMap((column) => column.declaredMissing ?? []))];
    const whole = parts.map((column, i) => column ?? constant("", "", tables[i].rows));
    return joinColumns(whole, {
      name: present[0].name,
      label: present.find((column) => column.label)?.label,
      ...sharedTokenising(present),
      valueLabels: mergedLabels(tables, parts),
      declaredMissing: declared.length > 0 ? declared : undefined,
    });
  });
  if (!columns.some(({ name }) => foldedName(name) === "file"))
    columns.push(
      joinColumns(
        tables.map(({ name = "", rows }) => constant("file", name, rows)),
        { name: "file" },
      ),
    );
  return {
    kind: "table",
    name: `${tables[0].name} and ${counted(tables.length - 1, "more file")}`,
    rows: tables.reduce((sum, { rows }) => sum + rows, 0),
    columns,
    counts: counts.length > 0 ? joinCountTables(counts) : undefined,
    lines: joinArrays(
      Uint32Array,
      tables.map(({ lines, rows }) => lines ?? new Uint32Array(rows).map((_, row) => row + 1)),
    ),
    roles: tables[0].roles,
    sources: tables.flatMap((table) => table.sources),
    warnings,
  };
}
