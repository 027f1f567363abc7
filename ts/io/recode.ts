import { InputError } from "../engine/errors.js";
import { answerKey } from "./missing.js";

/** `from` is one answer, or a range of numbers such as `1-2`. */
export interface RecodeRule {
  from: string;
  to: string;
}

/** Reads `rating=1-2:low,3-5:high`. */
export function parseRecode(text: string): { column: string; rules: RecodeRule[] } {
  const [, column, list] = /^(.+?)=(.+)$/s.exec(text) ?? [];
  const matches = [...(list ?? "").matchAll(/\s*([^:]+?)\s*:\s*([^,:]*?)\s*(?:,|$)/gy)];
  if (matches.length === 0 || matches.map(([all]) => all).join("") !== list) {
    throw new InputError(`--recode must look like rating=1-2:low,3-5:high, not "${text}".`);
  }
  return { column, rules: matches.map(([, from, to]) => ({ from, to })) };
}

export function ruleCovers({ from }: RecodeRule, answer: string): boolean {
  const [key, wanted] = [answerKey(answer), answerKey(from)];
  const [, low, high] = /^(-?[\d.]+) ?- ?(-?[\d.]+)$/.exec(wanted) ?? [];
  const number = key === "" ? Number.NaN : Number(key.replace(",", "."));
  return key === wanted || (number >= Number(low) && number <= Number(high));
}
