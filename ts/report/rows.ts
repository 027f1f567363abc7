// The file with one row for each input row.
import type { Posterior } from "../classes/result.js";
import { csvCell } from "../io/csv.js";
import type { RowLabels } from "../io/row-labels.js";
import type { DocumentTopics } from "../topics/result.js";

/** Eight decimals. Printing a whole number is several times quicker than printing a fraction. */
function shareText(share: number): string {
  const units = Math.round(share * 1e8) | 0;
  return units === 0 ? "0" : units === 1e8 ? "1" : `0.${String(1e8 + units).slice(1)}`;
}

export type ByRow = { posterior: Posterior } | { documentTopics: DocumentTopics };

export function rowLabelsOf(result: ByRow): RowLabels & Pick<Posterior, "leftOut"> {
  return "posterior" in result ? result.posterior : result.documentTopics;
}

export function* rowsCsv(result: ByRow): Generator<string> {
  const { ids, carried = [], leftOut } = rowLabelsOf(result);
  const [noun, main, shares] =
    "posterior" in result
      ? (["class", result.posterior.classes, result.posterior.probabilities] as const)
      : (["topic", result.documentTopics.topics, result.documentTopics.shares] as const);
  const header = ["id", noun, ...shares.map((_, i) => `${noun}_${i + 1}`), "left_out"];
  for (let { name } of carried) {
    while (header.includes(name)) name = `input_${name}`;
    header.push(name);
  }
  let chunk = `${header.map(csvCell).join()}\n`;
  for (let row = 0, omitted = 0; row < main.length; row++) {
    chunk += ids ? csvCell(ids[row]) : row + 1;
    if (main[row] === 0) chunk += ",".repeat(shares.length + 2) + leftOut[omitted++].reason;
    else {
      chunk += `,${main[row]}`;
      for (const column of shares) chunk += `,${shareText(column[row])}`;
      chunk += ",";
    }
    for (const { cells } of carried) chunk += `,${csvCell(cells[row])}`;
    chunk += "\n";
    if (chunk.length > 1 << 18) {
      yield chunk;
      chunk = "";
    }
  }
  yield chunk;
}
