import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import type { Call } from "../modules.js";

export function loadAddon(): Call {
  const addon = `./latentkit.${process.platform}-${process.arch}.node`;
  return createRequire(import.meta.url)(addon).call;
}

/** A file that the build puts beside the bundles. */
export function readAsset(name: string): Promise<Uint8Array<ArrayBuffer>> {
  return readFile(new URL(name, import.meta.url));
}

export const processors: () => number = availableParallelism;

export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

export function gunzip(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  // A fault destroys the stream, and so reaches whoever reads it.
  return pipeline(chunks, createGunzip({ chunkSize: 1 << 19 }), () => {});
}
