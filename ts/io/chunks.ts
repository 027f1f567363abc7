// A file's content as a sequence of bytes.
import { gunzip } from "#platform";
import { FileError } from "../engine/errors.js";

/** The content of a file. */
export type Content = string | Uint8Array | ArrayBuffer | Blob | AsyncIterable<Uint8Array>;
export type Chunks = AsyncIterable<Uint8Array>;

const CHUNK_BYTES = 1 << 19;
/** A small file must not be able to fill the disk. */
const MOST_UNZIPPED = { bytes: 8e9, ratio: 100 };
const MOST_LINE_BYTES = 64 << 20;
const [NEWLINE, RETURN] = [10, 13];

export function isContent(data: unknown): data is Content {
  const isBinary =
    data instanceof Uint8Array || data instanceof ArrayBuffer || data instanceof Blob;
  return typeof data === "string" || isBinary || Symbol.asyncIterator in Object(data);
}

export async function* chunksOf(content: Content): AsyncGenerator<Uint8Array> {
  if (content instanceof Blob) {
    for (let at = 0; at < content.size; at += CHUNK_BYTES) {
      yield new Uint8Array(await content.slice(at, at + CHUNK_BYTES).arrayBuffer());
    }
  } else if (content instanceof Uint8Array) {
    for (let at = 0; at < content.length; at += CHUNK_BYTES) {
      // Not `subarray`: on a Node Buffer that gives a Buffer, which turns itself into JSON.
      yield new Uint8Array(
        content.buffer,
        content.byteOffset + at,
        Math.min(CHUNK_BYTES, content.length - at),
      );
    }
  } else if (typeof content === "string") {
    yield* chunksOf(new TextEncoder().encode(content));
  } else if (content instanceof ArrayBuffer) {
    yield* chunksOf(new Uint8Array(content));
  } else {
    // A copy, because a source may fill the same buffer again.
    for await (const chunk of content)
      yield* chunksOf(chunk instanceof Uint8Array ? new Uint8Array(chunk) : chunk);
  }
}

export function joinArrays<T extends Uint8Array | Uint32Array | Float32Array | Float64Array>(
  Typed: new (length: number) => T,
  parts: readonly ArrayLike<number>[],
): T {
  const whole = new Typed(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => {
    whole.set(part, at);
    return at + part.length;
  }, 0);
  return whole;
}

export function concat(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  return joinArrays(Uint8Array, parts);
}

/** For formats that cannot be read piece by piece. */
export async function wholeFile(
  chunks: Chunks,
  format: string,
  mostBytes = 1.5e9,
): Promise<Uint8Array<ArrayBuffer>> {
  let [parts, size]: [Uint8Array[], number] = [[], 0];
  for await (const chunk of chunks) {
    parts.push(chunk);
    size += chunk.length;
    if (size > mostBytes) {
      const message = `The file passes the limit of ${mostBytes / 1e9} GB for ${format} files. Save it as CSV.`;
      throw new FileError({ message });
    }
  }
  return concat(parts);
}

/** The first items, up to one that `isEnough`, and all the items still to be read. */
export async function peekItems<T>(
  items: AsyncIterable<T>,
  isEnough: (item: T) => boolean,
): Promise<[T[], AsyncIterable<T>]> {
  const [rest, head]: [AsyncIterator<T>, T[]] = [items[Symbol.asyncIterator](), []];
  for (let next = await rest.next(); !next.done; next = await rest.next()) {
    head.push(next.value);
    if (isEnough(next.value)) break;
  }
  async function* all(): AsyncGenerator<T> {
    try {
      yield* head;
      for (let next = await rest.next(); !next.done; next = await rest.next()) yield next.value;
    } finally {
      await rest.return?.();
    }
  }
  return [head, all()];
}

/** The first bytes, and all the chunks still to be read. */
export async function peek(chunks: Chunks, bytes: number): Promise<[Uint8Array, Chunks]> {
  let size = 0;
  const [head, all] = await peekItems(chunks, ({ length }) => {
    size += length;
    return size >= bytes;
  });
  return [concat(head).subarray(0, bytes), all];
}

async function* unzipped(chunks: Chunks): AsyncGenerator<Uint8Array> {
  let [zipped, size] = [0, 0];
  /** The source's own, which would otherwise pass for damage. */
  const faults: unknown[] = [];
  async function* counted(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of chunks) {
        zipped += chunk.length;
        yield chunk;
      }
    } catch (error) {
      faults.push(error);
    }
  }
  const isTooLarge = (): boolean =>
    size > Math.max(MOST_UNZIPPED.bytes, MOST_UNZIPPED.ratio * zipped);
  try {
    for await (const chunk of gunzip(counted())) {
      size += chunk.length;
      if (isTooLarge()) break;
      yield* chunksOf(chunk);
    }
  } catch {
    const message = "The gzip data are damaged or cut off. Compress or download the file again.";
    faults.push(new FileError({ message }));
  }
  if (faults.length > 0) throw faults[0];
  if (isTooLarge())
    throw new FileError({
      message:
        "Unzipped, the file passes the limit of 8 GB and 100 times its size. Unzip it first.",
    });
}

/** The bytes of some content, unzipped if they are gzipped. */
export async function plainChunks(content: Content): Promise<Chunks> {
  const [[first, second], chunks] = await peek(chunksOf(content), 2);
  return first === 0x1f && second === 0x8b ? unzipped(chunks) : chunks;
}

/** Some programs on the Mac end each line with a carriage return alone. This makes those line feeds. */
export async function* withLineFeeds(chunks: Chunks): AsyncGenerator<Uint8Array> {
  const [head, all] = await peek(chunks, CHUNK_BYTES);
  // A NUL means UTF-16, where the same byte can be half of any letter.
  if (head.includes(NEWLINE) || !head.includes(RETURN) || head.includes(0)) yield* all;
  else for await (const chunk of all) yield chunk.map((byte) => (byte === RETURN ? NEWLINE : byte));
}

/** Regroups chunks so that none ends inside a line, each with the number of its first line. */
export async function* wholeLines(
  chunks: Chunks,
): AsyncGenerator<{ bytes: Uint8Array; line: number }> {
  let [held, line]: [Uint8Array[], number] = [[], 1];
  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      const bytes = concat([...held, chunk.subarray(0, end)]);
      yield { bytes, line };
      for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) line++;
      held = [];
    }
    held.push(chunk.slice(end));
    if (held.reduce((sum, part) => sum + part.length, 0) > MOST_LINE_BYTES) {
      throw new FileError({
        message:
          "This line is longer than the limit of 64 MB. Put each document on a line of its own.",
        line,
      });
    }
  }
  yield { bytes: concat(held), line };
}
