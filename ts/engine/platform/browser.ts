import type { Call } from "../backends.js";

export function loadAddon(): Call {
  throw new Error("It runs only in Node.");
}

export async function readWasm(): Promise<BufferSource> {
  return (await fetch(new URL("./latentkit.wasm", import.meta.url))).arrayBuffer();
}

export function processors(): number {
  return 1;
}

/** A message, because a timer is slowed to once a second in a background tab. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = (): void => resolve(port1.close());
    port2.postMessage(null);
  });
}

export async function* gunzip(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const parts: BlobPart[] = [];
  for await (const chunk of chunks) parts.push(chunk.slice());
  const reader = new Blob(parts).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}
