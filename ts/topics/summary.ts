import { DEFAULT_SEED } from "../engine/options.js";
import { VERSION } from "../engine/version.js";
import type { Corpus } from "./corpus.js";
import type { CorpusSummary } from "./result.js";
import type { FitSettings } from "./trials.js";

/** `began` is when reading ended. */
export function summariseCorpus(
  corpus: Corpus,
  settings: FitSettings,
  seed: number | undefined,
  began: number,
): CorpusSummary {
  const { table, engine, warnings } = corpus.reading;
  return {
    version: VERSION,
    file: table.name,
    rows: table.rows,
    documents: corpus.documents,
    words: corpus.lexicon.keys.length,
    tokens: corpus.tokens,
    cleaning: corpus.cleaning,
    settings,
    backend: engine.backend,
    seed: seed ?? DEFAULT_SEED,
    warnings,
    timing: { readSeconds: table.readSeconds, fitSeconds: (performance.now() - began) / 1000 },
  };
}
