import { listOf } from "../engine/options.js";

const ALWAYS_MISSING = ["", "na", "n/a", "#n/a", ".", "nan", "null", "#null!"];
/** In bytes. A longer cell need not be decoded to know that it is an answer. */
export const LONGEST_MISSING_CODE = 40;

/** A whole number without the decimals that some programs add to it. */
export function withoutEmptyDecimals(text: string): string {
  return text.replace(/^([+\-−]?\d+)[.,]00?$/, "$1");
}

/** What is left of an answer when case, padding, Unicode form and a final full stop are set aside. */
export function answerKey(text: string): string {
  // Measurements and ids come by the million, and most are their own keys.
  if (/^(?:-?\d+\.\d{3,}|[a-z][a-z\d_]*)$/.test(text)) return text;
  const key = withoutEmptyDecimals(text.normalize("NFKC").replace(/\s+/g, " ").trim())
    .replace(/[‘’]/g, "'")
    .replace(/[−–—]/g, "-")
    .replace(/(?<=\p{L})\.$/u, "")
    .toLowerCase();
  return /^[+-]?\d{1,15}$/.test(key) ? String(Number(key)) : key;
}

/** Tells which cells stand for no answer. */
export class MissingCodes {
  /** The user's own codes. */
  readonly codes: string[];
  readonly numbers: number[];
  readonly #keys: Set<string>;

  constructor(codes: Parameters<typeof listOf>[0]) {
    this.codes = listOf(codes);
    this.numbers = this.codes.map(Number).filter(Number.isFinite);
    this.#keys = new Set([...ALWAYS_MISSING, ...this.codes.map(answerKey)]);
  }

  /** A label such as "N/A" does not make its code missing, unless the user says so. */
  has(text: string, label = text): boolean {
    const isNamed = (code: string): boolean => answerKey(code) === answerKey(label);
    return this.#keys.has(answerKey(text)) || (label !== text && this.codes.some(isNamed));
  }
}
