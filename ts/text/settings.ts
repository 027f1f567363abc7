// Text options with their files read, as a prepared corpus stores them.
import type { Engine } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import { checkOptions, optionName } from "../engine/options.js";
import { isContent } from "../io/chunks.js";
import { readLines } from "../io/formats/texts.js";
import type { Column } from "../io/table.js";
import { quoted } from "../io/wording.js";
import { SPLITTING_CHECKS, TEXT_CHECKS, type TextOptions, type WordList } from "./options.js";

type Lists = "dictionary" | "stopWords" | "keepWords";

export type TextSettings = Omit<TextOptions, Lists | "synonyms"> &
  Partial<Record<Lists, string[]>> & { synonyms?: Record<string, string[]> };

async function linesOf(engine: Engine, list: WordList, key: string): Promise<string[]> {
  const lines: string[][] = [];
  for (const content of [list].flat()) {
    if (typeof content === "string" && /^[^\n,]*\.(txt|csv|tsv|dic)$/i.test(content)) {
      throw new InputError(
        `${optionName(key)}: There is no file ${quoted(content)} here. In the library, pass a file's content.`,
      );
    }
    const file = { name: optionName(key), content };
    lines.push(
      typeof content === "string"
        ? content.normalize().split(/\r\n?|\n/)
        : await readLines(engine, file),
    );
    if (typeof content !== "string" && lines.at(-1)?.join("") === "")
      throw new InputError(
        `${optionName(key)}: The file is empty. Check that it is the right one.`,
      );
  }
  return lines.flat().filter((line) => !/^#(\s|$)/.test(line));
}

function cellsOf(line: string): string[] {
  return line
    .split(/[,;\t]/)
    .map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"))
    .filter((cell) => cell !== "");
}

/** The dictionaries of Korean analysers have a tag, and perhaps more, after each word. */
function withoutTag(line: string): string {
  return line.replace(/[\t/ ,]+(NN[GP]|Noun|ncn|nqq)([\t ,]+-?[\d.]+)?$/, "");
}

/** Each line is a set whose first word stands for all, or reads `a, b => c`. */
function parseSynonyms(lines: string[]): [string, string[]][] {
  return lines.flatMap((line, index): [string, string[]][] => {
    const [shown, ...others] = line
      .split(/=>|->|→/)
      .reverse()
      .flatMap(cellsOf);
    if (shown === undefined) return [];
    if (others.length > 0) return [[shown, others]];
    throw new InputError(
      `--synonyms, line ${index + 1}: ${quoted(line)} is one word. Write the word to show and then the others, with commas.`,
    );
  });
}

async function readSynonyms(
  engine: Engine,
  given: NonNullable<TextOptions["synonyms"]>,
): Promise<Record<string, string[]>> {
  const sets =
    isContent(given) || Array.isArray(given)
      ? parseSynonyms(await linesOf(engine, given as WordList, "synonyms"))
      : Object.entries(given).map(([shown, others]): [string, string[]] => [
          shown,
          [others].flat(),
        ]);
  const shownFor = new Map<string, string>();
  for (const [shown, others] of sets) {
    for (const word of [shown, ...others].map((entry) => entry.toLowerCase())) {
      const earlier = shownFor.get(word) ?? shown;
      if (earlier !== shown)
        throw new InputError(
          `--synonyms has ${quoted(word)} with both ${quoted(earlier)} and ${quoted(shown)}. Put it in one set.`,
        );
      shownFor.set(word, shown);
    }
  }
  const merged: Record<string, string[]> = Object.create(null);
  for (const [shown, others] of sets) merged[shown] = [...(merged[shown] ?? []), ...others];
  return { ...merged };
}

async function resolve(engine: Engine, options: TextOptions): Promise<TextSettings> {
  const given = Object.entries(options).filter(
    ([key, value]) => key in TEXT_CHECKS && value !== undefined,
  );
  const settings: TextSettings = Object.fromEntries(given);
  for (const key of ["dictionary", "stopWords", "keepWords"] as const) {
    const list = options[key];
    if (list !== undefined)
      settings[key] = (await linesOf(engine, list, key)).map(withoutTag).flatMap(cellsOf);
  }
  if (options.synonyms !== undefined)
    settings.synonyms = await readSynonyms(engine, options.synonyms);
  return settings;
}

/** A prepared column brings the settings that it was made with. Options add to them, or replace them. */
export async function settingsFor(
  engine: Engine,
  options: TextOptions,
  { prepared }: Pick<Column, "prepared">,
): Promise<TextSettings> {
  const settings = await resolve(engine, options);
  if (!prepared) return settings;
  const tooLate = Object.keys(SPLITTING_CHECKS).find((key) => key in settings);
  if (tooLate)
    throw new InputError(
      `${optionName(tooLate)} needs the raw text, and this is already cut into words. Give it to dtm.`,
    );
  checkOptions<TextOptions>(prepared, TEXT_CHECKS);
  const earlier = await resolve(engine, prepared);
  const both = (key: Lists): string[] => [...(earlier[key] ?? []), ...(settings[key] ?? [])];
  const synonyms = settings.synonyms
    ? { ...earlier.synonyms, ...settings.synonyms }
    : earlier.synonyms;
  return {
    ...earlier,
    ...settings,
    stopWords: both("stopWords"),
    keepWords: both("keepWords"),
    synonyms,
  };
}
