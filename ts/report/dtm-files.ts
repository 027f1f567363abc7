// The document-term matrix in the forms that other programs read.
import { type CsvCell, csvCell, csvChunks, forExcel, inChunks } from "../io/csv.js";
import type { FolderFiles } from "../io/folder.js";
import { PREPARED_FILE, preparedLines } from "../io/formats/prepared.js";
import type { DtmResult } from "../words/dtm.js";

/** Excel's limit on columns, and a size that it still opens at once. */
const WIDE_LIMITS = { words: 16_383, cells: 5e6 };

/** A piece of text for each row that has entries. */
function* entryLines(
  { matrix }: DtmResult,
  line: (row: number, word: number, count: number) => string,
): Generator<string> {
  for (let row = 0, entry = 0; row < matrix.ends.length; row++) {
    let lines = "";
    for (; entry < matrix.ends[row]; entry++)
      lines += line(row, matrix.words[entry], matrix.counts[entry]);
    yield lines;
  }
}

function* matrixMarket(
  result: DtmResult,
  field: string,
  value: (word: number, count: number) => string | number,
): Generator<string> {
  yield `%%MatrixMarket matrix coordinate ${field} general\n${result.rows} ${result.words} ${result.matrix.words.length}\n`;
  yield* inChunks(
    entryLines(result, (row, word, count) => `${row + 1} ${word + 1} ${value(word, count)}\n`),
  );
}

function* wideRows({ matrix, words }: DtmResult, ids: CsvCell[]): Generator<CsvCell[]> {
  for (let row = 0, entry = 0; row < matrix.ends.length; row++) {
    const counts = new Array<number>(words).fill(0);
    for (; entry < matrix.ends[row]; entry++) counts[matrix.words[entry]] = matrix.counts[entry];
    yield [ids[row], ...counts];
  }
}

function documentsFile(
  { matrix: { ends, counts, leftOut, carried = [] } }: DtmResult,
  ids: CsvCell[],
): Iterable<string> {
  const reasons = new Map(leftOut.map(({ row, reason }) => [row, reason]));
  const header = ["id", "tokens", "left_out", ...carried.map(({ name }) => name)];
  const rows = ids.map((id, row) => [
    id,
    counts.subarray(ends[row - 1] ?? 0, ends[row]).reduce((sum, count) => sum + count, 0),
    reasons.get(row),
    ...carried.map(({ cells }) => cells[row]),
  ]);
  return forExcel(csvChunks(header, rows), [header, ...rows]);
}

export function dtmFiles(result: DtmResult): FolderFiles {
  const { vocabulary, matrix, rows } = result;
  const words = vocabulary.map(({ word }) => word);
  const ids: CsvCell[] = matrix.ids ?? Array.from(matrix.ends, (_, row) => row + 1);
  const [idCells, wordCells] = [ids.map(csvCell), words.map(csvCell)];
  // Most counts are 1, and printing a fraction is slow.
  const idfTexts = vocabulary.map(({ idf }) => idf.toFixed(6));
  const tfIdf = (word: number, count: number): string =>
    count === 1 ? idfTexts[word] : (count * vocabulary[word].idf).toFixed(6);
  function* long(): Generator<string> {
    yield "id,word,count,tf_idf\n";
    yield* inChunks(
      entryLines(
        result,
        (row, word, count) => `${idCells[row]},${wordCells[word]},${count},${tfIdf(word, count)}\n`,
      ),
    );
  }
  const fitsWide = words.length <= WIDE_LIMITS.words && rows * words.length <= WIDE_LIMITS.cells;
  return {
    [PREPARED_FILE]: inChunks(preparedLines(result.prepared)),
    "matrix.mtx": matrixMarket(result, "integer", (_, count) => count),
    "tf-idf.mtx": matrixMarket(result, "real", tfIdf),
    "vocabulary.txt": `${words.join("\n")}\n`,
    "counts.csv": forExcel(long(), [ids, words]),
    ...(fitsWide && {
      "matrix.csv": forExcel(csvChunks(["id", ...words], wideRows(result, ids)), [ids, words]),
    }),
    "documents.csv": documentsFile(result, ids),
  };
}
