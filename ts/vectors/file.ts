// Word vectors in word2vec's text and binary formats. fastText's .vec and GloVe's files are text too.
import type { Engine } from "../engine/engine.js";
import { FileError } from "../engine/errors.js";
import {
  type Chunks,
  type Content,
  concat,
  peek,
  plainChunks,
  wholeLines,
  withLineFeeds,
} from "../io/chunks.js";
import { counted, formatCount } from "../io/wording.js";

export const MOST_DIMENSIONS = 4096;
const LONGEST_WORD = 1000;
const [SPACE, NEWLINE] = [32, 10];
const decoder = new TextDecoder();

export interface WordVectors {
  words: string[];
  dimensions: number;
  /** Word by word. */
  values: Float32Array;
}

/** Takes each word of a file, and a way to get its vector, which is costly. */
type Visit = (word: string, vector: () => ArrayLike<number>) => void;

function damaged(message: string, line?: number): FileError {
  return new FileError({
    message: `${message} Give vectors in word2vec's text or binary format, or a fastText .vec file.`,
    line,
  });
}

/** Returns how many words there were. */
async function readText(
  engine: Engine,
  chunks: Chunks,
  dimensions: number,
  skipped: number,
  visit: Visit,
): Promise<number> {
  let words = 0;
  for await (const { bytes, line: first } of wholeLines(chunks)) {
    await engine.breathe();
    engine.report({ stage: "Reading word vectors", done: words });
    for (let [start, line] = [0, first]; start < bytes.length; line++) {
      const row = bytes.subarray(start, bytes.indexOf(NEWLINE, start) + 1 || bytes.length);
      start += row.length;
      const space = row.indexOf(SPACE);
      if (line <= skipped || (space < 0 && decoder.decode(row).trim() === "")) continue;
      words++;
      const cells = (): string[] =>
        decoder
          .decode(row.subarray(space + 1))
          .trim()
          .split(/\s+/);
      const vector = (): number[] => {
        const numbers = cells().map(Number);
        if (space > 0 && numbers.length === dimensions && numbers.every(Number.isFinite))
          return numbers;
        throw damaged(
          `This line is not a word and ${counted(dimensions, "number")}. If it is the last, the file may be cut off.`,
          line,
        );
      };
      // A last line without its end may be cut off, whether or not its word is wanted.
      if (space < 0 || row.at(-1) !== NEWLINE) vector();
      // Some of GloVe's words have spaces in them.
      if (row[space + 1] <= 57) visit(decoder.decode(row.subarray(0, space)), vector);
    }
  }
  return words;
}

async function readBinary(
  engine: Engine,
  chunks: Chunks,
  dimensions: number,
  skipped: number,
  visit: Visit,
): Promise<number> {
  let [held, at, words]: [Uint8Array<ArrayBuffer>, number, number] = [new Uint8Array(), skipped, 0];
  for await (const chunk of chunks) {
    await engine.breathe();
    engine.report({ stage: "Reading word vectors", done: words });
    held = concat([held, chunk]);
    for (
      let space = held.indexOf(SPACE, at);
      space >= 0 && space + 4 * dimensions < held.length;
      space = held.indexOf(SPACE, at)
    ) {
      if (space - at > LONGEST_WORD) throw damaged("The file is damaged.");
      const word = decoder.decode(held.subarray(at, space)).trim();
      at = space + 1 + 4 * dimensions;
      words++;
      visit(word, () => {
        const vector = new Float32Array(held.buffer.slice(space + 1, at));
        if (!vector.every(Number.isFinite)) throw damaged("The file is damaged.");
        return vector;
      });
    }
    [held, at] = [held.subarray(at), 0];
    if (held.length > LONGEST_WORD + 4 * dimensions + 1) throw damaged("The file is damaged.");
  }
  return words;
}

/** Calls `begin` with the number of dimensions, and what that returns with each word. */
export async function readVectorFile(
  engine: Engine,
  content: Content,
  begin: (dimensions: number) => Visit,
): Promise<void> {
  const [head, chunks] = await peek(withLineFeeds(await plainChunks(content)), 1 << 17);
  const start = decoder.decode(head);
  const [header, declared, width] = /^(\d+) (\d+)[ \r]*\n/.exec(start) ?? [""];
  const [, ...cells] = start.slice(header.length).split("\n", 1)[0].trim().split(/ +/);
  const dimensions = header ? Number(width) : cells.length;
  const isText = cells.length > 0 && cells.every((cell) => /^-?[\d.]+(e[+-]?\d+)?$/i.test(cell));
  if ((!header && !isText) || dimensions < 1) throw damaged("These are not word vectors.");
  if (dimensions > MOST_DIMENSIONS)
    throw damaged("The vectors pass the limit of 4,096 dimensions.");
  const visit = begin(dimensions);
  const found = await (isText
    ? readText(engine, chunks, dimensions, header ? 1 : 0, visit)
    : readBinary(engine, chunks, dimensions, header.length, visit));
  if (header && found < Number(declared))
    throw damaged(
      `The file has ${formatCount(found)} of its ${counted(Number(declared), "word")}, so it may be cut off.`,
    );
}

/** The text format. */
export function* vectorLines({ words, dimensions, values }: WordVectors): Generator<string> {
  yield `${words.length} ${dimensions}\n`;
  for (const [row, word] of words.entries()) {
    let line = word.replaceAll(" ", "_");
    // A whole number over a power of ten prints much sooner than `toFixed` does.
    for (let at = row * dimensions; at < (row + 1) * dimensions; at++)
      line += ` ${Math.round(1e6 * values[at]) / 1e6}`;
    yield `${line}\n`;
  }
}
