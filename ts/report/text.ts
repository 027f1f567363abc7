// What every report says about how text was cleaned.
import { counted, formatCount, listed, quoted } from "../io/wording.js";
import type { TextSummary } from "../text/summary.js";
import { columns, percent, type ReportTable } from "./table.js";

export function vocabularySentence({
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
    `${counted(dropped.tooRare, "word")} with fewer than ${counted(minCount, "mention")}`,
    ...(common.length > 0
      ? [`the words in more than ${percent(maxShare, 0)} of the texts (${listed(common)})`]
      : []),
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
