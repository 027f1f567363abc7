import { Engine, type Provenance } from "../engine/engine.js";
import type { Counts } from "../engine/generated/protocol.js";
import { checkOptions } from "../engine/options.js";
import { VERSION } from "../engine/version.js";
import { beginReading, provenanceOf } from "../io/cells.js";
import { type Data, toTable } from "../io/read.js";
import { findLabelColumns, type RowLabels, readRowLabels } from "../io/row-labels.js";
import { ColumnFinder } from "../io/select.js";
import type { Column, Table } from "../io/table.js";
import { OWN_SEPARATOR } from "../text/corpus.js";
import {
  countWords,
  emptyRows,
  FOR_DOCUMENTS,
  type PreparedText,
  prepareText,
  textColumn,
} from "../text/documents.js";
import { DOCUMENT_CHECKS, type DocumentOptions } from "../text/options.js";
import { summariseText, type TextSummary } from "../text/summary.js";
import { REASONS, type Reason } from "../text/vocabulary.js";

export type DtmOptions = DocumentOptions;

export interface CleaningStep {
  step: string;
  /** Those with any word left. The first step counts every row. */
  documents: number;
  words: number;
  tokens: number;
}

/** What `--json` prints. */
export interface DtmSummary extends Provenance {
  command: "dtm";
  version: string;
  file?: string;
  rows: number;
  /** The rows that have any vocabulary word. */
  documents: number;
  words: number;
  tokens: number;
  /** The matrix's columns, most frequent first. `tfIdf` is `count` times `idf`. */
  vocabulary: { word: string; count: number; documents: number; idf: number; tfIdf: number }[];
  steps: CleaningStep[];
  cleaning: TextSummary;
}

export interface DtmResult extends DtmSummary {
  /** Sparse, with a row for each input row: its entries stand in `words` and `counts`, up to `ends[row]`. */
  matrix: Counts & RowLabels & { leftOut: { row: number; reason: string }[] };
  /** The input with its text cut into words. Every analysis takes it, and need not cut it again. */
  prepared: Table;
}

const STEPS: Record<Reason, string> = {
  "stop word": "Without stop words",
  "too short": "Without short words",
  "too rare": "Without rare words",
  "too common": "Without common words",
  "form of a common word": "Without their other forms",
  "beyond --max-words": "The most frequent words",
};

/**
 * Counts the words of each document. Unlike a model, it keeps the most common ones by default.
 *
 * @example
 * const { vocabulary, matrix, prepared } = await dtm(table, { text: "text" });
 * const topics = await lda(prepared, { k: 20 });
 */
export async function dtm(data: Data, options: DtmOptions = {}): Promise<DtmResult> {
  checkOptions(options, DOCUMENT_CHECKS);
  return Engine.use(options, async (engine) => {
    const table = await toTable(engine, data, options);
    const [reading, finder] = [beginReading(engine, table, options), new ColumnFinder(table)];
    const [column, labels] = [
      textColumn(reading, finder, options.text),
      findLabelColumns(finder, options),
    ];
    const text = await prepareText(reading, column, options, {
      ...FOR_DOCUMENTS,
      defaultMaxShare: 1,
      tokenTexts: true,
    });
    const { terms, vocabulary } = text;
    const counted = await countWords(text.corpus, vocabulary.keys);
    const leftOut = emptyRows(reading, counted);
    const documents = table.rows - leftOut.length;
    return {
      command: "dtm",
      version: VERSION,
      file: table.name,
      rows: table.rows,
      documents,
      words: vocabulary.keys.length,
      tokens: vocabulary.tokens,
      vocabulary: vocabulary.terms.map((term) => {
        const [count, idf] = [terms.counts[term], Math.log(documents / terms.documents[term])];
        return {
          word: terms.labels[term],
          count,
          documents: terms.documents[term],
          idf,
          tfIdf: count * idf,
        };
      }),
      steps: await cleaningSteps(text),
      cleaning: summariseText(text),
      matrix: { ...counted.counts, ...readRowLabels(labels), leftOut },
      prepared: preparedTable(text, column, labels.id),
      ...provenanceOf(reading),
    };
  });
}

async function cleaningSteps({
  corpus,
  terms,
  vocabulary,
  weights,
}: PreparedText): Promise<CleaningStep[]> {
  const { engine, table, excluded } = corpus.reading;
  // Each word gets the number of the step that drops it, and a document lasts as long as its last word.
  const lasts = new Uint8Array(terms.keys.length);
  for (const { term, reason } of vocabulary.dropped) lasts[term] = 1 + REASONS.indexOf(reason);
  for (const term of vocabulary.terms) lasts[term] = 1 + REASONS.length;
  const documentLasts = await engine.call("corpus.highest", {
    corpus: corpus.handle,
    values: lasts,
  });
  const after = (step: string, index: number): CleaningStep => {
    const counts = { step, documents: 0, words: 0, tokens: 0 };
    for (let term = 0; term < lasts.length; term++) {
      if (lasts[term] <= index) continue;
      counts.words++;
      counts.tokens += terms.counts[term];
    }
    for (let document = 0; document < weights.length; document++)
      if (documentLasts[document] > index) counts.documents += weights[document];
    return counts;
  };
  const cut = after(
    excluded.size > 0 ? "Without duplicates and excluded rows" : "Cut into words",
    0,
  );
  const read = { ...cut, step: "As read", documents: table.rows };
  for (const row of excluded.keys()) read.tokens += terms.lengths[corpus.column.codes[row]];
  const later = REASONS.flatMap((reason, index) =>
    lasts.includes(index + 1) ? after(STEPS[reason], index + 1) : [],
  );
  return [read, cut, ...later];
}

function preparedTable(
  { corpus, settings, tokeniser, tokenTexts }: PreparedText,
  given: Column,
  id?: Column,
): Table {
  const { table, excluded } = corpus.reading;
  if (!tokenTexts) throw new Error("The core gave no prepared text.");
  const empty = tokenTexts.ends.length - 1;
  const codes = new Uint32Array(corpus.column.codes).map((document, row) =>
    corpus.isMissing[document] || excluded.has(row) ? empty : document,
  );
  const separator = tokeniser.isOwn ? OWN_SEPARATOR : given.separator;
  const column = { name: given.name, values: tokenTexts, codes, separator, prepared: settings };
  return {
    ...table,
    columns: table.columns.map((other) => (other === given ? column : other)),
    roles: { ...table.roles, id: id?.name, text: given.name },
    excluded: undefined,
    warnings: [],
    readSeconds: 0,
  };
}
