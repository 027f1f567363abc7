// What every report says about how text was cleaned.
import { counted, formatCount, listed, quoted } from "../io/wording.js";
import type { TextSummary } from "../text/summary.js";
import { columns, percent, type ReportTable } from "./table.js";

export function splittingSentence({ method }: TextSummary): string {
  const { isTokenised, korean, stem, dictionary, synonyms, phrases } = method;
  const steps = [
    stem && "English words were reduced to their Snowball stems",
    dictionary > 0 &&
      `${counted(dictionary, "dictionary entry was", "dictionary entries were")} kept whole`,
    synonyms > 0 && `${counted(synonyms, "set of synonyms was", "sets of synonyms were")} merged`,
    phrases > 0 &&
      `${counted(phrases, "collocation was", "collocations were")} joined into single terms`,
  ].filter((step) => step !== false);
  return [
    isTokenised
      ? "The text was already tokenised."
      : "Text was split at Unicode word boundaries and lower-cased.",
    korean &&
      `Korean was analysed with garu-ko, keeping ${listed(korean.pos)}, with compounds ${korean.splitCompounds ? "split" : "whole"}.`,
    steps.length > 0 && `${listed(steps)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function vocabularySentence({
  minDocuments,
  minLength,
  maxWords,
  name,
  documents,
  words,
  minCount,
  maxShare,
  dropped,
}: TextSummary): string {
  const common = dropped.tooCommon.map(({ word, share, reason }) =>
    reason === "too common"
      ? `${quoted(word)} in ${percent(share, 0)}`
      : `the related ${quoted(word)}`,
  );
  const removed = [
    counted(dropped.stopWords.length, "stop word"),
    ...(minCount > 1 || minDocuments
      ? [
          `${counted(dropped.tooRare, "word")} with fewer than ${counted(minCount, "mention")}${minDocuments ? ` or ${counted(minDocuments, "text")}` : ""}`,
        ]
      : []),
    ...(minLength ? [`the words of fewer than ${counted(minLength, "character")}`] : []),
    ...(common.length > 0
      ? [`the words in more than ${percent(maxShare, 0)} of the texts (${listed(common)})`]
      : []),
    ...(maxWords === words.after ? ["all but the most frequent"] : []),
  ];
  return `Of ${counted(words.before, "different word")} in ${counted(documents, "text")} of ${quoted(name)}, ${formatCount(words.after)} remained after dropping ${listed(removed)}.`;
}

export function droppedTable(texts: TextSummary[]): ReportTable {
  return {
    name: "dropped-words",
    title: "Dropped words",
    columns: columns({ Text: "text", Word: "text", Reason: "text" }),
    rows: texts.flatMap(({ name, dropped }) => [
      ...dropped.tooCommon.map(({ word, reason }) => [name, word, reason]),
      ...dropped.stopWords.map((word) => [name, word, "stop word"]),
    ]),
  };
}
