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

/** A rule may name a code or its label. Numbers always mean codes. */
export function ruleCovers({ from }: RecodeRule, answer: string, label = answer): boolean {
  const [key, wanted] = [answerKey(answer), answerKey(from)];
  const [, low, high] = /^(-?[\d.]+) ?- ?(-?[\d.]+)$/.exec(wanted) ?? [];
  const number = key === "" ? Number.NaN : Number(key.replace(",", "."));
  const isLabel = answerKey(label) === wanted && Number.isNaN(Number(wanted));
  return key === wanted || isLabel || (number >= Number(low) && number <= Number(high));
}
