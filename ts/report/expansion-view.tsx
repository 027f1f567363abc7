import type { JSX } from "preact";
import type { ExpansionSummary } from "../expansion/result.js";
import { counted, listed } from "../io/wording.js";
import {
  expansionMethods,
  expansionSentence,
  floodSentence,
  joinedTable,
  joinedWords,
  ruleTable,
  selectedExpansion,
  unjoinedTable,
} from "./expansion-tables.js";
import { Figure, Page, Table } from "./parts.js";
import { percent } from "./table.js";

export function ExpansionReport({ summary }: { summary: ExpansionSummary }): JSX.Element {
  const { base, file, k } = summary;
  const { topWords, newTopWords, shares, moved } = selectedExpansion(summary);
  const joined = joinedWords(summary);
  const marked = (word: string, topic: number): JSX.Element | string =>
    newTopWords.includes(word) ? (
      <mark>{word}</mark>
    ) : base.topWords[topic].includes(word) ? (
      word
    ) : (
      <u>{word}</u>
    );
  return (
    <Page
      kicker={`Topic expansion${base.file ? ` of ${base.file}` : ""}${file ? ` with ${file}` : ""}`}
      title={`${counted(k, "topic")}, with ${counted(newTopWords.length, "new top word")}`}
      lead={expansionSentence(summary)}
      warnings={summary.warnings}
    >
      <section>
        <h2>Rules</h2>
        <Table table={ruleTable(summary)} />
      </section>
      <section>
        <h2>Topics before and after</h2>
        <Figure name="movement">
          How far each topic moved: one less the cosine between its words before and after.
        </Figure>
        <p class="note">
          The 30 most probable words. <mark>Marked</mark> words are new to the model, and{" "}
          <u>underlined</u> ones were known but have risen.
        </p>
        {topWords.map((words, t) => (
          <div class="change">
            <h3>
              Topic {t + 1}{" "}
              <span>{`${percent(base.shares[t])} → ${percent(shares[t])}, moved ${moved[t].toFixed(2)}`}</span>
            </h3>
            <p class="note">
              <b>Before</b> {base.topWords[t].join(", ")}
            </p>
            <p>
              <b>After</b> {words.map((word, rank) => [rank > 0 && ", ", marked(word, t)])}
            </p>
            {joined[t].length > 0 && (
              <p class="joined">
                <b>New words in it</b> {listed(joined[t], 16)}
              </p>
            )}
          </div>
        ))}
      </section>
      <section>
        <h2>New words</h2>
        <p>{floodSentence(summary)}</p>
        <Table table={joinedTable(summary)} />
        <Table table={unjoinedTable(summary)} />
      </section>
      <section>
        <h2>Methods</h2>
        <p>{expansionMethods(summary)}</p>
      </section>
    </Page>
  );
}
