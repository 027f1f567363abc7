import type { Disk } from "../disk.js";
import type { Call } from "../modules.js";

export const disk: Disk | undefined = undefined;

export function loadAddon(): Call {
  throw new Error("It runs only in Node.");
}

/** Each address is written out, so that a bundler finds the file. */
const ASSETS: Record<string, () => URL> = {
  "core.wasm": () => new URL("./core.wasm", import.meta.url),
  "decoders.wasm": () => new URL("./decoders.wasm", import.meta.url),
  "korean.wasm": () => new URL("./korean.wasm", import.meta.url),
  "korean.gmdl": () => new URL("./korean.gmdl", import.meta.url),
};

export async function readAsset(name: string): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(ASSETS[name]());
  if (!response.ok) throw new Error(`${name} could not be fetched: status ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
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

/** Left to the browser: what prompts one in Node could exhaust a phone. */
export function promptCollection(): void {}

export async function* gunzip(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const parts: BlobPart[] = [];
  for await (const chunk of chunks) parts.push(chunk.slice());
  const reader = new Blob(parts).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}

export const MOST_HELPERS: number = 0;

export function startHelper(): never {
  throw new Error("The library has one thread in a browser.");
}
