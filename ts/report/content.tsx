// Which view shows a result, in report.html and in the app.
import type { JSX } from "preact";
import { isClassResult } from "../classes/result.js";
import { classFigureData } from "./class-figure-data.js";
import { analysisName } from "./class-methods.js";
import { ClassReport } from "./class-view.js";
import { selectedExpansion } from "./expansion-tables.js";
import { ExpansionReport } from "./expansion-view.js";
import { TOP_WORDS } from "./figure-names.js";
import type { FigureData } from "./interaction.js";
import { pairFigureData } from "./pair-figure-data.js";
import type { Summary } from "./summary.js";
import { SampleSizeReport, TopicReport } from "./topic-view.js";
import { VectorReport } from "./vector-view.js";
import { DtmReport, PairReport } from "./word-view.js";

export function contentOf(summary: Summary): {
  name: string;
  view: JSX.Element;
  data?: FigureData;
} {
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
