import { VERSION } from "../engine/version.js";
import { provenanceOf } from "../io/cells.js";
import type { Corpus } from "./corpus.js";
import type { CorpusSummary } from "./result.js";
import type { FitSettings } from "./trials.js";

export function summariseCorpus(
  corpus: Corpus,
  settings: FitSettings,
  seed: number | undefined,
): CorpusSummary {
  const { table } = corpus.reading;
  return {
    version: VERSION,
    file: table.name,
    rows: table.rows,
    documents: corpus.documents,
    words: corpus.lexicon.keys.length,
    tokens: corpus.tokens,
    cleaning: corpus.cleaning,
    settings,
    ...provenanceOf(corpus.reading, seed),
  };
}
