// The file in which `dtm` keeps tokenised text: JSON Lines, with a first line that describes it.
import { FileError } from "../../engine/errors.js";
import { Cursor } from "../cursor.js";
import { withFields } from "../shelf.js";
import { partsOf, rowsIn, type Table, type TableBody } from "../table.js";

export const PREPARED_FILE = "prepared.jsonl";
const KIND = "prepared text";
const FORMAT_VERSION = 1;

interface Description {
  latentkit: typeof KIND;
  formatVersion: number;
  roles: NonNullable<Table["roles"]>;
  separator?: string;
  options: object;
}

export function* preparedLines({ columns, roles = {} }: Table): Generator<string> {
  const text = columns.find(({ name }) => name === roles.text) ?? columns[0];
  const { separator, prepared: options = {} } = text;
  const description: Description = {
    latentkit: KIND,
    formatVersion: FORMAT_VERSION,
    roles,
    separator,
    options,
  };
  const keys = columns.map(({ name }) => `${JSON.stringify(name)}:`);
  yield `${JSON.stringify(description)}\n`;
  const cursors = columns.map((column) => new Cursor(column));
  let first = 0;
  for (const rows of partsOf(text).map(rowsIn)) {
    const cells = cursors.map((cursor) => cursor.labels(first, first + rows));
    for (let row = 0; row < rows; row++)
      yield `{${keys.map((key, column) => key + JSON.stringify(cells[column][row]))}}\n`;
    first += rows;
  }
}

export function isDescription(firstRow: object | undefined): firstRow is Description {
  return (firstRow as Partial<Description>)?.latentkit === KIND;
}

export function asPrepared(
  body: TableBody,
  { formatVersion, roles, separator, options }: Description,
): TableBody {
  if (formatVersion !== FORMAT_VERSION)
    throw new FileError({
      message: "This was prepared by another version of latentkit. Run dtm again.",
    });
  const columns = body.columns.map((column) =>
    column.name === roles?.text
      ? withFields(column, { separator, prepared: options ?? {} })
      : column,
  );
  return { ...body, columns, roles };
}
