import type { JSX } from "preact";
import { counted, quoted } from "../io/wording.js";
import type { DtmSummary } from "../words/dtm.js";
import type { Ranking } from "../words/measures.js";
import type { CollocationResult, Pair } from "../words/result.js";
import { frequencyTable, stepTable } from "./dtm-tables.js";
import { MOST_IN_FIGURE, NETWORK_PAIRS } from "./figure-names.js";
import {
  comparisonSentence,
  findingSentence,
  MEASURE_TABLE,
  measureName,
  pairMethods,
  rankedPairs,
  rankingTable,
  strengthOf,
} from "./pair-tables.js";
import { Figure, Page, SORTED_ROWS, Table } from "./parts.js";
import { splittingSentence, vocabularySentence } from "./text.js";

const SHOWN: Ranking[] = ["logLikelihood", "tScore", "phi", "chiSquared", "oeRatio", "pmi", "dice"];
const PARTNERS_WITH_LINES = 20;

export function DtmReport({ summary }: { summary: DtmSummary }): JSX.Element {
  const { file, documents, words, tokens, cleaning, version } = summary;
  return (
    <Page
      kicker={`Document-term matrix${file ? ` of ${file}` : ""}`}
      title={`${counted(words, "word")} in ${counted(documents, "document")}`}
      lead={`After cleaning, ${counted(tokens, "token")} remain.`}
      warnings={summary.warnings}
    >
      <section>
        <h2>Words</h2>
        <Figure name="top-words">
          The leading words by mentions, by the number of documents that have them, and by TF-IDF.
        </Figure>
        <Table table={frequencyTable(summary)} />
      </section>
      <section>
        <h2>Cleaning</h2>
        <Table table={stepTable(summary)} />
        <p>{`The text was prepared with latentkit ${version}. ${splittingSentence(cleaning)} ${vocabularySentence(cleaning)}`}</p>
      </section>
    </Page>
  );
}

/** The leaders by each measure, so that sorting gives that measure's true ranking. */
function leaders(pairs: Pair[], sort: Ranking): Pair[] {
  const best = (ranking: Ranking): Pair[] =>
    pairs.toSorted((a, b) => strengthOf(b, ranking) - strengthOf(a, ranking)).slice(0, SORTED_ROWS);
  return [...new Set([sort, "o11" as const, ...SHOWN].flatMap(best))];
}

function Lines({ pairs }: { pairs: Pair[] }): JSX.Element {
  return (
    <section>
      <h2>In context</h2>
      {pairs.slice(0, PARTNERS_WITH_LINES).map(({ a, b, o11, lines = [] }) => (
        <div class="card">
          <h3>
            {a} + {b} <span>{counted(o11, "time")}</span>
          </h3>
          {lines.map(({ before, match, after }) => (
            <blockquote dir="auto">
              {before}
              <mark>{match}</mark>
              {after}
            </blockquote>
          ))}
        </div>
      ))}
    </section>
  );
}

export function PairReport({ result }: { result: CollocationResult }): JSX.Element {
  const { kind, file, settings, comparison } = result;
  const [pairs, by] = [rankedPairs(result), measureName(settings.sort)];
  const title =
    kind === "keywords"
      ? `Keywords by ${settings.group}`
      : settings.word === undefined
        ? `Words that ${settings.avoiding ? "avoid each other" : "go together"}`
        : `The partners of ${quoted(settings.word)}`;
  const note = `The top ${SORTED_ROWS}. Choose a heading to rank by that measure. pairs.csv has every pair, with all measures and p-values.`;
  return (
    <Page
      kicker={`Collocations${file ? ` in ${file}` : ""}`}
      title={title}
      lead={findingSentence(result)}
      warnings={result.warnings}
    >
      {pairs.length > 0 && (
        <section>
          <h2>Ranking</h2>
          {kind === "keywords" && (
            <Figure name="keywords">
              The keywords of each group by {by}, for at most {MOST_IN_FIGURE} groups.
            </Figure>
          )}
          {kind !== "keywords" && pairs[0].b !== null && (
            <Figure name="network">
              The {Math.min(NETWORK_PAIRS, pairs.length)} strongest pairs by {by}. A thicker line is
              a stronger pair, and a larger circle a more frequent word.
            </Figure>
          )}
          <Table
            table={{
              ...rankingTable(result, leaders(pairs, settings.sort), SHOWN),
              title: "The strongest by each measure",
              note,
            }}
          />
        </section>
      )}
      {pairs[0]?.lines && <Lines pairs={pairs} />}
      <section>
        <h2>The measures</h2>
        {comparison && (
          <>
            <p>{comparisonSentence(result)}</p>
            <Figure name="correlations">
              Pearson correlations of the measures, clustered by average linkage. The frames mark
              the two groups.
            </Figure>
            <Figure name="scatter">
              Six measures against each other, with a dot for each pair or, if there are many, for
              an even sample. G² and O/E are on logarithmic scales, and the others on square roots.
            </Figure>
          </>
        )}
        <Table table={MEASURE_TABLE} />
      </section>
      <section>
        <h2>Methods</h2>
        <p>{pairMethods(result)}</p>
      </section>
    </Page>
  );
}
