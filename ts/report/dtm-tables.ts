import type { DtmSummary } from "../words/dtm.js";
import { columns, type ReportTable } from "./table.js";

export function stepTable({ steps }: DtmSummary): ReportTable {
  return {
    name: "steps",
    title: "Counts after each cleaning step",
    note: "After the first step, a document counts as long as it has any word left.",
    columns: columns({ Step: "text", Documents: "count", Words: "count", Tokens: "count" }),
    rows: steps.map(({ step, documents, words, tokens }) => [step, documents, words, tokens]),
  };
}

export function frequencyTable({ vocabulary }: Pick<DtmSummary, "vocabulary">): ReportTable {
  return {
    name: "frequencies",
    title: "Word frequencies",
    note: "IDF is the natural logarithm of the number of documents over the number that have the word. TF-IDF is that times the word's count.",
    columns: columns({ Word: "text", Count: "count", Documents: "count", IDF: 3, "TF-IDF": 1 }),
    rows: vocabulary.map(({ word, count, documents, idf, tfIdf }) => [
      word,
      count,
      documents,
      idf,
      tfIdf,
    ]),
  };
}
