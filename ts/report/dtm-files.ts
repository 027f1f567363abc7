// The document-term matrix in the forms that other programs read.
import { eachRowPart, labelTexts, type RowPart } from "../io/by-row.js";
import { type CsvCell, csvCell, csvChunks, forExcel, inChunks } from "../io/csv.js";
import type { FolderFiles } from "../io/folder.js";
import { PREPARED_FILE, preparedLines } from "../io/formats/prepared.js";
import { sum } from "../io/sums.js";
import type { DtmResult, Matrix } from "../words/dtm.js";
import { ByteWriter } from "./byte-writer.js";
import { unused } from "./rows.js";

/** Excel's limit on columns, and a size that it still opens at once. */
const WIDE_LIMITS = { words: 16_383, cells: 5e6 };

interface Row {
  /** From 1. */
  number: number;
  id: CsvCell;
  words: Uint32Array;
  counts: Uint32Array;
  /** Its part, and its place there. */
  part: RowPart<Matrix>;
  at: number;
}

function* eachRow<T>(matrix: Matrix, write: (row: Row) => T): Generator<T> {
  for (const part of eachRowPart(matrix)) {
    const { ends, words: allWords, counts: allCounts } = part;
    for (let at = 0; at < ends.length; at++) {
      const [number, first, end] = [part.firstRow + at + 1, ends[at - 1] ?? 0, ends[at]];
      const [words, counts] = [allWords.subarray(first, end), allCounts.subarray(first, end)];
      yield write({ number, id: part.ids?.[at] ?? number, words, counts, part, at });
    }
  }
}

/** A line for each entry, of its row's start and its own end. */
function* entryLines(
  { matrix, vocabulary }: DtmResult,
  header: string,
  start: (row: Row) => string,
  end: (word: number, count: number) => string,
): Generator<Uint8Array> {
  const to = new ByteWriter();
  // Printing a number is slow, and nearly all counts are small.
  const known = [1, 2, 3].map(() => new Array<string | undefined>(vocabulary.length));
  const endOf = (word: number, count: number): string => {
    if (count > known.length) return end(word, count);
    known[count - 1][word] ??= end(word, count);
    return known[count - 1][word] as string;
  };
  to.text(header);
  for (const row of eachRow(matrix, (row) => row)) {
    const [{ words, counts }, first] = [row, start(row)];
    for (let entry = 0; entry < words.length; entry++) {
      to.text(first);
      to.text(endOf(words[entry], counts[entry]));
    }
    if (to.isFull) yield to.take();
  }
  yield to.take();
}

function* documentsFile(matrix: Matrix): Generator<string> {
  const reasons = new Map(matrix.leftOut.map(({ row, reason }) => [row + 1, reason]));
  const [{ carried = [] }] = eachRowPart(matrix);
  const rows = eachRow(matrix, ({ number, id, counts, part, at }) => [
    id,
    sum(counts),
    reasons.get(number),
    ...(part.carried ?? []).map(({ cells }) => cells[at]),
  ]);
  const header = ["id", "tokens", "left_out"];
  for (const { name } of carried) header.push(unused(name, header, "input"));
  yield* forExcel(csvChunks(header, rows), labelTexts(matrix));
}

export function dtmFiles(result: DtmResult): FolderFiles {
  const { vocabulary, matrix, rows, prepared } = result;
  const words = vocabulary.map(({ word }) => word);
  const entries = vocabulary.reduce((sum, { documents }) => sum + documents, 0);
  const tfIdf = (word: number, count: number): string => (count * vocabulary[word].idf).toFixed(6);
  const matrixMarket = (
    field: string,
    value: (word: number, count: number) => CsvCell,
  ): Iterable<Uint8Array> =>
    entryLines(
      result,
      `%%MatrixMarket matrix coordinate ${field} general\n${rows} ${words.length} ${entries}\n`,
      ({ number }) => `${number} `,
      (word, count) => `${word + 1} ${value(word, count)}\n`,
    );
  const long = entryLines(
    result,
    "id,word,count,tf_idf\n",
    ({ id }) => `${csvCell(id)},`,
    (word, count) => `${csvCell(words[word])},${count},${tfIdf(word, count)}\n`,
  );
  const wide = eachRow(matrix, (row) => {
    const cells = new Array<CsvCell>(words.length).fill(0);
    for (const [entry, word] of row.words.entries()) cells[word] = row.counts[entry];
    return [row.id, ...cells];
  });
  function* texts(): Generator<string[]> {
    yield words;
    for (const { ids = [] } of eachRowPart(matrix)) yield ids;
  }
  const fitsWide = words.length <= WIDE_LIMITS.words && rows * words.length <= WIDE_LIMITS.cells;
  return {
    [PREPARED_FILE]: inChunks(preparedLines(prepared)),
    "matrix.mtx": matrixMarket("integer", (_, count) => count),
    "tf-idf.mtx": matrixMarket("real", tfIdf),
    "vocabulary.txt": `${words.join("\n")}\n`,
    "counts.csv": forExcel(long, texts()),
    ...(fitsWide && {
      "matrix.csv": forExcel(csvChunks([unused("id", words, "document"), ...words], wide), texts()),
    }),
    "documents.csv": documentsFile(matrix),
  };
}
