import type { JSX } from "preact";
import { renderToString } from "preact-render-to-string";
import { isClassResult, type LcaSummary } from "../classes/result.js";
import type { ExpansionSummary } from "../expansion/result.js";
import type { LdaSummary, SampleSizeResult } from "../topics/result.js";
import type { VectorSummary } from "../vectors/vectors.js";
import type { DtmSummary } from "../words/dtm.js";
import type { CollocationResult } from "../words/result.js";
import { classFigureData } from "./class-figure-data.js";
import { analysisName } from "./class-methods.js";
import { ClassReport } from "./class-view.js";
import { selectedExpansion } from "./expansion-tables.js";
import { ExpansionReport } from "./expansion-view.js";
import { TOP_WORDS } from "./figure-names.js";
import type { FigureData } from "./page.js";
import { pairFigureData } from "./pair-figure-data.js";
import { SampleSizeReport, TopicReport } from "./topic-view.js";
import { VectorReport } from "./vector-view.js";
import { DtmReport, PairReport } from "./word-view.js";

export type Summary =
  | LcaSummary
  | LdaSummary
  | SampleSizeResult
  | DtmSummary
  | CollocationResult
  | ExpansionSummary
  | VectorSummary;

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:";

/**
 * The report of an analysis as one HTML page that opens offline.
 *
 * @example
 * await writeFile("report.html", await renderReport(result));
 */
export async function renderReport(summary: Summary): Promise<string> {
  const { script, style } = await import("#built/report-assets.js");
  const { name, view, data } = contentOf(summary);
  const title = renderToString(
    <title>
      {name}
      {summary.file && ` of ${summary.file}`}
    </title>,
  );
  // With no "<" left in the data, users' text cannot end the script element.
  const json = JSON.stringify(data ?? {}).replaceAll("<", "\\u003c");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
${title}
<style>${style}</style>
</head>
<body>
${renderToString(view)}
<script type="application/json" id="figure-data">${json}</script>
<script>${script}</script>
</body>
</html>
`;
}

function contentOf(summary: Summary): { name: string; view: JSX.Element; data?: FigureData } {
  if (isClassResult(summary)) {
    return {
      name: analysisName(summary),
      view: <ClassReport summary={summary} />,
      data: { classes: classFigureData(summary) },
    };
  }
  switch (summary.command) {
    case "lda": {
      const { fits, selected, topics, trends, groups } = summary;
      return {
        name: "Topics",
        view: <TopicReport summary={summary} />,
        data: { topics: { fits, selected, topics, trends, groups } },
      };
    }
    case "dtm": {
      const leaders = (["count", "documents", "tfIdf"] as const).flatMap((key) =>
        summary.vocabulary.toSorted((a, b) => b[key] - a[key]).slice(0, TOP_WORDS),
      );
      return {
        name: "Document-term matrix",
        view: <DtmReport summary={summary} />,
        data: { vocabulary: [...new Set(leaders)] },
      };
    }
    case "collocations":
      return {
        name: "Collocations",
        view: <PairReport result={summary} />,
        data: { pairs: pairFigureData(summary) },
      };
    case "expand": {
      const movement = selectedExpansion(summary).moved.map((value, t) => ({
        word: `${t + 1}: ${summary.base.topWords[t].slice(0, 3).join(", ")}`,
        value,
      }));
      return {
        name: "Topic expansion",
        view: <ExpansionReport summary={summary} />,
        data: { movement },
      };
    }
    case "vectors":
      return { name: "Word vectors", view: <VectorReport summary={summary} /> };
    case "sample-size":
      return {
        name: "Sample-size study",
        view: <SampleSizeReport result={summary} />,
        data: { study: summary },
      };
  }
}
