import { percent } from "../report/table.js";
import { vocabularySentence } from "../report/text.js";
import { corpusPhrase, scanSentence, stabilitySentence } from "../report/topic-methods.js";
import {
  groupTable,
  leadingWords,
  lostTable,
  sizeTable,
  slopeTable,
  topicFitTable,
} from "../report/topic-tables.js";
import type { CorpusSummary, LdaSummary, SampleSizeResult } from "../topics/result.js";
import { paragraphs, renderTable, wrapped } from "./terminal.js";

/** With more topics than this, a table with a column for each is too wide to read. */
const MOST_TOPIC_COLUMNS = 8;

function opening(summary: CorpusSummary): string[] {
  const { file, cleaning } = summary;
  return [
    wrapped(`Topics in ${file ?? "the data"}: ${corpusPhrase(summary)}.`),
    cleaning ? wrapped(vocabularySentence(cleaning)) : "",
  ];
}

export function ldaText(summary: LdaSummary): string {
  const topics = summary.topics.map((topic, t) =>
    wrapped(
      leadingWords(topic, 10),
      `${String(t + 1).padStart(5)} ${percent(topic.share).padStart(6)}  `,
    ),
  );
  const slopes = slopeTable(summary);
  return paragraphs([
    ...opening(summary),
    renderTable(topicFitTable(summary)),
    wrapped(scanSentence(summary)),
    ["Topic  Share  Most probable words", ...topics].join("\n"),
    wrapped(stabilitySentence(summary)),
    renderTable({
      ...slopes,
      title: `${slopes.title}, in points per ${summary.trends?.period}`,
      rows: slopes.rows.filter((row) => row.at(-1) !== "flat"),
    }),
    summary.selected <= MOST_TOPIC_COLUMNS ? renderTable(groupTable(summary)) : "",
  ]);
}

export function sampleSizeText(result: SampleSizeResult): string {
  return paragraphs([
    ...opening(result),
    renderTable(sizeTable(result)),
    renderTable(lostTable(result)),
    wrapped(result.conclusion),
  ]);
}
