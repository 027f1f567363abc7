// A thread that analyses Korean forms.
import { serveAsHelper } from "#platform";
import { loadAnalyser } from "./morphemes.js";
import { FormReader, type KoreanRules } from "./words.js";

serveAsHelper(async (rules: KoreanRules) => {
  const reader = new FormReader(await loadAnalyser(), rules);
  return (forms: string[]): string[] => forms.map((form) => reader.read(form));
});
