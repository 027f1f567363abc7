import type { Strings } from "../engine/generated/protocol.js";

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

export function packStrings(texts: readonly string[]): Strings {
  const bytes = encoder.encode(texts.join(" "));
  const ends = new Uint32Array(texts.length);
  let end = 0;
  texts.forEach((text, index) => {
    end += encoder.encodeInto(text, bytes.subarray(end)).written;
    ends[index] = end;
  });
  return { bytes: bytes.subarray(0, end), ends };
}

/** The strings from `first` on: as many as fit in about this many bytes, and at least one. */
export function sliceStrings(strings: Strings, first: number, bytes: number): Strings {
  const start = startOf(strings, first);
  let last = first;
  while (last + 1 < strings.ends.length && strings.ends[last] - start < bytes) last++;
  return {
    bytes: strings.bytes.subarray(start, strings.ends[last]),
    ends: strings.ends.slice(first, last + 1).map((end) => end - start),
  };
}
