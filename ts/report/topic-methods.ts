// Sentences about what was done, for the report and the terminal.
import { counted, listed } from "../io/wording.js";
import type { CorpusSummary, LdaSummary, SampleSizeResult } from "../topics/result.js";
import { percent } from "./table.js";
import { splittingSentence, vocabularySentence } from "./text.js";

export function corpusPhrase({ documents, words, tokens }: CorpusSummary): string {
  return `${counted(documents, "document")} with ${counted(tokens, "token")} of ${counted(words, "word")}`;
}

export function scanSentence({ fits, selected, reason }: LdaSummary): string {
  return fits.length > 1
    ? `Of ${listed(fits.map(({ k }) => k))} topics, ${selected} was selected. ${reason}`
    : "";
}

export function stabilitySentence({ stability }: LdaSummary): string {
  if (!stability) return "";
  const { repeats, mean, similarity } = stability;
  return `In ${counted(repeats, "refit")}, each with its own seed and 90% of the documents, ${percent(mean, 0)} of the topics came back at a cosine of ${similarity} or more.`;
}

function fittingSentences(summary: CorpusSummary): string[] {
  const { cleaning, version, seed, settings } = summary;
  const { online, alpha, eta, passes } = settings;
  const method = online
    ? `online variational Bayes with the ${online.rule} update (batches of ${online.batchSize}, τ = ${online.tau}, κ = ${online.kappa})`
    : "collapsed variational Bayes of order zero";
  return [
    `Latent Dirichlet allocation was fitted with latentkit ${version} to ${corpusPhrase(summary)}.`,
    cleaning ? `${splittingSentence(cleaning)} ${vocabularySentence(cleaning)}` : "",
    `Estimation used ${method} ${passes === null ? "until convergence" : `for ${counted(passes, "pass", "passes")}`}, with ${alpha === null ? "an asymmetric α learned from the data" : `α = ${alpha}`}, η = ${eta} and seed ${seed}.`,
  ];
}

export function topicMethods(summary: LdaSummary): string {
  const { earlierDocuments, trends } = summary;
  return [
    ...fittingSentences(summary),
    earlierDocuments > 0 &&
      `It went on from a model of ${counted(earlierDocuments, "earlier document")}.`,
    scanSentence(summary),
    "Coherence is the normalised pointwise mutual information of each topic's ten most probable words, by co-occurrence in documents.",
    trends &&
      trends.slopes.length > 0 &&
      `Trends are least-squares lines through the mean shares per ${trends.period}, weighted by the number of documents.`,
    stabilitySentence(summary),
  ]
    .filter(Boolean)
    .join(" ");
}

export function sampleSizeMethods(result: SampleSizeResult): string {
  const { k, repeats, similarity } = result;
  return [
    ...fittingSentences(result),
    `The model of ${k} topics was then fitted to ${counted(repeats, "random sample")} of each size, each with its own seed, and their topics were matched one to one with the full model's by cosine.`,
    `Concordance is the share of topics matched at ${similarity} or more. AUC is how well a matched topic's share picks out the unsampled documents whose main topic it is in the full model, averaged over topics.`,
    "The minimum is the smallest size from which on AUC is at least 0.8 and concordance at least 85% of the ceiling, that of 90% samples. The sufficient size needs 95%.",
  ]
    .filter(Boolean)
    .join(" ");
}
