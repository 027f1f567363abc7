// Word vectors for the words of a topic model.
import { InputError } from "../engine/errors.js";
import type { Sequences } from "../engine/generated/protocol.js";
import { joinArrays } from "../io/chunks.js";
import { counted } from "../io/wording.js";
import { selectRows } from "../text/corpus.js";
import { type GivenVectors, vectorsOf } from "../vectors/given.js";
import { trainVectors } from "../vectors/train.js";
import type { Lexicon } from "./model.js";
import { countIn, type Source } from "./source.js";

export interface VectorUse {
  source: "trained" | "given";
  dimensions: number;
  /** How many of the words have one. */
  words: number;
}

export interface HeldVectors {
  handle: number;
  /** By word. */
  isKnown: boolean[];
  use: VectorUse;
}

async function sequencesOf(source: Source, lexicon: Lexicon): Promise<Sequences> {
  if (source.text)
    return source.reading.engine.call("corpus.sequences", selectRows(source.text, lexicon.keys));
  const { ends, words, counts } = (await countIn(source, lexicon)).counts;
  const tokens = new Uint32Array(counts.reduce((sum, count) => sum + count, 0));
  let [entry, at] = [0, 0];
  const tokenEnds = ends.map((end) => {
    for (; entry < end; at += counts[entry++]) tokens.fill(words[entry], at, at + counts[entry]);
    return at;
  });
  return { ends: tokenEnds, words: tokens };
}

async function train(
  sources: Source[],
  lexicon: Lexicon,
  seed?: number,
): ReturnType<typeof trainVectors> {
  const [ends, words]: Uint32Array[][] = [[], []];
  let tokens = 0;
  for (const source of sources) {
    const part = await sequencesOf(source, lexicon);
    ends.push(part.ends.map((end) => tokens + end));
    words.push(part.words);
    tokens += part.words.length;
  }
  const sequences = { ends: joinArrays(Uint32Array, ends), words: joinArrays(Uint32Array, words) };
  const areBags = sources.some(({ text }) => !text);
  return trainVectors(
    sources[0].reading.engine,
    { sequences, words: lexicon.keys.length, areBags },
    { seed },
  );
}

/** Trains them on the sources, unless they are given. */
export async function holdVectors(
  sources: Source[],
  lexicon: Lexicon,
  { vectors, seed }: { vectors?: boolean | GivenVectors; seed?: number },
): Promise<HeldVectors> {
  const { engine, warnings } = sources[0].reading;
  const given = typeof vectors === "boolean" ? undefined : vectors;
  const { values, dimensions } = await (given === undefined
    ? train(sources, lexicon, seed)
    : vectorsOf(engine, given, lexicon.words));
  const isKnown = lexicon.words.map((_, word) =>
    values.subarray(word * dimensions, (word + 1) * dimensions).some((value) => value !== 0),
  );
  const words = isKnown.filter(Boolean).length;
  if (given !== undefined && words < isKnown.length / 2) {
    const found = `--vectors has ${words} of the ${counted(isKnown.length, "word")} here.`;
    if (words < 2)
      throw new InputError(
        `${found} Give vectors of the same language, or leave it out to train some.`,
      );
    warnings.push(`${found} Vectors trained on these documents may serve better.`);
  }
  const use: VectorUse = { source: given === undefined ? "trained" : "given", dimensions, words };
  return { handle: await engine.open("vectors.hold", { values, dimensions }), isKnown, use };
}
