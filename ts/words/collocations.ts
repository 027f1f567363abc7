import { Engine } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import { VERSION } from "../engine/version.js";
import { beginReading, fault, provenanceOf, type Reading } from "../io/cells.js";
import { readGrouping } from "../io/groups.js";
import { type NumberRole, readNumbers } from "../io/numbers.js";
import { type Data, toTable } from "../io/read.js";
import { ColumnFinder } from "../io/select.js";
import { cellTexts, place } from "../io/table.js";
import { counted } from "../io/wording.js";
import { prepareText, textColumn } from "../text/documents.js";
import { summariseText } from "../text/summary.js";
import { compareMeasures } from "./comparison.js";
import { findKeywords } from "./keywords.js";
import { isAvoiding, measureTables } from "./measures.js";
import {
  type CollocationOptions,
  type CollocationSettings,
  checkCollocationOptions,
} from "./options.js";
import type { CollocationResult, Findings } from "./result.js";
import { findWordPairs } from "./word-pairs.js";

const CELL: NumberRole = {
  accepts: (value) => value >= 0 && value <= 1e13,
  complaint: "is not a count from 0 to ten trillion",
  remedy: "Correct the cell.",
};

/**
 * Finds the words that go together, or the keywords of groups, with every association measure.
 *
 * @example
 * const { pairs } = await collocations(table, { text: "text", window: 5, word: "oil" });
 */
export async function collocations(
  data: Data,
  options: CollocationOptions = {},
): Promise<CollocationResult> {
  const settings = checkCollocationOptions(options);
  return Engine.use(options, async (engine) => {
    const table = await toTable(engine, data, options);
    const [reading, finder] = [beginReading(engine, table, options), new ColumnFinder(table)];
    const findings = await (options.tables
      ? readTables(reading, finder, settings)
      : searchText(reading, finder, options, settings));
    return {
      command: "collocations",
      kind: options.tables ? "tables" : options.group ? "keywords" : "pairs",
      version: VERSION,
      file: table.name,
      settings,
      ...findings,
      comparison: compareMeasures(
        findings.pairs.filter((pair) => isAvoiding(pair) === settings.avoiding),
      ),
      ...provenanceOf(reading),
    };
  });
}

async function readTables(
  reading: Reading,
  finder: ColumnFinder,
  settings: CollocationSettings,
): Promise<Findings> {
  const { engine, table } = reading;
  const texts = table.columns.map(cellTexts);
  const rows = [...Array(table.rows).keys()].filter((row) =>
    texts.some((cells) => cells[row] !== ""),
  );
  if (rows.length === 0)
    throw new InputError(`${place(table)} has no tables. Give a row of counts for each.`);
  const cells = new Float64Array(4 * rows.length);
  for (const [cell, name] of ["o11", "o10", "o01", "o00"].entries()) {
    const column = finder.one(name, "--tables");
    const [counts, written] = [await readNumbers(reading, column, CELL), cellTexts(column)];
    rows.forEach((row, index) => {
      if (Number.isNaN(counts[row]))
        throw fault(reading, column, row, "The count is missing. Write 0 if there were none.");
      if (!reading.decimal && counts[row] < 1000 && /^[1-9]\d*\.(?!000)\d{3}$/.test(written[row]))
        throw fault(
          reading,
          column,
          row,
          `${written[row]} could be a fraction or thousands. Give --decimal point for the first, or --decimal comma for the second.`,
        );
      cells[4 * index + cell] = counts[row];
    });
  }
  const [a, b] = [finder.find("a"), finder.find("b")].map((column) => column && cellTexts(column));
  const pairs = await measureTables(engine, cells, settings.smoothing, (index) => [
    a?.[rows[index]] ?? null,
    b?.[rows[index]] ?? null,
  ]);
  return { pairs, found: rows.length };
}

/** One chance meeting of two rare words looks strong to most measures. */
function defaultMinCount(tokens: number): number {
  return tokens < 1e3 ? 1 : tokens < 1e4 ? 2 : tokens < 1e5 ? 3 : 5;
}

async function searchText(
  reading: Reading,
  finder: ColumnFinder,
  options: CollocationOptions,
  settings: CollocationSettings,
): Promise<Findings> {
  const column = textColumn(reading, finder, options.text);
  const grouping = options.group && readGrouping(reading, finder.one(options.group, "--group"));
  const text = await prepareText(reading, column, options, {
    defaultMinCount: () => 1,
    defaultMaxShare: 1,
  });
  const cleaning = summariseText(text);
  const minCount = text.settings.minCount ?? defaultMinCount(cleaning.tokens.before);
  const { pairs, found } = await (grouping
    ? findKeywords(text, grouping, minCount, settings)
    : findWordPairs(text, minCount, settings, options.examples ?? true));
  if (found === 0) {
    const remedy =
      minCount > 1 ? "Lower --min-count." : "Try a --window, or --no-default-stop-words.";
    reading.warnings.push(
      `Nothing was found that occurs at least ${counted(minCount, "time")} and ${settings.avoiding ? "less" : "more"} than by chance. ${remedy}`,
    );
  }
  return { pairs, found, minCount, cleaning };
}
