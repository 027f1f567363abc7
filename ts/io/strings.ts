import type { Strings } from "../engine/generated/protocol.js";
import type { AllStored } from "./shelf.js";

export type StoredStrings = AllStored<Strings>;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

function startOf({ ends }: Strings, index: number): number {
  return index === 0 ? 0 : ends[index - 1];
}

export function byteLengthAt(strings: Strings, index: number): number {
  return strings.ends[index] - startOf(strings, index);
}

export function stringAt(strings: Strings, index: number): string {
  return decoder.decode(strings.bytes.subarray(startOf(strings, index), strings.ends[index]));
}

/** Loads none of the others. */
export function loadBytes({ bytes, ends }: StoredStrings, index: number): Uint8Array {
  const bounds = ends.subarray(Math.max(0, index - 1), index + 1);
  return bytes.subarray(index === 0 ? 0 : bounds[0], bounds.at(-1));
}

export function loadString(strings: StoredStrings, index: number): string {
  return decoder.decode(loadBytes(strings, index));
}

export function packStrings(texts: readonly string[]): Strings {
  // Room for the worst case. The system provides only the part that is written.
  const bytes = new Uint8Array(3 * texts.reduce((sum, text) => sum + text.length, 0));
  const ends = new Uint32Array(texts.length);
  let end = 0;
  texts.forEach((text, index) => {
    end += encoder.encodeInto(text, bytes.subarray(end)).written;
    ends[index] = end;
  });
  return { bytes: bytes.slice(0, end), ends };
}

export function stringsBetween(strings: Strings, first: number, end: number): Strings {
  const start = startOf(strings, first);
  return {
    bytes: strings.bytes.subarray(start, startOf(strings, end)),
    ends: strings.ends.slice(first, end).map((at) => at - start),
  };
}

/** The strings from `first` on: as many as fit in about this many bytes, and at least one. */
export function sliceStrings(strings: Strings, first: number, bytes: number): Strings {
  const start = startOf(strings, first);
  let last = first;
  while (last + 1 < strings.ends.length && strings.ends[last] - start < bytes) last++;
  return stringsBetween(strings, first, last + 1);
}

/** The strings, with those that are this one character made empty. */
export function withoutValues(strings: Strings, character: string): Strings {
  if (!strings.bytes.includes(character.charCodeAt(0))) return strings;
  return packStrings(unpackStrings(strings).map((text) => (text === character ? "" : text)));
}

export function unpackStrings(strings: Strings): string[] {
  return Array.from(strings.ends, (_, index) => stringAt(strings, index));
}
