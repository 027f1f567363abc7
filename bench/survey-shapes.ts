// The shapes of survey on which whole analyses are timed.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { built } from "./ours.js";
import { type Survey, writeRespondents } from "./respondents.js";
import type { Analysis, Shape } from "./shapes.js";

const PLAIN: Survey = { rows: 100_000, classes: 8, items: 20 };
const FOUR: Survey = { rows: 5000, classes: 4, items: 12 };
const SHORT_PANEL: Survey = {
  rows: 5000,
  classes: 3,
  items: 6,
  levels: 2,
  waves: 5,
  covariates: 1,
};
const LONG_PANEL: Survey = { rows: 1000, classes: 3, items: 5, waves: 20, missing: 0.1 };

/** Unless the options say otherwise, it fits the survey's own number of classes to its items. */
function surveyShape(
  command: string,
  title: string,
  survey: Survey,
  options: Analysis["options"] = {},
  grown: "rows" | "items" = "rows",
): Shape {
  const byWave = Array.from({ length: survey.waves ?? 0 }, (_, wave) => `q*_${wave + 1}`);
  const usual = { items: survey.waves ? byWave : "q*", k: survey.classes };
  return {
    title: `\`${command}\`: ${title}`,
    async prepare(folder, scale) {
      const file = join(folder, "survey.csv");
      await writeRespondents(file, { ...survey, [grown]: scale * (survey[grown] ?? 0) });
      return {
        command,
        files: [file],
        options: command === "inspect" ? {} : { ...usual, ...options },
      };
    },
  };
}

function modelShape(command: "predict" | "simulate"): Shape {
  return {
    title: `\`${command}\`: 100,000 rows, 20 items, 8 classes`,
    async prepare(folder, scale): Promise<Analysis> {
      const [file, model] = [join(folder, "survey.csv"), join(folder, "model.safetensors")];
      await writeRespondents(file, { ...PLAIN, rows: 2000 });
      const fit = await built.lca(await built.readTable(file), { items: "q*", k: 8, starts: 5 });
      await writeFile(model, await built.saveModel(fit.model));
      const rows = scale * PLAIN.rows;
      if (command === "simulate") return { command, files: [model], options: { n: rows } };
      await writeRespondents(file, { ...PLAIN, rows });
      return { command, files: [model, file], options: {} };
    },
  };
}

export const SURVEY_SHAPES: Shape[] = [
  surveyShape("lca", "2,000 rows, 12 items, 1 to 6 classes", { ...FOUR, rows: 2000 }, { k: "1-6" }),
  surveyShape("lca", "5,000 rows, 12 items of 50 levels", { ...FOUR, levels: 50 }),
  surveyShape(
    "lca",
    "2,000 rows, 200 items, which grow",
    { ...FOUR, rows: 2000, items: 200 },
    {},
    "items",
  ),
  surveyShape("lca", "5,000 rows, 60 items, 90% missing", { ...FOUR, items: 60, missing: 0.9 }),
  surveyShape("lca", "100,000 rows, 20 items, 2 classes", { ...PLAIN, classes: 2 }),
  surveyShape("lca", "100,000 rows, 20 items, 8 classes", PLAIN),
  surveyShape("lca", "5,000 rows, 30 items, 30 classes", { ...FOUR, classes: 30, items: 30 }),
  surveyShape("lca", "5,000 rows in 20 groups", { ...FOUR, groups: 20 }, { group: "group" }),
  surveyShape(
    "lca",
    "5,000 rows, 10 covariates",
    { ...FOUR, covariates: 10 },
    { covariates: "x*" },
  ),
  surveyShape(
    "lca",
    "5,000 rows, 10 counts, 10 measurements",
    { ...FOUR, counts: 10, measurements: 10 },
    { counts: "n*", continuous: "m*" },
  ),
  surveyShape(
    "lca",
    "20,000 comments from 3,000 words",
    { ...FOUR, rows: 20_000, words: 3000 },
    { text: "comment*" },
  ),
  surveyShape(
    "lca",
    "5,000 comments from 50,000 words",
    { ...FOUR, words: 50_000 },
    { text: "comment*", minCount: 5 },
  ),
  surveyShape("lta", "1,000 rows, 20 waves", LONG_PANEL),
  surveyShape("lta", "5,000 rows, 5 waves, a covariate on each move", SHORT_PANEL, {
    transitionCovariates: "x1",
  }),
  surveyShape("lcpa", "1,000 rows, 20 waves", LONG_PANEL, { classes: 3 }),
  surveyShape("jlca", "5,000 rows, 5 domains", SHORT_PANEL, { classes: 3 }),
  modelShape("predict"),
  modelShape("simulate"),
  surveyShape("inspect", "20,000 rows, 20 items, 10 numbers, a comment", {
    ...PLAIN,
    rows: 20_000,
    counts: 5,
    measurements: 5,
    words: 3000,
  }),
];
