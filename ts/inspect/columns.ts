// What a column seems to hold.
import { likelyMissingCodes, type Reading, weighCodes } from "../io/cells.js";
import { isDate, readDates } from "../io/dates.js";
import { labelled } from "../io/labels.js";
import { inOrder } from "../io/level-order.js";
import { answerKey, LONGEST_MISSING_CODE } from "../io/missing.js";
import { parseValues } from "../io/numbers.js";
import { codedPartsOf, columnInParts } from "../io/parts.js";
import { byteLengthAt, stringAt } from "../io/strings.js";
import { asCoded, type Column } from "../io/table.js";

export interface ColumnSummary {
  /** From 1. */
  number: number;
  name: string;
  label?: string;
  type: "id" | "categories" | "count" | "number" | "date" | "text" | "empty";
  missing: number;
  /** For categories, in their order. `code` is there if the file labels it. */
  levels?: { level: string; code?: string; rows: number }[];
  /** For counts and numbers. */
  range?: [number, number];
  /** For text. */
  meanCharacters?: number;
  /** Codes that stand apart from the other values, and are not declared missing. */
  likelyMissing: number[];
  declaredMissing?: string[];
}

const MOST_NUMBER_LEVELS = 11;
const MOST_TEXT_LEVELS = 40;
const LARGE_BYTES = 64e6;
/** A column with more different values than this is judged by so many of them. */
const SAMPLE = 5000;
/** Longer texts are compared as they are written, which is much quicker. */
const LONGEST_ANSWER = 300;

interface Answer {
  text: string;
  label: string;
  key: string;
  rows: number;
}

function levelsOf(answers: Answer[], column: Column): NonNullable<ColumnSummary["levels"]> {
  const commonFirst = answers.toSorted((a, b) => b.rows - a.rows);
  return inOrder(answers, column.valueLabels !== undefined).map((key) => {
    const same = commonFirst.filter((answer) => answer.key === key);
    const [{ text, label }] = same;
    const rows = same.reduce((sum, answer) => sum + answer.rows, 0);
    return { level: label.normalize(), code: label === text ? undefined : text, rows };
  });
}

function rangeOf(numbers: number[]): [number, number] {
  return [numbers.reduce((a, b) => Math.min(a, b)), numbers.reduce((a, b) => Math.max(a, b))];
}

/** A large text on disk is judged by its first part, and only its gaps are counted in the others. */
export async function summariseInParts(
  ...asked: Parameters<typeof summariseColumn>
): Promise<ColumnSummary> {
  const [reading, column, ...rest] = asked;
  const parts = column.parts ? codedPartsOf(column) : [];
  if (parts.reduce((bytes, { values }) => bytes + values.bytes.length, 0) < LARGE_BYTES)
    return summariseColumn(...asked);
  let first: ColumnSummary | undefined;
  let missing = 0;
  for (const part of parts) {
    const own = { ...reading, table: { ...reading.table, rows: part.codes.length }, warnings: [] };
    const summary = await summariseColumn(
      own,
      columnInParts({ name: column.name, separator: column.separator }, [part]),
      ...rest,
    );
    if (summary.type !== "empty") first ??= summary;
    if (first && first.type !== "text" && first.type !== "id") return summariseColumn(...asked);
    missing += summary.missing;
  }
  return first
    ? { ...first, label: column.label ?? undefined, missing }
    : summariseColumn(...asked);
}

async function summariseColumn(
  reading: Reading,
  given: Column,
  number: number,
  isId: boolean,
): Promise<ColumnSummary> {
  const column = asCoded(given);
  const { values, valueLabels, name } = column;
  const rowsOf = weighCodes({ ...reading, weights: undefined }, column.codes, values.ends.length);
  const parsed = await parseValues(reading, column).catch((unclear: Error) => {
    reading.warnings.push(unclear.message);
    return parseValues({ ...reading, decimal: "point" }, column);
  });
  const isMissing = (code: number): boolean => {
    if (!valueLabels && !Number.isNaN(parsed[code]))
      return reading.missing.numbers.includes(parsed[code]);
    if (byteLengthAt(values, code) > LONGEST_MISSING_CODE) return false;
    const text = stringAt(values, code);
    return reading.missing.has(text, labelled(valueLabels, text));
  };
  const present = [...rowsOf.keys()].filter((code) => rowsOf[code] > 0 && !isMissing(code));
  const answered = present.reduce((sum, code) => sum + rowsOf[code], 0);
  const answers = present.slice(0, SAMPLE).map((code): Answer => {
    const text = stringAt(values, code);
    const label = labelled(valueLabels, text);
    const key = label.length > LONGEST_ANSWER ? label : answerKey(label);
    return { text, label, key, rows: rowsOf[code] };
  });
  const numbers = present.map((code) => parsed[code]);
  const isNumeric = !numbers.some(Number.isNaN);
  const likelyMissing = isNumeric && !isId ? likelyMissingCodes(numbers) : [];
  const summary = {
    number,
    name,
    label: column.label ?? undefined,
    missing: reading.table.rows - answered,
    likelyMissing,
    declaredMissing: column.declaredMissing,
  };
  if (answered === 0) return { ...summary, type: "empty" };
  if (isId) return { ...summary, type: "id" };

  const distinct = new Set(answers.map(({ key }) => key)).size;
  const sampled = answers.reduce((sum, { rows }) => sum + rows, 0);
  const areDates = answers.filter(({ text }) => isDate(text)).length >= 0.95 * answers.length;
  const isNamedAsDate = /date|day|time|created|일자|날짜/i.test(name);
  if (areDates && (!isNumeric || isNamedAsDate || /^\d{8}$/.test(answers[0].text))) {
    try {
      readDates(reading, column, undefined);
    } catch (unclear) {
      reading.warnings.push((unclear as Error).message);
    }
    return { ...summary, type: "date" };
  }
  const isLabelled = answers.every(({ text, label }) => text !== label);
  const areFew = isNumeric
    ? distinct - likelyMissing.length <= MOST_NUMBER_LEVELS && numbers.every(Number.isInteger)
    : distinct <= MOST_TEXT_LEVELS && (distinct <= 5 || 2 * distinct <= sampled);
  if (areFew || (isLabelled && distinct <= 250))
    return { ...summary, type: "categories", levels: levelsOf(answers, column) };
  const isUnique = distinct === sampled && answered === reading.table.rows;
  if (isNumeric) {
    const areWhole = numbers.every(
      (value) => Number.isInteger(value) && (value >= 0 || likelyMissing.includes(value)),
    );
    const type = areWhole && isUnique && number === 1 ? "id" : areWhole ? "count" : "number";
    return { ...summary, type, range: rangeOf(numbers) };
  }
  const hasWords = answers.some(({ text }) => /[\s,]/.test(text));
  if (isUnique && !hasWords) return { ...summary, type: "id" };
  const characters = answers.reduce((sum, { text, rows }) => sum + text.length * rows, 0);
  return { ...summary, type: "text", meanCharacters: Math.round(characters / sampled) };
}
