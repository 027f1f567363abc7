// The labels that SPSS and Stata give to codes.
import { answerKey, withoutEmptyDecimals } from "./missing.js";

export type ValueLabels = Readonly<Record<string, string>>;

/** Codes that share a label remain different answers, so theirs gets the code added. */
export function distinctLabels(given: [code: string, label: string][]): ValueLabels | undefined {
  const pairs = given.filter(([, label]) => /[^\s.-]/.test(label));
  const uses = new Map<string, number>();
  for (const [, label] of pairs) uses.set(answerKey(label), (uses.get(answerKey(label)) ?? 0) + 1);
  const distinct = pairs.map(([code, label]) => [
    code.trim(),
    uses.get(answerKey(label)) === 1 ? label.trim() : `${label.trim()} (${code})`,
  ]);
  return pairs.length > 0 ? Object.fromEntries(distinct) : undefined;
}

/** A code's label, or else the code. */
export function labelled(labels: ValueLabels | undefined, code: string): string {
  if (!labels || code === "") return code;
  const plain = withoutEmptyDecimals(code);
  return Object.hasOwn(labels, plain) ? labels[plain] : code;
}
