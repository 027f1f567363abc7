import { likelyText } from "../../inspect/suggest.js";
import type { Column, Dataset } from "../data/dataset.js";
import type { Analysis } from "./analyses.js";
import { NO_EXAMPLES, ROW_OUTPUT, SAVED_MODEL, SEED, TEXT_PREPARATION } from "./common-fields.js";
import { type Field, inSection, onlyIf, type Values } from "./fields.js";

const hasCounts = (_: Values, { inspection }: Dataset): boolean => inspection.counts !== undefined;
const hasText = (values: Values, dataset: Dataset): boolean => !hasCounts(values, dataset);

const TEXT: Field = {
  key: "text",
  label: "Column of text",
  kind: "column",
  types: ["text"],
  usual: "Choose a column",
  when: hasText,
};
export const VOCABULARY: Field = {
  key: "vocab",
  label: "Vocabulary",
  kind: "files",
  hint: "The file that lists the words of these counts, one on each line.",
  when: hasCounts,
};
const TOPIC_COUNT: Field = { key: "k", label: "Number of topics", kind: "text" };
const GROUP: Field = {
  key: "group",
  label: "Compare groups",
  kind: "column",
  types: ["categories"],
  usual: "No",
};

const DOCUMENTS = onlyIf(hasText, [
  ...TEXT_PREPARATION,
  ...inSection("Text preparation", [
    {
      key: "dropDuplicates",
      label: "Leave out documents that repeat an earlier one",
      kind: "flag",
      gives: true,
    },
    {
      key: "keepExcluded",
      label: "Keep the rows that BigKinds marks as excluded",
      kind: "flag",
      gives: true,
      when: (_, { roles }) => roles?.id === "뉴스 식별자",
    },
  ]),
]);

const EFFORT = inSection("Model and effort", [
  {
    key: "method",
    label: "Method",
    kind: "choice",
    usual: "Batch, unless the corpus is too large",
    choices: [
      ["batch", "Batch"],
      ["online", "Online: quicker, with less memory"],
    ],
  },
  { key: "passes", label: "Passes", kind: "number", usual: "Until convergence" },
  { key: "alpha", label: "Prior on a document's topics, α", kind: "number", usual: "Learned" },
  { key: "eta", label: "Prior on a topic's words, η", kind: "number", usual: "0.01" },
  SEED,
]);

function withText(more: Values = {}): Analysis["defaults"] {
  return (columns, { roles }) => ({ text: roles?.text ?? likelyText(columns)?.name, ...more });
}

function lacksText(columns: Column[]): string | undefined {
  return likelyText(columns) ? undefined : "Needs a column of free text.";
}

const lacksDocuments: Analysis["lack"] = (columns, { inspection }) =>
  inspection.counts ? undefined : lacksText(columns);

const isTables = ({ tables }: Values): boolean => tables === true;
const hasTableColumns = (columns: Column[]): boolean => columns.some(({ name }) => name === "o11");

export const TEXT_ANALYSES: Analysis[] = [
  {
    command: "lda",
    question: "What are the documents about?",
    name: "Topic model",
    about: "Finds topics, their share of each document, and how they change over time.",
    fields: [
      TEXT,
      VOCABULARY,
      { ...TOPIC_COUNT, hint: "Several, such as 10, 20, 40, are compared on held-out documents." },
      ...onlyIf(hasText, [
        { key: "date", label: "Show trends by date", kind: "column", types: ["date"], usual: "No" },
        GROUP,
      ]),
      ...DOCUMENTS,
      ...EFFORT,
      {
        key: "stability",
        label: "Check which topics come back in ten refits",
        kind: "flag",
        gives: true,
        section: "Model and effort",
      },
      ...onlyIf(
        ({ date }) => Boolean(date),
        inSection("Dates", [
          {
            key: "period",
            label: "Period",
            kind: "choice",
            usual: "By the dates",
            choices: [
              ["week", "Week"],
              ["month", "Month"],
              ["year", "Year"],
            ],
          },
          {
            key: "dateOrder",
            label: "01/02/2024 is",
            kind: "choice",
            usual: "Detect",
            choices: [
              ["dmy", "1 February"],
              ["mdy", "January 2"],
            ],
          },
        ]),
      ),
      ...ROW_OUTPUT,
      NO_EXAMPLES,
    ],
    defaults: (columns, dataset) => {
      const date = dataset.roles?.date ?? columns.find(({ type }) => type === "date")?.name;
      return withText({ k: "10", date })(columns, dataset);
    },
    lack: lacksDocuments,
  },
  {
    command: "sample-size",
    question: "Do I have enough documents?",
    name: "Sample-size study",
    about: "Fits topics to samples of several sizes, and shows where they become stable.",
    fields: [
      TEXT,
      VOCABULARY,
      TOPIC_COUNT,
      {
        key: "fractions",
        label: "Sample sizes, as shares",
        kind: "text",
        usual: "0.01, 0.05, 0.1, 0.15, 0.3, 0.6",
      },
      { key: "repeats", label: "Samples of each size", kind: "number", usual: "20" },
      ...DOCUMENTS,
      ...EFFORT,
    ],
    defaults: withText({ k: "10" }),
    lack: lacksDocuments,
  },
  {
    command: "expand",
    question: "How do known topics grow with these documents?",
    name: "Topic expansion",
    about: "Lets the topics of other documents, or of a saved model, take in new words.",
    fields: [
      ...onlyIf(
        ({ model }) => !model,
        [
          {
            key: "base",
            label: "First documents",
            kind: "files",
            isMultiple: true,
            hint: "The topics are first fitted to these. Their column of text needs the same name.",
          },
        ],
      ),
      { ...SAVED_MODEL, label: "Or a saved topic model", when: ({ base }) => !base },
      TEXT,
      VOCABULARY,
      { ...TOPIC_COUNT, when: ({ model }) => !model },
      {
        key: "admit",
        label: "A new word joins",
        kind: "choice",
        usual: "The topics that it is similar to",
        choices: [
          ["best", "The most similar topic"],
          ["soft", "Each topic, by its similarity"],
          ["all", "Every topic"],
          ["none", "No topic"],
          ["none,all,best,threshold,soft", "Compare all of these rules"],
        ],
      },
      ...DOCUMENTS,
      ...EFFORT,
      ...ROW_OUTPUT,
    ],
    defaults: withText({ k: "10" }),
    lack: lacksDocuments,
  },
  {
    command: "collocations",
    question: "Which words go together?",
    name: "Collocations and keywords",
    about: "Ranks pairs of words, the partners of one word, or the keywords of groups.",
    fields: [
      {
        key: "tables",
        label: "Each row is a ready-made table: o11, o10, o01, o00",
        kind: "flag",
        gives: true,
        when: (_, { inspection }) => hasTableColumns(inspection.columns),
      },
      ...onlyIf(
        (values) => !isTables(values),
        [
          TEXT,
          { ...GROUP, label: "Find the keywords of groups", usual: "No: find pairs of words" },
          ...onlyIf(
            ({ group }) => !group,
            [
              {
                key: "within",
                label: "Two words are together if",
                kind: "choice",
                usual: "They are near each other",
                choices: [
                  ["sentence", "They share a sentence"],
                  ["document", "They share a document"],
                ],
              },
              {
                key: "window",
                label: "At most so many places apart",
                kind: "number",
                usual: "Adjacent",
                when: ({ within }) => !within,
              },
              { key: "word", label: "Only the partners of", kind: "text", usual: "All words" },
            ],
          ),
          ...DOCUMENTS,
          NO_EXAMPLES,
        ],
      ),
      ...inSection("Ranking", [
        {
          key: "sort",
          label: "Rank by",
          kind: "choice",
          usual: "Log-likelihood, G²",
          choices: [
            ["tScore", "t-score"],
            ["phi", "Phi"],
            ["pmi", "PMI"],
            ["dice", "Dice"],
            ["o11", "Count"],
          ],
        },
        { key: "smoothing", label: "Added to each cell", kind: "number", usual: "0" },
        {
          key: "avoiding",
          label: "Rank the words that avoid each other",
          kind: "flag",
          gives: true,
        },
      ]),
    ],
    defaults: (columns, dataset) =>
      withText({ tables: hasTableColumns(columns) })(columns, dataset),
    lack: (columns) => (hasTableColumns(columns) ? undefined : lacksText(columns)),
  },
  {
    command: "dtm",
    question: "Which words are used most?",
    name: "Word counts",
    about: "Counts words after cleaning, and gives the document-term matrix.",
    fields: [TEXT, ...DOCUMENTS, ...ROW_OUTPUT],
    defaults: withText(),
    lack: lacksText,
  },
  {
    command: "vectors",
    question: "Which words mean much the same?",
    name: "Word vectors",
    about: "Trains word2vec, and lists the nearest neighbours of words.",
    fields: [
      TEXT,
      {
        key: "words",
        label: "Show the neighbours of",
        kind: "text",
        usual: "The 30 most frequent words",
      },
      ...DOCUMENTS,
      ...inSection("Model and effort", [
        { key: "dimensions", label: "Dimensions", kind: "number", usual: "160" },
        { key: "passes", label: "Passes", kind: "number", usual: "By the size of the corpus" },
        SEED,
      ]),
    ],
    defaults: withText(),
    lack: lacksText,
  },
];
