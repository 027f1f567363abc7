import { classCount } from "../classes/diagnostics.js";
import {
  type LcaSummary,
  type RankedWord,
  selectedFit,
  type TextProfile,
} from "../classes/result.js";
import { quoted } from "../io/wording.js";
import { replicationSentence, sampleSentence, selectionSentence } from "../report/class-methods.js";
import { classTable, fitTable, itemTable, meansTable } from "../report/class-tables.js";
import { vocabularySentence } from "../report/text.js";
import { paragraphs, renderTable, wrapped } from "./terminal.js";

const WORDS = 10;

function wordLists({ name, frequent, distinctive }: TextProfile): string {
  const line = (start: string, words: RankedWord[]): string[] =>
    words.length > 0
      ? [
          wrapped(
            words
              .slice(0, WORDS)
              .map(({ word }) => word)
              .join(", "),
            start,
          ),
        ]
      : [];
  const lines = frequent.flatMap((words, c) => [
    ...line(`  ${`Class ${c + 1}`.padEnd(9)}frequent     `, words),
    ...line(`${" ".repeat(11)}distinctive  `, distinctive[c]),
  ]);
  return [wrapped(`Words of ${quoted(name)}`), ...lines].join("\n");
}

export function lcaText(summary: LcaSummary): string {
  const fit = selectedFit(summary);
  const stopWords = summary.texts.some(({ dropped }) => dropped.stopWords.length > 0);
  const blocks = [
    wrapped(`Latent classes in ${summary.file ?? "the data"}: ${sampleSentence(summary)}.`),
    ...summary.texts.map((text) => wrapped(vocabularySentence(text))),
    stopWords
      ? wrapped(
          "--keep-words brings a word back, and --out lists the stop words in dropped-words.csv.",
        )
      : "",
    renderTable(fitTable(summary)),
    wrapped(`${selectionSentence(summary)} ${replicationSentence(fit)}`.trim()),
    renderTable({ ...classTable(fit), title: `The model of ${classCount(fit.k)}` }),
    renderTable(itemTable(fit)),
    renderTable(meansTable(fit)),
    ...fit.texts.map(wordLists),
  ];
  return paragraphs(blocks);
}
