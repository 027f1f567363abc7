import type { Engine } from "../engine/engine.js";
import type { Counts } from "../engine/generated/protocol.js";
import { type Chunks, type Content, concat, plainChunks, wholeLines } from "./chunks.js";
import type { TableBody } from "./table.js";

const BYTE_ORDER_MARK = 0xef;

function joined(parts: Uint32Array[]): Uint32Array {
  return new Uint32Array(
    concat(parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength)))
      .buffer,
  );
}

export async function readLdac(engine: Engine, chunks: Chunks): Promise<TableBody> {
  const parts: Counts[] = [];
  let entries = 0;
  for await (const { bytes, line } of wholeLines(chunks)) {
    const start = line === 1 && bytes[0] === BYTE_ORDER_MARK ? 3 : 0;
    const part = await engine.call("ldac.read", { bytes: bytes.subarray(start), firstLine: line });
    parts.push({ ...part, ends: part.ends.map((end) => entries + end) });
    entries += part.words.length;
  }
  const [ends, words, counts] = (["ends", "words", "counts"] as const).map((key) =>
    joined(parts.map((part) => part[key])),
  );
  return { rows: ends.length, columns: [], counts: { ends, words, counts } };
}

/** The words of a vocabulary file, one to a line. */
export async function readWordList(content: Content): Promise<string[]> {
  const parts: Uint8Array[] = [];
  for await (const chunk of await plainChunks(content)) parts.push(chunk);
  return new TextDecoder()
    .decode(concat(parts))
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((word) => word.trim());
}
