// Results with an entry for each input row, which may be too large for memory.
import { type LabelColumns, labelReader, type RowLabels, readRowLabels } from "./row-labels.js";
import { inParts } from "./shelf.js";

export interface LeftOut {
  /** From 0. */
  row: number;
  reason: string;
}

export interface ByRow extends RowLabels {
  leftOut: LeftOut[];
}

/** Some rows of a result, in the same form. Those in `leftOut` keep their numbers in the whole. */
export type RowPart<Whole> = Omit<Whole, "parts"> & { firstRow: number };

export interface InParts<Whole> {
  /**
   * Present if the input was streamed, and the rows are on disk. It gives some thousands at a time,
   * whereas reading another field loads all of them.
   */
  readonly parts?: () => Generator<RowPart<Whole>>;
}

export function* eachRowPart<Whole extends InParts<Whole>>(
  whole: Whole,
): Generator<RowPart<Whole>> {
  if (whole.parts) yield* whole.parts();
  else yield { ...whole, firstRow: 0 };
}

/**
 * Only the latest part's fields are kept. If each part kept its own, they would outlast the quick
 * collections of garbage, and raise the peak of memory.
 */
function keepingLatest<Part, T>(load: (part: Part) => T): (part: Part) => T {
  let latest: { part: Part; loaded: T } | undefined;
  return (part) => {
    if (latest?.part !== part) latest = { part, loaded: load(part) };
    return latest.loaded;
  };
}

/** `known` stays in memory. `join` loads the fields that `keys` name. */
export function resultInParts<Whole extends ByRow & InParts<Whole>, Key extends keyof Whole>(
  known: Omit<Whole, Key | keyof RowLabels>,
  labels: LabelColumns,
  pieces: { rows: number; fields?: Partial<Whole>; load(): Pick<Whole, Key> }[],
  keys: readonly Key[],
  join: () => Pick<Whole, Key>,
): Whole {
  const { leftOut } = known as unknown as ByRow;
  function* parts(): Generator<RowPart<Whole>> {
    type Span = { first: number; end: number; load(): Pick<Whole, Key> };
    const [reader, own] = [labelReader(labels), keepingLatest(({ load }: Span) => load())];
    // Each is read only if it is asked for: a carried text can be most of the input.
    const getters: [PropertyKey, (span: Span) => unknown][] = [
      ["ids", keepingLatest(({ first, end }) => reader.ids(first, end))],
      ["carried", keepingLatest(({ first, end }) => reader.carried(first, end))],
      ...keys.map((key): [Key, (span: Span) => unknown] => [key, (span) => own(span)[key]]),
    ];
    let [first, omitted] = [0, 0];
    for (const { rows, fields, load } of pieces) {
      const [span, from] = [{ first, end: first + rows, load }, omitted];
      while (leftOut[omitted]?.row < span.end) omitted++;
      const part = { ...fields, firstRow: first, leftOut: leftOut.slice(from, omitted) };
      for (const [key, get] of getters)
        Object.defineProperty(part, key, { get: () => get(span), enumerable: true });
      yield part as unknown as RowPart<Whole>;
      first = span.end;
    }
  }
  const load = (): Whole => ({ ...join(), ...readRowLabels(labels) }) as Whole;
  return inParts<Whole, keyof Whole>(known, parts, [...keys, "ids", "carried"], load);
}

/** Every text that a file of these rows would hold. */
export function* labelTexts<Whole extends ByRow & InParts<Whole>>(
  whole: Whole,
): Generator<string[]> {
  yield whole.leftOut.map(({ reason }) => reason);
  for (const { ids = [], carried = [] } of eachRowPart(whole) as Iterable<RowLabels>) {
    yield ids;
    for (const { name, cells } of carried) yield* [[name], cells];
  }
}
