import { type ClassFit, type LcaSummary, selectedFit } from "../classes/result.js";
import {
  columns,
  type Format,
  numberedColumns,
  type ReportTable,
  type TableCell,
} from "./table.js";
import { droppedTable } from "./text.js";

export function classColumns(k: number, format: Format): ReportTable["columns"] {
  return numberedColumns("Class", k, format);
}

export function fitTable({ fits, selected, settings }: LcaSummary): ReportTable {
  return {
    name: "fits",
    title: "Fit by number of classes",
    note: `Lower criteria are better, and ${settings.criterion.toUpperCase()} selects. Entropy is relative entropy: 1 means that every row's class is certain. "At best" counts the starts that reached the best log-likelihood.`,
    columns: columns({
      Classes: "count",
      "Log-lik.": 2,
      Params: "count",
      AIC: 1,
      BIC: 1,
      CAIC: 1,
      SABIC: 1,
      Entropy: 3,
      Smallest: "percent",
      Starts: "count",
      "At best": "count",
    }),
    rows: fits.map((fit) => [
      ...[fit.k, fit.logLik, fit.parameters, fit.aic, fit.bic, fit.caic, fit.sabic, fit.entropy],
      ...[Math.min(...fit.shares), fit.starts.run, fit.starts.atBest],
    ]),
    marked: fits.findIndex((fit) => fit.k === selected),
  };
}

export function classTable(fit: ClassFit): ReportTable {
  const lengths = fit.texts.map(({ name }) =>
    fit.texts.length > 1 ? `Mean words (${name})` : "Mean words",
  );
  return {
    name: "classes",
    title: "Class sizes",
    note: `"Assigned" counts the rows for which the class is the most likely, and "Certainty" is their mean posterior probability of it.${lengths.length > 0 ? ' "Mean words" is the length of a text before any words were dropped.' : ""}`,
    columns: [
      ...columns({ Class: "count", Share: "percent", Assigned: "count", Certainty: 3 }),
      ...lengths.map((heading) => ({ heading, format: 1 })),
    ],
    rows: fit.shares.map((share, c) => [
      c + 1,
      share,
      fit.assigned[c],
      fit.averagePosteriors[c][c],
      ...fit.texts.map((text) => text.meanLength[c]),
    ]),
  };
}

export function itemTable({ k, items }: ClassFit): ReportTable {
  return {
    name: "items",
    title: "Probability of each answer",
    columns: [...columns({ Item: "text", Answer: "text" }), ...classColumns(k, 3)],
    rows: items.flatMap(({ name, levels, probabilities }) =>
      levels.map((level, l) => [name, level, ...probabilities.map((ofClass) => ofClass[l])]),
    ),
    isGrouped: true,
  };
}

export function meansTable({ k, counts, continuous }: ClassFit): ReportTable {
  return {
    name: "means",
    title: "Counts and measurements",
    columns: [...columns({ Column: "text", Estimate: "text" }), ...classColumns(k, "significant")],
    rows: [
      ...continuous.flatMap(({ name, means, variances }) => [
        [name, "mean", ...means],
        [name, "SD", ...variances.map(Math.sqrt)],
      ]),
      ...counts.flatMap(({ name, means, dispersion }) => [
        [name, "mean", ...means],
        ...(dispersion === undefined ? [] : [[name, "dispersion", ...means.map(() => dispersion)]]),
      ]),
    ],
    isGrouped: true,
  };
}

export function classificationTable({ k, averagePosteriors }: ClassFit): ReportTable {
  return {
    name: "classification",
    title: "Average posterior probabilities",
    note: "Each row averages over the respondents assigned to that class. Values near 1 on the diagonal mean well-separated classes.",
    columns: [...columns({ "Assigned to": "count" }), ...classColumns(k, 3)],
    rows: averagePosteriors.map((row, c) => [c + 1, ...row]),
  };
}

export function missingTable({ missingAnswers, rows }: LcaSummary): ReportTable {
  return {
    name: "missing",
    title: "Missing answers",
    columns: columns({ Column: "text", Missing: "count", Share: "percent" }),
    rows: missingAnswers
      .filter((entry) => entry.rows > 0)
      .map((entry) => [entry.column, entry.rows, entry.rows / rows.used]),
  };
}

/** What the file says about the indicators. */
export function labelTable({ missingAnswers }: LcaSummary): ReportTable {
  return {
    name: "labels",
    title: "Labels and declared missing codes",
    columns: columns({ Column: "text", Label: "text", "Declared missing": "text" }),
    rows: missingAnswers
      .filter(({ label, declaredMissing }) => label || declaredMissing)
      .map(({ column, label = "", declaredMissing = [] }) => [
        column,
        label,
        declaredMissing.join(", "),
      ]),
  };
}

function wordTable({ texts }: ClassFit, ranking: "frequent" | "distinctive"): ReportTable {
  return {
    name: `${ranking}-words`,
    title: `Most ${ranking} words`,
    columns: columns({ Text: "text", Class: "count", Rank: "count", Word: "text", Rate: 3, G2: 1 }),
    rows: texts.flatMap((text) =>
      text[ranking].flatMap((words, c) =>
        words.map(({ word, rate, g2 }, rank): TableCell[] => [
          text.name,
          c + 1,
          rank + 1,
          word,
          rate,
          g2,
        ]),
      ),
    ),
  };
}

function answerTable({ texts }: LcaSummary): ReportTable {
  return {
    name: "typical-answers",
    title: "Typical answers",
    columns: columns({ Text: "text", Class: "count", Answer: "text" }),
    rows: texts.flatMap(({ name, typicalAnswers = [] }) =>
      typicalAnswers.flatMap((answers, c) => answers.map((answer) => [name, c + 1, answer])),
    ),
  };
}

/** Every table that has any rows. */
export function classTables(summary: LcaSummary): ReportTable[] {
  const fit = selectedFit(summary);
  return [
    ...[fitTable, missingTable, labelTable, answerTable].map((table) => table(summary)),
    ...[classTable, itemTable, meansTable, classificationTable].map((table) => table(fit)),
    droppedTable(summary.texts),
    wordTable(fit, "frequent"),
    wordTable(fit, "distinctive"),
  ].filter((table) => table.rows.length > 0);
}
