// Turns the best solution at one number of classes into a row of the fit table.
import type { Outcome } from "../engine/generated/protocol.js";
import type { LearnedText } from "../text/documents.js";
import type { Dataset } from "./dataset.js";
import { blocksOf, type ClassModel, largestFirst, textBlocksOf } from "./model.js";
import { describeIndicators, describeText } from "./profiles.js";
import type { ClassFit, TextProfile } from "./result.js";
import type { Search } from "./search.js";

export interface Fitted {
  fit: ClassFit;
  model: ClassModel;
}

/** Per row, times its weight: whether it has the text, its words, and its vocabulary words. */
function textMeasures(
  { counts, missing, lengths }: LearnedText,
  weights?: Float64Array,
): Float64Array[] {
  const kept = new Float64Array(lengths.length);
  for (let row = 0, entry = 0; row < kept.length; row++) {
    for (; entry < counts.ends[row]; entry++) kept[row] += counts.counts[entry];
  }
  const measures = [new Float64Array(missing).map((flag) => 1 - flag), lengths, kept];
  return weights
    ? measures.map((values) => values.map((value, row) => value * weights[row]))
    : measures;
}

export async function describeFit(
  data: Dataset,
  k: number,
  freeParameters: number,
  search: Search,
  best: Outcome,
): Promise<Fitted> {
  const { n, sets, dataset, reading } = data;
  const { engine, weights } = reading;
  const parameters = largestFirst(best.parameters, k);
  const { entropy, table, totals, agreements } = await engine.call("classes.classify", {
    dataset,
    parameters,
    values: data.texts.flatMap((text) => textMeasures(text, weights)),
    rivals: search.atBest < 2 ? search.rivals.map((rival) => rival.parameters) : [],
    withRows: false,
    threads: engine.threads,
  });

  const model: ClassModel = {
    model: "lca",
    classes: k,
    sets,
    missing: reading.missing.codes,
    parameters,
    meanWords: [],
  };
  const texts: TextProfile[] = [];
  for (const block of textBlocksOf(model)) {
    const [documents, allWords, vocabularyWords] = totals.slice(3 * texts.length);
    texts.push(await describeText(engine, block, { documents, allWords, vocabularyWords }));
    model.meanWords.push(vocabularyWords.map((total, c) => total / documents[c] || 0));
  }

  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const penalised = (penalty: number): number => -2 * best.logLik + penalty * freeParameters;
  const fit: ClassFit = {
    k,
    logLik: best.logLik,
    parameters: freeParameters,
    aic: penalised(2),
    bic: penalised(Math.log(n)),
    caic: penalised(Math.log(n) + 1),
    sabic: penalised(Math.log((n + 2) / 24)),
    entropy: entropy ?? null,
    shares: Array.from(parameters.subarray(0, k)),
    sharesSe: null,
    converged: best.converged,
    iterations: best.iterations,
    starts: {
      run: search.starts,
      atBest: search.atBest,
      refits: search.refits,
      agreement: agreements.length > 0 ? sum(agreements) / agreements.length : null,
    },
    assigned: table.map((row) => Math.round(sum(row) * 1e6) / 1e6),
    averagePosteriors: table.map((row) =>
      row.map((total) => (sum(row) > 0 ? total / sum(row) : null)),
    ),
    ...describeIndicators(blocksOf(model)),
    texts,
    topWords: texts[0]?.frequent.map((words) => words.map(({ word }) => word)),
  };
  return { fit, model };
}
