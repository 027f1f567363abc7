// The user's own word vectors.
import * as z from "zod/mini";
import type { Engine } from "../engine/engine.js";
import { FileError } from "../engine/errors.js";
import type { Vectors } from "../engine/generated/protocol.js";
import { type Content, isContent } from "../io/chunks.js";
import { readVectorFile, type WordVectors } from "./file.js";

/** The content of a file of word vectors, or the `vectors` of a result. */
export type GivenVectors = Content | WordVectors;

function isWordVectors(value: unknown): boolean {
  const { words, dimensions, values } = Object(value) as Partial<WordVectors>;
  return (
    Array.isArray(words) &&
    values instanceof Float32Array &&
    values.length === words.length * Number(dimensions)
  );
}

export const VECTORS_CHECK: z.ZodMiniType = z.optional(
  z.custom((value) => typeof value === "boolean" || isContent(value) || isWordVectors(value), {
    error: "word vectors",
  }),
);

/**
 * The vectors of these words alone, with zeros where there is none. A word spelled exactly so wins
 * over one in another case, and otherwise the first, which in these files is the most frequent.
 */
export async function vectorsOf(
  engine: Engine,
  given: GivenVectors,
  words: string[],
): Promise<Vectors> {
  const rows = new Map(words.map((word, row) => [word.replaceAll(" ", "_"), row]));
  const match = new Uint8Array(words.length);
  let kept: Vectors = { dimensions: 0, values: new Float32Array() };
  const begin: Parameters<typeof readVectorFile>[2] = (dimensions) => {
    kept = { dimensions, values: new Float32Array(words.length * dimensions) };
    return (word, vector) => {
      const exact = rows.get(word);
      // Korean vectors often have a tag after each word.
      const row =
        exact ??
        rows.get(
          word
            .normalize()
            .toLowerCase()
            .replace(/\/(nn[gp]|noun|sl)$/, ""),
        );
      const quality = exact === undefined ? 1 : 2;
      if (row === undefined || match[row] >= quality) return;
      match[row] = quality;
      kept.values.set(vector(), row * dimensions);
    };
  };
  if (isContent(given)) {
    await readVectorFile(engine, given, begin).catch((error: unknown) => {
      throw error instanceof FileError ? error.in("--vectors") : error;
    });
  } else {
    const { dimensions, values } = given;
    const visit = begin(dimensions);
    for (const [row, word] of given.words.entries())
      visit(word, () => values.subarray(row * dimensions, (row + 1) * dimensions));
  }
  return kept;
}
