import type { JSX } from "preact";
import { counted } from "../io/wording.js";
import type { VectorSummary } from "../vectors/vectors.js";
import { Page, Table } from "./parts.js";
import { columns, type ReportTable } from "./table.js";
import { splittingSentence, vocabularySentence } from "./text.js";

export function neighbourTable({ neighbours }: VectorSummary): ReportTable {
  return {
    name: "neighbours",
    title: "Nearest neighbours, with the cosines of the centred vectors",
    columns: columns({ Word: "text", Neighbour: "text", Cosine: 3 }),
    rows: neighbours.flatMap(({ word, nearest }) =>
      nearest.map((other) => [word, other.word, other.cosine]),
    ),
    isGrouped: true,
  };
}

export function trainingSentence({ words, tokens, settings, seed }: VectorSummary): string {
  return `Vectors of ${settings.dimensions} dimensions for ${counted(words, "word")} were trained on ${counted(tokens, "token")} by skip-gram with 5 negative samples, a window of ${settings.window}, ${counted(settings.passes, "pass", "passes")} and seed ${seed}.`;
}

export function VectorReport({ summary }: { summary: VectorSummary }): JSX.Element {
  const { file, words, neighbours, cleaning, version } = summary;
  return (
    <Page
      kicker={`Word vectors${file ? ` of ${file}` : ""}`}
      title={`Vectors for ${counted(words, "word")}`}
      lead={trainingSentence(summary)}
      warnings={summary.warnings}
    >
      <section>
        <h2>Nearest neighbours</h2>
        <div class="cards">
          {neighbours.map(({ word, nearest }) => (
            <div class="card">
              <h3>{word}</h3>
              <p class="note">{nearest.map((other) => other.word).join(", ")}</p>
            </div>
          ))}
        </div>
        <Table table={neighbourTable(summary)} />
      </section>
      <section>
        <h2>Methods</h2>
        <p>{`The text was prepared with latentkit ${version}. ${splittingSentence(cleaning)} ${vocabularySentence(cleaning)}`}</p>
      </section>
    </Page>
  );
}
