// From a Korean form, as it stands between spaces, to the words that it counts as.
import type { PartOfSpeech } from "../tokeniser.js";
import { type Analyse, isNoun, type Morpheme } from "./morphemes.js";
import { SHORT_NOUNS } from "./word-lists.js";

export interface KoreanRules {
  pos: PartOfSpeech[];
  splitCompounds: boolean;
  dictionary: string[];
}

/** Stands in prepared text for a word that is not kept, so that its neighbours are not adjacent. */
const GAP = "·";
const NEGATING = /^[불부비무미반탈몰]$/;
const ALWAYS_WHOLE = ["코로나19"];
const PART_OF_TAG: Record<string, PartOfSpeech> = {
  VV: "verbs",
  XSV: "verbs",
  VA: "adjectives",
  XSA: "adjectives",
  MAG: "adverbs",
};

/** A lone syllable never parts from its neighbours: it may be a negation, or a wrong cut. */
function partsOf(compound: Morpheme[]): string[] {
  const parts = [""];
  compound.forEach(({ text, pos }, index) => {
    const isPrefix = pos === "XPN" || (NEGATING.test(text) && index + 1 < compound.length);
    if (parts[parts.length - 1].length > 1 && (isPrefix || (pos !== "XSN" && text.length > 1)))
      parts.push("");
    parts[parts.length - 1] += text;
  });
  return parts;
}

export class FormReader {
  readonly #analyse: Analyse;
  readonly #rules: KoreanRules;
  readonly #dictionary: Set<string>;
  readonly #longestEntry: number;

  constructor(analyse: Analyse, rules: KoreanRules) {
    const entries = [...ALWAYS_WHOLE, ...rules.dictionary]
      .flatMap((entry) => entry.normalize("NFKC").toLowerCase().split(/\s+/))
      .filter((entry) => /[가-힣]/.test(entry));
    this.#analyse = analyse;
    this.#rules = rules;
    this.#dictionary = new Set(entries);
    this.#longestEntry = entries.reduce((most, entry) => Math.max(most, entry.length), 0);
  }

  /** The words, with spaces between. A particle alone gives none, and no gap either. */
  read(form: string): string {
    const morphemes = this.#morphemes(form, "");
    const words = this.#words(morphemes);
    if (words.length > 0) return words.join(" ");
    return morphemes.every(({ pos }) => pos.startsWith("J")) ? "" : GAP;
  }

  #morphemes(form: string, before: string): Morpheme[] {
    const entry = this.#findEntry(form);
    if (entry) {
      const word = form.slice(entry.start, entry.end);
      // A particle depends on whether the word ends in a consonant, so its stand-in must agree.
      const standIn = (word.charCodeAt(word.length - 1) - 0xac00) % 28 > 0 ? "사람" : "학교";
      return [
        ...this.#morphemes(form.slice(0, entry.start), before),
        { text: word, pos: "ENTRY" },
        ...this.#morphemes(form.slice(entry.end), standIn),
      ];
    }
    const runs = form.match(/[가-힣]+|[^가-힣]+/g) ?? [];
    return runs.flatMap((text, index) => {
      if (/^[a-z0-9]/.test(text)) return { text, pos: /[a-z]/.test(text) ? "SL" : "SN" };
      return this.#analyse(text, index === 0 ? before : /\d$/.test(runs[index - 1]) ? "1" : "A");
    });
  }

  /** Inside a form, two syllables match by chance too often, and a negation must stay attached. */
  #findEntry(form: string): { start: number; end: number } | undefined {
    for (let start = 0; start < form.length; start++) {
      if (start === 1 && NEGATING.test(form[0])) continue;
      const shortest = start === 0 ? 1 : 3;
      for (
        let end = Math.min(form.length, start + this.#longestEntry);
        end >= start + shortest;
        end--
      ) {
        const isFree =
          end - start > 1 || /^([은는이가을를의도에과와로만]|에서|으로)?$/.test(form.slice(end));
        if (isFree && this.#dictionary.has(form.slice(start, end))) return { start, end };
      }
    }
    return undefined;
  }

  #words(morphemes: Morpheme[]): string[] {
    const words: string[] = [];
    let compound: Morpheme[] = [];
    for (const morpheme of [...morphemes, { text: "", pos: "" }]) {
      const { text, pos } = morpheme;
      // One letter belongs to its noun, as in K리그 and 비타민C.
      const isPart =
        isNoun(morpheme) || pos === "XPN" || pos === "XR" || (pos === "SL" && text.length === 1);
      if (isPart || (pos === "XSN" && compound.length > 0)) {
        compound.push(morpheme);
        continue;
      }
      const isWanted = this.#rules.pos.includes(PART_OF_TAG[pos]);
      if (isWanted && pos.startsWith("XS"))
        words.push(`${compound.map((part) => part.text).join("")}${text}다`);
      else {
        words.push(...this.#nouns(compound));
        if (isWanted) words.push(pos === "MAG" ? text : `${text}다`);
        else if (pos === "ENTRY" || pos === "SL") words.push(text);
      }
      compound = [];
    }
    return words.filter((word) => word !== "다");
  }

  #nouns(compound: Morpheme[]): string[] {
    if (!this.#rules.pos.includes("nouns") || !compound.some(isNoun)) return [];
    const nouns = this.#rules.splitCompounds
      ? partsOf(compound)
      : [compound.map(({ text }) => text).join("")];
    return nouns.filter((noun) => noun.length > 1 || SHORT_NOUNS.includes(noun));
  }
}
