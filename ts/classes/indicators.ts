// Reads the columns of a table as the indicators of a model.
import { InputError } from "../engine/errors.js";
import type { Values } from "../engine/generated/protocol.js";
import { fault, type Reading, warnOfMissingCodes } from "../io/cells.js";
import { applyItem, learnItem, MISSING_LEVEL } from "../io/items.js";
import { type NumberRole, readNumbers } from "../io/numbers.js";
import { parseRecode, type RecodeRule } from "../io/recode.js";
import type { ColumnFinder } from "../io/select.js";
import { type Column, place } from "../io/table.js";
import { quoted } from "../io/wording.js";
import { applyText, type LearnedText, learnText } from "../text/documents.js";
import { columnNames, type IndicatorSet } from "./model.js";
import type { LcaOptions } from "./options.js";

const ROLES = ["items", "counts", "continuous", "text"] as const;
export type Roles = Record<(typeof ROLES)[number], Column[]>;

const COUNT: NumberRole = {
  accepts: (value) => Number.isInteger(value) && value >= 0 && value <= 1e9,
  complaint: "is not a count: a whole number from 0 to a billion",
  remedy: "Correct the cell, or move the column from --counts to --continuous, --items or --text.",
};

const MEASUREMENT: NumberRole = {
  accepts: (value) => Math.abs(value) <= 1e50,
  complaint: "is too large to be a measurement",
  remedy: "Correct the cell, or move the column from --continuous to --items or --text.",
};

/** Every word costs a parameter per class, so rare ones would drown the criteria. */
function defaultMinCount(texts: number): number {
  return Math.max(5, Math.round(Math.sqrt(texts) / 2));
}

export interface Indicators {
  sets: IndicatorSet[];
  values: Values[];
  texts: LearnedText[];
}

export function findRoles(
  finder: ColumnFinder,
  options: LcaOptions,
  weights: Column | undefined,
): Roles {
  const taken = new Map<Column, string>(weights ? [[weights, "the weights"]] : []);
  const entries = ROLES.map((role) => {
    const columns = finder.list(options[role], `--${role}`);
    for (const column of columns) {
      const other = taken.get(column);
      if (other)
        throw new InputError(
          `Column ${quoted(column.name)} is in both ${other} and --${role}. Give it one role.`,
        );
      taken.set(column, `--${role}`);
    }
    return [role, columns] as const;
  });
  if (entries.every(([, columns]) => columns.length === 0)) {
    throw new InputError(
      "Name the columns to find classes in, with --items, --counts, --continuous or --text.",
    );
  }
  return Object.fromEntries(entries) as Roles;
}

function findRecodes(
  finder: ColumnFinder,
  items: Column[],
  recode: LcaOptions["recode"],
): Map<Column, RecodeRule[]> {
  const rulesOf = new Map<Column, RecodeRule[]>();
  for (const { column: list, rules } of [recode ?? []].flat().map(parseRecode)) {
    for (const column of finder.list(list, "--recode")) {
      if (!items.includes(column)) {
        throw new InputError(
          `--recode names ${quoted(column.name)}, which is not one of the --items. Add it there.`,
        );
      }
      rulesOf.set(column, [...(rulesOf.get(column) ?? []), ...rules]);
    }
  }
  return rulesOf;
}

async function inTurn<T>(
  { engine }: Reading,
  columns: Column[],
  read: (column: Column, index: number) => T | Promise<T>,
): Promise<T[]> {
  const results: T[] = [];
  for (const column of columns) {
    await engine.breathe();
    results.push(await read(column, results.length));
  }
  return results;
}

async function learnNumbers(
  reading: Reading,
  column: Column,
  role: NumberRole,
): Promise<Float64Array> {
  const numbers = await readNumbers(reading, column, role);
  const first = numbers.find((value) => !Number.isNaN(value));
  const remedy = `Take it out of ${role === COUNT ? "--counts" : "--continuous"}.`;
  if (first === undefined)
    throw fault(reading, column, undefined, `Every value is missing. ${remedy}`);
  if (numbers.every((value) => value === first || Number.isNaN(value))) {
    const message = `Every value is ${first}, so it cannot tell classes apart.`;
    if (role === MEASUREMENT) throw fault(reading, column, undefined, `${message} ${remedy}`);
    reading.warnings.push(`${place(reading.table, column)}: ${message}`);
  }
  warnOfMissingCodes(reading, column, numbers);
  return numbers;
}

/** Works out levels and vocabularies from the data. */
export async function learnIndicators(
  reading: Reading,
  finder: ColumnFinder,
  roles: Roles,
  options: LcaOptions,
): Promise<Indicators> {
  const found: Indicators = { sets: [], values: [], texts: [] };
  const add = (set: IndicatorSet, values: Values): void => {
    if (columnNames(set).length === 0) return;
    found.sets.push(set);
    found.values.push(values);
  };
  const names = (columns: Column[]): string[] => columns.map((column) => column.name);

  const recodes = findRecodes(finder, roles.items, options.recode);
  const items = await inTurn(reading, roles.items, (column) =>
    learnItem(reading, column, recodes.get(column) ?? []),
  );
  add(
    { family: "categorical", items: items.map(({ item }) => item) },
    { levels: items.map(({ levels }) => levels) },
  );
  add(
    { family: options.countFamily ?? "poisson", columns: names(roles.counts) },
    {
      numbers: await inTurn(reading, roles.counts, (column) =>
        learnNumbers(reading, column, COUNT),
      ),
    },
  );
  add(
    {
      family: "normal",
      columns: names(roles.continuous),
      equalVariances: options.equalVariances ?? false,
    },
    {
      numbers: await inTurn(reading, roles.continuous, (column) =>
        learnNumbers(reading, column, MEASUREMENT),
      ),
    },
  );
  for (const column of roles.text) {
    const text = await learnText(reading, column, options, { defaultMinCount });
    const { tokeniser, vocabulary, counts, missing } = text;
    const { keys, words } = vocabulary;
    const givenLength = options.lengthExposure ?? false;
    add(
      { family: "text", column: column.name, tokeniser, keys, words, givenLength },
      { words: { counts, missing } },
    );
    found.texts.push(text);
  }
  return found;
}

/** Reads new data as a model's data were read. */
export async function applyIndicators(
  reading: Reading,
  finder: ColumnFinder,
  set: IndicatorSet,
): Promise<Values> {
  const columns = columnNames(set).map((name) => finder.one(name, "the model"));
  switch (set.family) {
    case "categorical":
      return {
        levels: await inTurn(reading, columns, (column, i) =>
          applyItem(reading, column, set.items[i]),
        ),
      };
    case "text":
      return { words: await applyText(reading, columns[0], set.tokeniser, set.keys) };
    default: {
      const role = set.family === "normal" ? MEASUREMENT : COUNT;
      return {
        numbers: await inTurn(reading, columns, (column) => readNumbers(reading, column, role)),
      };
    }
  }
}

/** For each column of a set, a test of whether a row has an answer. */
export function answeredTests(values: Values): ((row: number) => boolean)[] {
  if ("levels" in values)
    return values.levels.map((levels) => (row) => levels[row] !== MISSING_LEVEL);
  if ("numbers" in values)
    return values.numbers.map((numbers) => (row) => !Number.isNaN(numbers[row]));
  return [(row) => values.words.missing[row] === 0];
}
