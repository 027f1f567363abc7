// Analyses each different form once, on as many threads as pay.
import { startHelper } from "#platform";
import type { Engine } from "../../engine/engine.js";
import { loadAnalyser } from "./morphemes.js";
import { FormReader, type KoreanRules } from "./words.js";

/** About 25 ms of work. */
const BATCH = 500;
/** A helper takes as long to start as this many forms take to read, and 60 MB. */
const FORMS_PER_HELPER = 8000;
const MOST_HELPERS = 15;

export async function readForms(
  engine: Engine,
  forms: string[],
  rules: KoreanRules,
): Promise<string[]> {
  const analyses = new Array<string>(forms.length);
  let [next, done] = [0, 0];
  const work = async (read: (batch: string[]) => Promise<string[]>): Promise<void> => {
    while (next < forms.length) {
      const first = next;
      next += BATCH;
      for (const [index, words] of (await read(forms.slice(first, next))).entries()) {
        analyses[first + index] = words;
        done++;
      }
      engine.report({ stage: "Analysing Korean words", done, total: forms.length });
      await engine.breathe();
    }
  };
  const count = Math.min(
    engine.threads - 1,
    MOST_HELPERS,
    Math.floor(forms.length / FORMS_PER_HELPER),
  );
  const helpers = Array.from({ length: count }, () =>
    startHelper<string[], string[]>("korean-helper.js", rules),
  );
  const here = async (): Promise<void> => {
    const reader = new FormReader(await loadAnalyser(), rules);
    await work(async (batch) => batch.map((form) => reader.read(form)));
  };
  try {
    // This thread hands out work only between its own batches, so each helper keeps a few in hand.
    await Promise.all([here(), ...helpers.flatMap(({ ask }) => [work(ask), work(ask), work(ask)])]);
  } finally {
    next = forms.length;
    for (const { stop } of helpers) stop();
  }
  return analyses;
}
