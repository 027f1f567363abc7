// All that is needed to find the same terms in new text. A saved model holds it.
import * as z from "zod/mini";
import { InputError } from "../engine/errors.js";
import { listOf } from "../engine/options.js";
import type { Reading } from "../io/cells.js";
import { strings } from "../io/model-file.js";
import type { Column } from "../io/table.js";
import { listed } from "../io/wording.js";
import { KOREAN_STOP_WORDS } from "./korean/word-lists.js";
import type { TextSettings } from "./settings.js";
import { ENGLISH_STOP_WORDS } from "./stop-words.js";

const PARTS_OF_SPEECH = ["nouns", "verbs", "adjectives", "adverbs"] as const;
export type PartOfSpeech = (typeof PARTS_OF_SPEECH)[number];

export interface Tokeniser {
  whiteSpaceOnly: boolean;
  separator?: string;
  /** Whether the user's own function found the words. */
  isOwn?: boolean;
  /** Absent if Korean is left as it is written. */
  korean?: { pos: PartOfSpeech[]; splitCompounds: boolean };
  stem: boolean;
  stopWords: string[];
  dictionary?: string[];
  /** The first of each set stands for all. */
  synonyms?: string[][];
  /** The pairs of terms to join, round by round. */
  phrases?: string[][][];
}

const sets = z.array(strings.check(z.minLength(1)));

export const TOKENISER: z.ZodMiniType<Tokeniser> = z.object({
  whiteSpaceOnly: z.boolean(),
  separator: z.optional(z.string().check(z.length(1))),
  isOwn: z.optional(z.boolean()),
  korean: z.optional(
    z.object({ pos: z.array(z.enum(PARTS_OF_SPEECH)), splitCompounds: z.boolean() }),
  ),
  stem: z.boolean(),
  stopWords: strings,
  dictionary: z.optional(strings),
  synonyms: z.optional(sets),
  phrases: z.optional(z.array(sets)),
});

/** For a model that was fitted to word counts, and so has no tokeniser of its own. */
export const PLAIN_TOKENISER: Tokeniser = {
  whiteSpaceOnly: false,
  korean: { pos: ["nouns"], splitCompounds: false },
  stem: false,
  stopWords: [],
};

function partsOfSpeech(given: TextSettings["pos"]): PartOfSpeech[] {
  return listOf(given ?? "nouns").map((name) => {
    const part = PARTS_OF_SPEECH.find((known) => known === name || known === `${name}s`);
    if (!part) throw new InputError(`--pos takes ${listed(PARTS_OF_SPEECH)}, not "${name}".`);
    return part;
  });
}

/** Whether the words come as the user gave them, with no rules of a language applied. */
export function isTokenised(
  { whiteSpaceOnly, separator, isOwn }: Tokeniser,
  column: Column,
): boolean {
  return whiteSpaceOnly || Boolean(isOwn ?? separator ?? column.separator);
}

/** A word of a user's list, as the tokeniser would spell it. */
export function spelled(word: string, isAsGiven: boolean): string {
  return isAsGiven ? word.normalize() : word.normalize("NFKC").toLowerCase().replace(/\s+/g, "_");
}

export function tokeniserOf(
  { tokenise }: Reading,
  column: Column,
  settings: TextSettings,
): Tokeniser {
  const { language = "auto", separator, dictionary, synonyms } = settings;
  const korean = {
    pos: partsOfSpeech(settings.pos),
    splitCompounds: settings.splitCompounds ?? false,
  };
  const tokeniser: Tokeniser = {
    whiteSpaceOnly: language === "none",
    separator,
    isOwn: tokenise && true,
    korean: language === "auto" || language === "ko" ? korean : undefined,
    stem: settings.stem ?? false,
    stopWords: [],
    dictionary,
    synonyms: synonyms && Object.entries(synonyms).map(([shown, others]) => [shown, ...others]),
  };
  const isAsGiven = isTokenised(tokeniser, column);
  const kept = new Set(
    [...(settings.keepWords ?? []), ...(dictionary ?? [])].map((word) => spelled(word, isAsGiven)),
  );
  const builtIn =
    (settings.defaultStopWords ?? !isAsGiven) ? [...ENGLISH_STOP_WORDS, ...KOREAN_STOP_WORDS] : [];
  const stopWords = [...builtIn.filter((word) => !kept.has(word)), ...(settings.stopWords ?? [])];
  return { ...tokeniser, stopWords };
}
