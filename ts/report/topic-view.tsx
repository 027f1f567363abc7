import type { JSX } from "preact";
import { counted } from "../io/wording.js";
import type { CorpusSummary, LdaSummary, SampleSizeResult, Topic } from "../topics/result.js";
import { MOST_IN_FIGURE, MOST_TOPIC_PANELS } from "./figure-names.js";
import { classColour } from "./palette.js";
import { Figure, Page, Quotes, Table } from "./parts.js";
import {
  corpusPhrase,
  sampleSizeMethods,
  scanSentence,
  stabilitySentence,
  topicMethods,
} from "./topic-methods.js";
import {
  corpusTable,
  groupTable,
  leadingWords,
  lostTable,
  periodTable,
  sizeTable,
  slopeTable,
  topicFitTable,
  topicLabel,
  topicTable,
  topicTag,
} from "./topic-tables.js";

function Methods({
  summary,
  paragraph,
}: {
  summary: CorpusSummary;
  paragraph: string;
}): JSX.Element {
  const stopWords = summary.cleaning?.dropped.stopWords ?? [];
  return (
    <section>
      <h2>Methods</h2>
      <p>{paragraph}</p>
      <Table table={corpusTable(summary)} />
      {stopWords.length > 0 && (
        <details>
          <summary>Dropped stop words</summary>
          <p class="note">{stopWords.join(", ")}.</p>
        </details>
      )}
    </section>
  );
}

function MapControls({ topics }: { topics: Topic[] }): JSX.Element {
  return (
    <>
      <label>
        Topic
        <select>
          {topics.map((topic, t) => (
            <option>{`${t + 1}: ${topicTag(topic)}`}</option>
          ))}
        </select>
      </label>
      <label>
        Relevance λ: distinctive
        <input type="range" min="0" max="1" step="0.1" value="0.6" />
        frequent
      </label>
    </>
  );
}

export function TopicReport({ summary }: { summary: LdaSummary }): JSX.Element {
  const { topics, fits, trends, groups, file } = summary;
  const onlyLargest =
    topics.length > MOST_TOPIC_PANELS ? ` Shown are the ${MOST_TOPIC_PANELS} largest topics.` : "";
  return (
    <Page
      kicker={`Topic model${file ? ` of ${file}` : ""}`}
      title={`${counted(summary.selected, "topic")} in ${counted(summary.documents, "document")}`}
      lead={`The model was fitted to ${corpusPhrase(summary)}. ${stabilitySentence(summary)}`}
      warnings={summary.warnings}
    >
      <section>
        <h2>Topics</h2>
        <Figure name="topic-map" controls={<MapControls topics={topics} />}>
          A circle's area is its topic's share of the tokens, and topics with like words lie close.
          The words of the chosen topic are ranked by relevance.
        </Figure>
        <Table table={topicTable(summary)} />
        <Figure name="topic-words">
          The most probable words of each topic, in per cent.{onlyLargest}
        </Figure>
        <Figure name="topic-clouds">
          Word clouds. Size shows a word's probability within its topic.{onlyLargest}
        </Figure>
        {topics[0].examples && (
          <details open={topics.length <= 12}>
            <summary>Example documents</summary>
            <div class="cards">
              {topics.map((topic, t) => (
                <Quotes
                  name={topicLabel(t, topic.name)}
                  share={topic.share}
                  colour={classColour(0)}
                  note={leadingWords(topic, 5)}
                  quotes={topic.examples ?? []}
                />
              ))}
            </div>
          </details>
        )}
      </section>
      {trends && (
        <section>
          <h2>Over time</h2>
          <Figure name="trends">
            Each topic's mean share of a document per {trends.period}. Larger dots stand for more
            documents, and each panel has its own scale.{onlyLargest}
          </Figure>
          {trends.slopes.length === 0 && (
            <p>A trend needs documents from at least three periods.</p>
          )}
          <Table table={slopeTable(summary)} />
          <Table table={periodTable(summary)} />
        </section>
      )}
      {groups && (
        <section>
          <h2>By “{groups.column}”</h2>
          <Figure name="groups">
            Each topic's mean share of a document, by group.
            {groups.groups.length > MOST_IN_FIGURE / 2 &&
              ` Shown are the ${MOST_IN_FIGURE / 2} largest groups.`}
            {groups.ungrouped > 0 &&
              ` Left out: ${counted(groups.ungrouped, "document")} without a group.`}
            {onlyLargest}
          </Figure>
          <Table table={groupTable(summary)} />
        </section>
      )}
      <section>
        <h2>Number of topics</h2>
        {fits.length > 1 && (
          <Figure name="topic-criteria">
            Criteria by number of topics. A ring marks the selected model.
          </Figure>
        )}
        <Table table={topicFitTable(summary)} />
        <p>{scanSentence(summary)}</p>
      </section>
      <Methods summary={summary} paragraph={topicMethods(summary)} />
    </Page>
  );
}

export function SampleSizeReport({ result }: { result: SampleSizeResult }): JSX.Element {
  return (
    <Page
      kicker={`Sample-size study${result.file ? ` of ${result.file}` : ""}`}
      title={`How many documents do ${result.k} topics need?`}
      lead={result.conclusion}
      warnings={result.warnings}
    >
      <section>
        <h2>Agreement by sample size</h2>
        <Figure name="sample-sizes">
          Agreement with the model of all {counted(result.documents, "document")}: the mean of{" "}
          {counted(result.repeats, "sample")} of each size, with its 95% interval.
        </Figure>
        <Table table={sizeTable(result)} />
      </section>
      <section>
        <h2>Which topics are lost first</h2>
        <Table table={lostTable(result)} />
      </section>
      <Methods summary={result} paragraph={sampleSizeMethods(result)} />
    </Page>
  );
}
