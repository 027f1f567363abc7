// Columns that are put together from parts.
import { InputError } from "../engine/errors.js";
import type { CodedColumn } from "../engine/generated/protocol.js";
import { joinArrays } from "./chunks.js";
import { inParts, loadAll, type Shelf } from "./shelf.js";
import { packStrings, unpackStrings } from "./strings.js";
import {
  asCoded,
  type CodedPart,
  type Column,
  type ColumnNotes,
  type ColumnPart,
  namedTwice,
  partsOf,
} from "./table.js";
import { quoted } from "./wording.js";

type Coded = Pick<CodedColumn, "values" | "codes">;
type Notes = { name: string } & Omit<ColumnNotes, "parts">;

/** Parts of a column that have no more than this are answers, and share most of their values. */
const FEW = { values: 4096, bytes: 100_000 };
const MOST_BYTES_IN_MEMORY = 2 ** 31;
const [TAB, COMMA] = [9, 44];

function loadPart({ values, codes }: CodedPart): Coded {
  return { values: loadAll<Coded["values"]>(values), codes: codes.subarray() };
}

function shifted(parts: (Uint8Array | Uint32Array)[], steps: number[]): Uint32Array {
  const all = joinArrays(Uint32Array, parts);
  for (let part = 0, at = 0, shift = 0; part < parts.length; shift += steps[part++])
    for (const end = at + parts[part].length; at < end; at++) all[at] += shift;
  return all;
}

/** Each keeps its own values. */
export function stack(
  name: string,
  stored: CodedPart[],
): Coded & Pick<ColumnNotes, "valuesPerSource"> {
  if (stored.reduce((sum, { values }) => sum + values.bytes.length, 0) > MOST_BYTES_IN_MEMORY)
    throw new InputError(
      `Column ${quoted(name)} passes the limit of 2 GB for one that is held in memory. Use fewer rows.`,
    );
  const parts = stored.map(loadPart);
  const sizes = parts.map(({ values }) => values.ends.length);
  const bytes = parts.map(({ values }) => values.bytes);
  const ends = parts.map(({ values }) => values.ends);
  return {
    values: {
      bytes: joinArrays(Uint8Array, bytes),
      ends: shifted(
        ends,
        bytes.map(({ length }) => length),
      ),
    },
    codes: shifted(
      parts.map(({ codes }) => codes),
      sizes,
    ),
    valuesPerSource: sizes,
  };
}

function loadColumn(name: string, stored: CodedPart[]): Coded {
  const isVaried = ({ values: { ends, bytes } }: CodedPart): boolean =>
    ends.length > FEW.values || bytes.length > FEW.bytes;
  if (stored.some(isVaried)) return stack(name, stored);
  const parts = stored.map(loadPart);
  const known = new Map<string, number>();
  const codeOf = (text: string): number => known.get(text) ?? known.set(text, known.size).size - 1;
  const renumbered = parts.map(({ values }) => unpackStrings(values).map(codeOf));
  const rows = parts.reduce((sum, { codes }) => sum + codes.length, 0);
  const all = new (known.size > 256 ? Uint32Array : Uint8Array)(rows);
  for (let part = 0, at = 0; part < parts.length; part++) {
    const [{ codes }, to] = [parts[part], renumbered[part]];
    for (let row = 0; row < codes.length; row++) all[at++] = to[codes[row]];
  }
  return { values: packStrings([...known.keys()]), codes: all };
}

export function shelvePart(shelf: Shelf, { values, codes }: Coded): CodedPart {
  return { values: shelf.putAll(values), codes: shelf.put(codes) };
}

export function columnInParts(notes: Notes, parts: CodedPart[]): CodedColumn & ColumnNotes {
  return inParts<CodedColumn & ColumnNotes, keyof Coded>(notes, parts, ["values", "codes"], () =>
    loadColumn(notes.name, parts),
  );
}

export function codedPartsOf(column: Column): CodedPart[] {
  return partsOf(column).map(codedPart);
}

function codedPart(part: ColumnPart): CodedPart {
  return "codes" in part ? part : asCoded({ name: "", numbers: part.numbers.subarray() });
}

export function hasValues(column: Column): boolean {
  return codedPartsOf(column).some(({ values }) => values.bytes.length > 0);
}

function tabbedPart({ values: { bytes, ends }, codes }: CodedPart): CodedPart {
  const subarray = (first?: number, end?: number): Uint8Array =>
    bytes.subarray(first, end).map((byte) => (byte === COMMA ? TAB : byte));
  return { values: { bytes: { length: bytes.length, subarray }, ends }, codes };
}

/** Lists of words, with tabs in place of the commas between them. */
export function tabbed(column: Column): Column {
  const [notes, parts] = [
    { name: column.name, separator: "\t" },
    codedPartsOf(column).map(tabbedPart),
  ];
  return column.parts ? columnInParts(notes, parts) : { ...notes, ...loadPart(parts[0]) };
}

/** Gathers parts of a table on a shelf. A part may lack some columns, or have numbers where others have text. */
export class ShelvedColumns {
  readonly #sizes: number[] = [];
  readonly #columns = new Map<string, (ColumnPart & Pick<Column, "separator">)[]>();

  constructor(private readonly shelf: Shelf) {}

  get width(): number {
    return this.#columns.size;
  }

  add(rows: number, columns: Column[]): void {
    for (const column of columns) {
      const parts = this.#columns.get(column.name) ?? [];
      if (parts[this.#sizes.length]) throw namedTwice(column.name);
      this.#columns.set(column.name, parts);
      parts[this.#sizes.length] =
        "codes" in column
          ? { ...shelvePart(this.shelf, column), separator: column.separator }
          : { numbers: this.shelf.put(column.numbers) };
    }
    this.#sizes.push(rows);
  }

  finish(): Column[] {
    return Array.from(this.#columns, ([name, found]): Column => {
      const parts = this.#sizes.map((length, index): (typeof found)[number] => {
        const subarray = (first = 0, end = length): Float64Array =>
          new Float64Array(end - first).fill(Number.NaN);
        return found[index] ?? { numbers: { length, subarray } };
      });
      const numbers = parts.flatMap((part) => ("numbers" in part ? [part.numbers] : []));
      if (numbers.length === parts.length) {
        const load = (): { numbers: Float64Array } => ({
          numbers: joinArrays(
            Float64Array,
            numbers.map((part) => part.subarray()),
          ),
        });
        return inParts<Extract<Column, { numbers: unknown }>, "numbers">(
          { name },
          parts,
          ["numbers"],
          load,
        );
      }
      const separator = ["\t", ","].find((one) => parts.some((part) => part.separator === one));
      return columnInParts(
        { name, separator },
        parts.map((part) => this.#asText(part, separator)),
      );
    });
  }

  /** Lists of words are joined by tabs in every part, if any has a word with a comma. */
  #asText(part: ColumnPart & Pick<Column, "separator">, separator?: string): CodedPart {
    if (!("codes" in part)) return shelvePart(this.shelf, codedPart(part) as Coded);
    return separator === "\t" && part.separator !== separator ? tabbedPart(part) : part;
  }
}
