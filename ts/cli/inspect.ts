import type { Command } from "commander";
import type { ColumnSummary } from "../inspect/columns.js";
import { commandFor } from "../inspect/command.js";
import { type Inspection, inspect } from "../inspect/inspect.js";
import { sourceSentence } from "../inspect/source.js";
import type { RowOptions } from "../io/row-options.js";
import { counted, formatCount, listed } from "../io/wording.js";
import { addFiles, addInputOptions } from "./options.js";
import { analyseFiles } from "./run.js";
import { paragraphs, printable, wrapped } from "./terminal.js";

const MOST_SOURCES = 10;
const MOST_LEVELS = 12;

function columnLines(column: ColumnSummary): string[] {
  const { number, name, label, type, missing, levels, range, meanCharacters } = column;
  const shownLevels = levels?.map(
    ({ level, code, rows }) =>
      `${code === undefined ? "" : `${code} = `}${level.slice(0, 60)} (${formatCount(rows)})`,
  );
  const facts = [
    levels ? counted(levels.length, "category", "categories") : type,
    range && `from ${range[0]} to ${range[1]}`,
    meanCharacters && `${counted(meanCharacters, "character")} on average`,
    `${missing === 0 ? "none" : formatCount(missing)} missing`,
  ];
  const details = [
    label?.slice(0, 300),
    shownLevels && listed(shownLevels, MOST_LEVELS),
    column.declaredMissing && `Declared missing: ${listed(column.declaredMissing)}.`,
    column.likelyMissing.length > 0 && `May stand for no answer: ${listed(column.likelyMissing)}.`,
  ];
  return [
    wrapped(
      `${name.slice(0, 300)}: ${facts.filter(Boolean).join(", ")}`,
      `${String(number).padStart(4)}  `,
    ),
    ...details.flatMap((detail) => (detail ? wrapped(detail, " ".repeat(8)) : [])),
  ];
}

function commandLine({ suggestion }: Inspection, files: string[], given: RowOptions): string {
  if (!suggestion) return "";
  const { delimiter, encoding, sheet, header, names, decimal } = given;
  const missing =
    [given.missing ?? [], suggestion.options.missing ?? []].flat().join() || undefined;
  const options = {
    header,
    delimiter,
    encoding,
    sheet,
    names,
    decimal,
    ...suggestion.options,
    missing,
  };
  const advice =
    suggestion.command === "lca" ? ", with only the columns that the classes should be about" : "";
  return `Try this${advice}:\n  ${printable(commandFor(suggestion.command, files, options))}`;
}

function inspectionText(inspection: Inspection, files: string[], options: RowOptions): string {
  const { sources, columns, counts, rows } = inspection;
  const more =
    sources.length > 1
      ? [`In all: ${counted(sources.length, "file")}, ${counted(rows, "row")}.`]
      : [];
  return paragraphs([
    [
      ...sources.slice(0, MOST_SOURCES).map((source) => wrapped(sourceSentence(source))),
      ...more,
    ].join("\n"),
    counts
      ? `Counts of ${counted(counts.words, "word")}, with ${counted(counts.tokens, "token")}.`
      : "",
    columns.flatMap(columnLines).join("\n"),
    commandLine(inspection, files, options),
  ]);
}

export function addInspect(program: Command): void {
  const command = program
    .command("inspect")
    .description("show what was understood of a file, and suggest a command");
  addInputOptions(addFiles(command))
    .optionsGroup("Running and output:")
    .option("--json", "print the result as JSON")
    .option("--backend <name>", "auto, native, wasm or js (default: auto)")
    .action((files: string[], options: RowOptions) =>
      analyseFiles(files, options, {
        analyse: inspect,
        text: (inspection) => [inspectionText(inspection, files, options)],
      }),
    );
}
