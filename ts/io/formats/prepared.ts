// The file in which `dtm` keeps tokenised text: JSON Lines, with a first line that describes it.
import { FileError } from "../../engine/errors.js";
import { labelledCells } from "../labels.js";
import type { Table, TableBody } from "../table.js";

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

export function* preparedLines({ columns, rows, roles = {} }: Table): Generator<string> {
  const { separator, prepared: options = {} } =
    columns.find(({ name }) => name === roles.text) ?? {};
  const description: Description = {
    latentkit: KIND,
    formatVersion: FORMAT_VERSION,
    roles,
    separator,
    options,
  };
  const [keys, cells] = [
    columns.map(({ name }) => `${JSON.stringify(name)}:`),
    columns.map(labelledCells),
  ];
  yield `${JSON.stringify(description)}\n`;
  for (let row = 0; row < rows; row++)
    yield `{${keys.map((key, column) => key + JSON.stringify(cells[column][row]))}}\n`;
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
    column.name === roles?.text ? { ...column, separator, prepared: options ?? {} } : column,
  );
  return { ...body, columns, roles };
}
