import { CRITERIA } from "../../classes/options.js";
import { likelyIndicators, likelyText } from "../../inspect/suggest.js";
import { columnsOf } from "../data/dataset.js";
import type { Analysis } from "./analyses.js";
import { NO_EXAMPLES, ROW_OUTPUT, SEED, TEXT_PREPARATION } from "./common-fields.js";
import { type Field, inSection, onlyIf } from "./fields.js";

const hasIndicator =
  (type: string): NonNullable<Field["when"]> =>
  ({ indicators }, dataset) => {
    const names = new Set((indicators as string[][]).flat());
    return columnsOf(dataset).some((column) => column.type === type && names.has(column.name));
  };

function sizes(label: string): Field {
  return {
    key: "k",
    label,
    kind: "text",
    hint: "A range such as 1-6 fits each size and selects the best. Or give one size.",
  };
}

const CLASS_FIELDS: Field[] = [
  ...inSection("Weights", [
    {
      key: "weights",
      label: "Frequencies",
      kind: "column",
      types: ["count"],
      usual: "None",
      hint: "How many people each row stands for.",
    },
    {
      key: "samplingWeights",
      label: "Survey weights",
      kind: "column",
      types: ["number"],
      usual: "None",
    },
  ]),
  ...onlyIf(hasIndicator("text"), [
    ...TEXT_PREPARATION,
    {
      key: "lengthExposure",
      label: "Ignore how much each person wrote",
      kind: "flag",
      gives: true,
      section: "Text preparation",
    },
  ]),
  ...inSection("Model and effort", [
    {
      key: "select",
      label: "Select the size by",
      kind: "choice",
      usual: "BIC",
      choices: CRITERIA.slice(1).map((criterion) => [criterion, criterion.toUpperCase()]),
    },
    {
      key: "countFamily",
      label: "Counts follow",
      kind: "choice",
      usual: "Poisson",
      choices: [["negbin", "Negative binomial"]],
      when: hasIndicator("count"),
    },
    { key: "starts", label: "Random starts", kind: "number", usual: "By the data" },
    { key: "maxIterations", label: "Most iterations", kind: "number", usual: "5000" },
    SEED,
    {
      key: "equalVariances",
      label: "Give a measurement one variance in all classes",
      kind: "flag",
      gives: true,
      when: hasIndicator("number"),
    },
  ]),
  ...ROW_OUTPUT,
  ...onlyIf(hasIndicator("text"), [NO_EXAMPLES]),
];

export const CLASS_ANALYSES: Analysis[] = [
  {
    command: "lca",
    question: "What kinds of respondent are there?",
    name: "Latent class analysis",
    about: "Finds groups that answer alike, from choices, counts, measurements and free text.",
    fields: [
      {
        key: "indicators",
        label: "Indicators",
        kind: "indicators",
        hint: "The answers that the classes should be about. Leave out background such as age.",
      },
      sizes("Number of classes"),
      ...CLASS_FIELDS,
    ],
    defaults: (columns) => {
      const likely = likelyIndicators(columns).concat(likelyText(columns) ?? []);
      return { indicators: [likely.map(({ name }) => name)], k: "1-6" };
    },
  },
];
