import type { Command } from "commander";
import { counted } from "../io/wording.js";
import { frequencyTable, stepTable } from "../report/dtm-tables.js";
import {
  comparisonSentence,
  findingSentence,
  rankedPairs,
  rankingTable,
} from "../report/pair-tables.js";
import { vocabularySentence } from "../report/text.js";
import { collocations } from "../words/collocations.js";
import { type DtmOptions, type DtmSummary, dtm } from "../words/dtm.js";
import { type CollocationOptions, checkCollocationOptions } from "../words/options.js";
import type { CollocationResult } from "../words/result.js";
import {
  addCarry,
  addDocumentCommand,
  addInputOptions,
  addOutputOptions,
  addTextOptions,
  number,
} from "./options.js";
import { analyseFiles } from "./run.js";
import { paragraphs, renderTable, wrapped } from "./terminal.js";

const ROWS = 30;
const KEYWORDS = 10;
const LINES = { partners: 10, each: 2 };

function dtmText(summary: DtmSummary): string {
  const { file, documents, words, tokens, vocabulary, cleaning } = summary;
  return paragraphs([
    wrapped(
      `Words in ${file ?? "the data"}: ${counted(documents, "document")} with ${counted(tokens, "token")} of ${counted(words, "word")}.`,
    ),
    wrapped(vocabularySentence(cleaning)),
    renderTable(stepTable(summary)),
    renderTable({
      ...frequencyTable({ vocabulary: vocabulary.slice(0, ROWS) }),
      title: "The most frequent words",
    }),
  ]);
}

function keywordLists({ pairs }: CollocationResult): string {
  const lists = new Map(pairs.map(({ b }): [string | null, (string | null)[]] => [b, []]));
  for (const { a, b } of pairs) lists.get(b)?.push(a);
  return Array.from(lists, ([group, words]) =>
    wrapped(`${group}: ${words.slice(0, KEYWORDS).join(", ")}`, "", "    "),
  ).join("\n");
}

function collocationText(result: CollocationResult): string {
  const pairs = rankedPairs(result).slice(0, ROWS);
  const lines = pairs
    .slice(0, LINES.partners)
    .flatMap(({ lines = [] }) => lines.slice(0, LINES.each))
    .map(({ before, match, after }) => wrapped(`${before}[${match}]${after}`, "  - "));
  return paragraphs([
    wrapped(findingSentence(result)),
    result.kind === "keywords"
      ? keywordLists(result)
      : renderTable(rankingTable(result, pairs, ["logLikelihood", "tScore", "phi", "oeRatio"])),
    lines.join("\n"),
    result.kind === "tables" ? wrapped(comparisonSentence(result)) : "",
  ]);
}

export function addDtm(program: Command): void {
  const command = addDocumentCommand(
    program,
    "dtm",
    "count the words of each document; other commands take its --out folder",
  );
  addCarry(addOutputOptions(addInputOptions(addTextOptions(command)))).action(
    (files: string[], options: DtmOptions) =>
      analyseFiles(files, options, { analyse: dtm, text: (result) => [dtmText(result)] }),
  );
}

export function addCollocations(program: Command): void {
  const command = addDocumentCommand(
    program,
    "collocations",
    "find the words that go together, or the keywords of groups",
  )
    .optionsGroup("Pairs (default: adjacent words; --min-count applies to pairs too):")
    .option("--window <places>", "words at most this far apart, in either order", number)
    .option("--within <sentence|document>", "words in one sentence or document")
    .option("--word <word>", "only its partners, with the lines that they occur in")
    .option("--group <column>", "the keywords of each group against the rest")
    .option("--tables", "the file has ready-made tables, in the columns o11, o10, o01 and o00")
    .optionsGroup("Ranking:")
    .option("--sort <measure>", "such as tScore, phi, pmi, dice or o11 (default: logLikelihood)")
    .option("--top <n>", "how many to give (default: 10000, or 100 per group)", number)
    .option("--smoothing <constant>", "added to each cell (default: 0)", number)
    .option("--avoiding", "rank what occurs less than by chance, instead of more")
    .option("--no-examples", "quote no lines")
    .option("--seed <n>", "has no effect: nothing here is random", number);
  addOutputOptions(addInputOptions(addTextOptions(command))).action(
    (files: string[], { seed: _, ...options }: CollocationOptions & { seed?: number }) =>
      analyseFiles(files, options, {
        check: checkCollocationOptions,
        analyse: collocations,
        text: (result) => [collocationText(result)],
      }),
  );
}
