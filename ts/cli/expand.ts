import type { Command } from "commander";
import { expand } from "../expansion/expand.js";
import { checkExpandOptions, type ExpandOptions } from "../expansion/options.js";
import type { ExpansionSummary } from "../expansion/result.js";
import {
  expansionSentence,
  floodSentence,
  joinedWords,
  ruleTable,
  selectedExpansion,
} from "../report/expansion-tables.js";
import { addCarry, joined, number } from "./options.js";
import { analyseFiles } from "./run.js";
import { paragraphs, renderTable, wrapped } from "./terminal.js";
import { addFitOptions, addTopicCommand } from "./topics.js";
import { paths } from "./wildcards.js";

const WORDS = { known: 6, new: 4 };

function expansionText(summary: ExpansionSummary): string {
  const [{ topWords, moved }, newWords] = [selectedExpansion(summary), joinedWords(summary)];
  const topics = topWords.map((words, t) => {
    const known = words.filter((word) => !newWords[t].includes(word)).slice(0, WORDS.known);
    const list = [...known, ...newWords[t].slice(0, WORDS.new).map((word) => `+${word}`)].join(
      ", ",
    );
    return wrapped(list, `${String(t + 1).padStart(5)} ${moved[t].toFixed(2).padStart(6)}  `);
  });
  return paragraphs([
    wrapped(expansionSentence(summary)),
    renderTable(ruleTable(summary)),
    ["Topic  Moved  Most probable words, and the leading new words (+)", ...topics].join("\n"),
    wrapped(floodSentence(summary)),
  ]);
}

export function addExpand(program: Command): void {
  const command = addTopicCommand(
    program,
    "expand",
    "let topics learn from outside documents, and take in their new words",
  )
    .optionsGroup("Expansion (--method, --alpha and --eta are for the fit to the base):")
    .option("--base <file>", "the documents to fit the first topics to; repeats", paths)
    .option("--model <file>", "or a saved model to start from, which is not changed")
    .option("-k <size>", "the number of topics in the base (default: 10)")
    .option(
      "--admit <rules>",
      "none, all, best, threshold or soft; a list compares them (default: threshold)",
      joined,
    )
    .option("--threshold <similarity>", "(default: from the base's own words)", number)
    .option("--vectors <file>", "word2vec or fastText vectors (default: trained on the documents)")
    .option("--weight <factor>", "how much an outside document counts (default: 1)", number)
    .option("--list-length <n>", "the most words in a topic (default: 5000)", number);
  addCarry(addFitOptions(command)).action((files: string[], options: ExpandOptions) =>
    analyseFiles(files, options, {
      check: checkExpandOptions,
      analyse: expand,
      text: (result) => [expansionText(result)],
    }),
  );
}
