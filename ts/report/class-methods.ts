// Sentences about what was done, for the report and the terminal.
import { classCount } from "../classes/diagnostics.js";
import { type ClassFit, type LcaSummary, selectedFit } from "../classes/result.js";
import { counted, formatCount, listed, quoted } from "../io/wording.js";
import { splittingSentence, vocabularySentence } from "./text.js";

export function analysisName({ command }: LcaSummary): string {
  return {
    lca: "Latent classes",
    lta: "Latent transitions",
    jlca: "Joint latent classes",
    lcpa: "Latent class profiles",
    latentTree: "A latent tree",
  }[command];
}

export function sampleSentence({ n, rows, settings }: LcaSummary): string {
  const leftOut = rows.read - rows.used;
  const reason =
    (settings.weights ?? settings.samplingWeights) ? "no answers or no weight" : "no answers";
  const weighted = settings.weights ? `, whose frequencies sum to ${formatCount(n)}` : "";
  return `${counted(rows.used, "row")}${weighted}${leftOut > 0 ? ` (${formatCount(leftOut)} more had ${reason})` : ""}`;
}

export function selectionSentence({ fits, selected, settings }: LcaSummary): string {
  if (fits.length === 1) return `A model of ${classCount(selected)} was fitted.`;
  const isRange = fits.length > 2 && fits.every(({ k }, i) => k === fits[0].k + i);
  const sizes = isRange ? `${fits[0].k} to ${fits.at(-1)?.k}` : listed(fits.map(({ k }) => k));
  return `Models of ${sizes} classes were fitted, and ${settings.criterion.toUpperCase()} selected ${selected}.`;
}

export function replicationSentence({ k, starts }: ClassFit): string {
  if (k === 1) return "";
  const refits =
    starts.refits > 0 ? ` and ${counted(starts.refits, "refit")} of perturbed solutions` : "";
  const agreement =
    starts.agreement === null
      ? ""
      : `; the next best starts agree with it on the classes at a mean adjusted Rand index of ${starts.agreement.toFixed(2)}`;
  return `The solution is the best of ${counted(starts.run, "random start")}${refits}. ${starts.atBest === 0 ? "None" : formatCount(starts.atBest)} of the starts reached its log-likelihood${agreement}.`;
}

function indicatorPhrases(
  { items, counts, continuous }: ClassFit,
  { settings, texts }: LcaSummary,
): string[] {
  const phrase = (list: { name: string }[], noun: string, detail = ""): string[] =>
    list.length > 0
      ? [
          `${counted(list.length, noun)}${detail} (${listed(
            list.map(({ name }) => name),
            8,
          )})`,
        ]
      : [];
  return [
    ...phrase(items, "categorical item"),
    ...phrase(
      counts,
      settings.countFamily === "negbin" ? "negative binomial count" : "Poisson count",
    ),
    ...phrase(
      continuous,
      "normal indicator",
      settings.equalVariances
        ? " with equal variances across classes"
        : " with class-specific variances",
    ),
    ...phrase(
      texts,
      "free-text answer",
      settings.lengthExposure
        ? " as multinomial word counts given the text's length"
        : " as Poisson word counts",
    ),
  ];
}

export function methodsParagraph(summary: LcaSummary): string {
  const { settings, texts, version, seed } = summary;
  const fit = selectedFit(summary);
  return [
    `Latent class models were fitted by maximum likelihood with latentkit ${version} to ${sampleSentence(summary)}.`,
    `The indicators, independent within a class, were ${listed(indicatorPhrases(fit, summary))}.`,
    settings.recode.length > 0 && `Levels were merged as follows: ${settings.recode.join("; ")}.`,
    settings.samplingWeights &&
      `Rows were weighted by ${quoted(settings.samplingWeights)}, rescaled to sum to the number of rows.`,
    settings.missing.length > 0 &&
      `Answers coded ${listed(settings.missing)} were treated as missing.`,
    summary.missingAnswers.some(({ declaredMissing }) => declaredMissing) &&
      "Codes that the file declares missing were treated as missing.",
    summary.missingAnswers.some(({ rows }) => rows > 0) &&
      "Rows with some answers missing were kept, and contributed the answers they had.",
    texts.length > 0 && splittingSentence(texts[0]),
    ...texts.map(vocabularySentence),
    `Estimation used accelerated EM (seed ${seed}), until a pass gained less than ${settings.tolerance} in log-likelihood per row or for at most ${counted(settings.maxIterations, "pass", "passes")}.`,
    selectionSentence(summary),
    replicationSentence(fit),
  ]
    .filter(Boolean)
    .join(" ");
}
