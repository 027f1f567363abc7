// Results with an entry for each input row, which may be too large for memory.
import { type LabelColumns, labelReader, type RowLabels, readRowLabels } from "./row-labels.js";
import { inParts, withLazyFields } from "./shelf.js";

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
    const { ids, carried } = labelReader(labels);
    let [end, omitted] = [0, 0];
    for (const { rows, fields, load } of pieces) {
      const [firstRow, from] = [end, omitted];
      end += rows;
      while (leftOut[omitted]?.row < end) omitted++;
      const part = { ...fields, firstRow, leftOut: leftOut.slice(from, omitted) };
      // Each is read only if it is asked for: a carried text can be most of the input.
      withLazyFields(part, ["ids"], () => ({ ids: ids(firstRow, firstRow + rows) }));
      withLazyFields(part, ["carried"], () => ({ carried: carried(firstRow, firstRow + rows) }));
      yield withLazyFields(part, keys, load) as unknown as RowPart<Whole>;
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
