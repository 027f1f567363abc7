import type { Engine } from "../../engine/engine.js";
import type { Counts } from "../../engine/generated/protocol.js";
import { type Chunks, wholeLines } from "../chunks.js";
import { joinCounts } from "../counts.js";
import type { TableBody } from "../table.js";

const BYTE_ORDER_MARK = 0xef;

export async function readLdac(engine: Engine, chunks: Chunks): Promise<TableBody> {
  const parts: Counts[] = [];
  for await (const { bytes, line } of wholeLines(chunks)) {
    const start = line === 1 && bytes[0] === BYTE_ORDER_MARK ? 3 : 0;
    parts.push(await engine.call("ldac.read", { bytes: bytes.subarray(start), firstLine: line }));
  }
  const counts = joinCounts(parts);
  return { rows: counts.ends.length, columns: [], counts, source: {}, warnings: [] };
}
