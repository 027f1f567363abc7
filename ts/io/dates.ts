// Dates in the usual spellings, as whole days since 1970.
import { fault, type Reading } from "./cells.js";
import { type Column, cellTexts } from "./table.js";
import { quoted } from "./wording.js";

export type DateOrder = "dmy" | "mdy";

export const DAY_MILLISECONDS = 86_400_000;
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

export interface Dates {
  /** NaN where a row has no date that can be read. */
  days: Float64Array;
  /** The finest unit that every date has. */
  precision: "day" | "month" | "year";
}

type Parts = [year: number, month?: number, day?: number];

function monthNumber(name: string): number {
  return MONTHS.indexOf(name.slice(0, 3)) + 1;
}

function fullYear(digits: string): number {
  // As POSIX reads two digits.
  return Number(digits) + (digits.length > 2 ? 0 : Number(digits) < 69 ? 2000 : 1900);
}

/** Excel's days for 1990 to 2063, or seconds or milliseconds since 1970. None is like another date. */
function timeOfCount(text: string): number | undefined {
  const days = /^\d{5}([.,]\d+)?$/.test(text) ? Number.parseInt(text, 10) : 0;
  if (days >= 32_874 && days < 60_000) return (days - 25_569) * DAY_MILLISECONDS;
  if (/^(1[0-8]\d{8}|[3-9]\d{8})(\.\d+)?$/.test(text)) return 1000 * Number(text);
  return /^(1[0-8]\d{11}|[3-9]\d{11})$/.test(text) ? Number(text) : undefined;
}

function partsOf(given: string, order: DateOrder): Parts | undefined {
  const time = timeOfCount(given);
  const text = time === undefined ? given : new Date(time).toISOString();
  const date = text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /, "");
  let found =
    /^(\d{4})(\d\d)(\d\d)(?:$|[t ]|\d{6}$)/.exec(date) ??
    /^(\d{4})(0[1-9]|1[0-2])$/.exec(date) ??
    /^(\d{4})(?:[-/.년] ?(?:(\d\d?)(?:[-/.월] ?(?:(\d\d?)(?:$|[t .일,].*))?)?)?)?$/.exec(date);
  if (found)
    return [
      Number(found[1]),
      found[2] ? Number(found[2]) : undefined,
      found[3] ? Number(found[3]) : undefined,
    ];
  found =
    /^(?:(\d\d?)(?:st|nd|rd|th)?\.?[- ])?([a-z]{3,9})\.?,?[- ](\d{4}|\d\d)(?:$|[ ,]\s*\d\d?:)/.exec(
      date,
    );
  if (found)
    return [fullYear(found[3]), monthNumber(found[2]), found[1] ? Number(found[1]) : undefined];
  found = /^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})\b/.exec(date);
  if (found) return [Number(found[3]), monthNumber(found[1]), Number(found[2])];
  found = /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?:$|[ ,t])/.exec(date);
  if (!found) return undefined;
  const [day, month] = order === "dmy" ? [found[1], found[2]] : [found[2], found[1]];
  return [fullYear(found[3]), Number(month), Number(day)];
}

/** Whether some text is a date, in either order. */
export function isDate(text: string): boolean {
  return !Number.isNaN(dayOf(partsOf(text, "dmy"))) || !Number.isNaN(dayOf(partsOf(text, "mdy")));
}

function dayOf(parts: Parts | undefined): number {
  const [year, month = 1, day = 1] = parts ?? [Number.NaN];
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists =
    year >= 1000 && year < 2200 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists ? date.getTime() / DAY_MILLISECONDS : Number.NaN;
}

/** The column itself must show whether the day or the month comes first. It never guesses. */
export function readDates(reading: Reading, column: Column, order: DateOrder | undefined): Dates {
  const cells = cellTexts(column);
  const texts = [...new Set(cells)];
  const [dayFirst, monthFirst] = [order ?? "dmy", order ?? "mdy"].map((one) =>
    texts.map((text) => partsOf(text, one as DateOrder)),
  );
  const onlyIn = (one: (Parts | undefined)[], other: (Parts | undefined)[]): number =>
    one.findIndex((date, i) => !Number.isNaN(dayOf(date)) && Number.isNaN(dayOf(other[i])));
  const [dayProof, monthProof] = [onlyIn(dayFirst, monthFirst), onlyIn(monthFirst, dayFirst)];
  if (dayProof >= 0 && monthProof >= 0) {
    const message = `${quoted(texts[monthProof])} has the month first, but ${quoted(texts[dayProof])} has the day first. Write all dates one way, or give --date-order dmy or mdy.`;
    throw fault(reading, column, cells.indexOf(texts[monthProof]), message);
  }
  const unclear = texts.find((_, i) => Math.abs(dayOf(dayFirst[i]) - dayOf(monthFirst[i])) > 0);
  if (dayProof < 0 && monthProof < 0 && unclear !== undefined) {
    throw fault(
      reading,
      column,
      cells.indexOf(unclear),
      `${quoted(unclear)} could have the day or the month first. Give --date-order dmy or --date-order mdy.`,
    );
  }
  const parts = monthProof < 0 ? dayFirst : monthFirst;
  const valid = parts.flatMap((date) => (date && !Number.isNaN(dayOf(date)) ? [date] : []));
  if (valid.length === 0) {
    const row = Math.max(
      0,
      cells.findIndex((text) => text !== ""),
    );
    throw fault(
      reading,
      column,
      row,
      `${quoted(cells[row])} is not a date, and nor is any other cell here. Write dates like 2024-03-15.`,
    );
  }
  const days = new Map(texts.map((text, i) => [text, dayOf(parts[i])]));
  return {
    days: Float64Array.from(cells, (text) => days.get(text) ?? Number.NaN),
    precision: valid.some(([, month]) => !month)
      ? "year"
      : valid.some(([, , day]) => !day)
        ? "month"
        : "day",
  };
}
