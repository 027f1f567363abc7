import { Engine } from "../engine/engine.js";
import { InputError } from "../engine/errors.js";
import type { Affinities, Counts, Expansion } from "../engine/generated/protocol.js";
import { DEFAULT_SEED } from "../engine/options.js";
import { VERSION } from "../engine/version.js";
import { provenanceOf } from "../io/cells.js";
import { joinCounts } from "../io/counts.js";
import { type Data, toTable } from "../io/read.js";
import { findLabelColumns } from "../io/row-labels.js";
import { counted, listed } from "../io/wording.js";
import { type Corpus, holdCorpus } from "../topics/corpus.js";
import { findDocumentTopics } from "../topics/documents.js";
import { holdModel, type TopicModel } from "../topics/model.js";
import { type Scored, score } from "../topics/scan.js";
import { countIn, openSource, type Source } from "../topics/source.js";
import { checkCells, onlineSchedule } from "../topics/trials.js";
import { type HeldVectors, holdVectors } from "../topics/word-vectors.js";
import { admission, defaultThreshold } from "./admission.js";
import { findBase } from "./base.js";
import { countJoined, describeNewWords } from "./new-words.js";
import { checkExpandOptions, DEFAULT_RULE, type ExpandOptions, type Rule } from "./options.js";
import type { ExpansionFit, ExpansionResult, TopicState } from "./result.js";
import { compacted, finalModel, findNewWords, withVocabulary } from "./vocabulary.js";

/** What every rule's fit needs. */
interface Study {
  outside: Corpus;
  /** All the documents that there are, which coherence is measured on. */
  judged: Parameters<typeof score>[0];
  /** The base model, with the new words after its own. */
  start: TopicModel;
  firstNew: number;
  vectors: HeldVectors;
  affinities: Affinities;
  threshold: number;
  request: Omit<Expansion, "admission">;
}

/**
 * Lets the topics of a base corpus or a saved model go on learning from outside documents, and take
 * in their new words.
 *
 * @example
 * const { fits, model } = await expand(blogs, { base: scripts, text: "text", k: 30 });
 * console.log(fits[0].newTopWords);
 */
export async function expand(data: Data, options: ExpandOptions = {}): Promise<ExpansionResult> {
  const { k: asked, rules } = checkExpandOptions(options);
  return Engine.use(options, async (engine) => {
    const table = await toTable(engine, data, options);
    const began = performance.now();
    const base = await findBase(engine, options, asked);
    const source = await openSource(
      engine,
      table,
      { ...options, vocab: table.counts && options.vocab },
      base.model,
    );
    const labels = findLabelColumns(source.finder, options);
    const known = compacted(base.model);
    const { candidates, tooCommon, minCount } = await findNewWords(source, known, options);
    const [keys, words] = [
      [...known.keys, ...candidates.map(({ key }) => key)],
      [...known.words, ...candidates.map(({ word }) => word)],
    ];
    const k = known.alpha.length;
    checkCells(k, keys.length);
    const study = await prepareStudy(
      source,
      base.corpus,
      known,
      withVocabulary(known, keys, words),
      options,
    );
    const { outside, judged, start, vectors, affinities, request } = study;
    const before = await score(
      judged,
      { parameters: start, passes: 0, converged: true, logLiks: [], tokens: [] },
      vectors,
    );

    const selected = rules.includes(DEFAULT_RULE) ? DEFAULT_RULE : rules[0];
    const chosen = await fitRule(study, selected);
    const fits: ExpansionFit[] = [];
    for (const rule of rules) {
      const { fit, held } = rule === selected ? chosen : await fitRule(study, rule);
      if (rule !== selected) engine.dispose(held);
      fits.push(fit);
    }
    const { reading, documents } = outside;
    reading.warnings.unshift(
      ...(base.corpus?.reading.warnings.map((warning) => `In the base: ${warning}`) ?? []),
    );
    return {
      command: "expand",
      version: VERSION,
      file: table.name,
      rows: table.rows,
      documents,
      tokens: outside.tokens,
      words: keys.length,
      k,
      selected,
      fits,
      base: {
        file: base.corpus?.reading.table.name,
        documents: known.documents,
        words: known.keys.length,
        cleaning: base.corpus?.cleaning,
        ...stateOf(before),
      },
      newWords: await describeNewWords(
        engine,
        candidates,
        chosen.model,
        affinities,
        vectors,
        before.scores.topWords,
      ),
      tooCommon,
      settings: {
        threshold: study.threshold,
        isThresholdGiven: options.threshold !== undefined,
        minCount,
        weight: request.weight,
        listLength: request.listLength,
        mostLed: request.mostLed,
        vectors: vectors.use,
      },
      model: { ...finalModel(chosen.model, base.model), documents: known.documents + documents },
      documentTopics: await findDocumentTopics(outside, chosen.held, k, labels),
      ...provenanceOf({ ...reading, began }, options.seed),
    };
  });
}

function stateOf({ fit: { tcPmi, tcW2v, npmi, shares, topWords } }: Scored): TopicState {
  return { tcPmi, tcW2v, npmi, shares, topWords };
}

async function prepareStudy(
  source: Source,
  base: Source | undefined,
  known: TopicModel,
  start: TopicModel,
  options: ExpandOptions,
): Promise<Study> {
  const { engine } = source.reading;
  const [k, firstNew] = [known.alpha.length, known.keys.length];
  const outside = await holdCorpus(source, start);
  const sources = base ? [source, base] : [source];
  const all: Counts[] = [];
  for (const one of sources) all.push((await countIn(one, start)).counts);
  if (!all[0].words.some((word) => word < firstNew))
    throw new InputError(
      "The outside documents share no word with the base, so nothing ties them to its topics. Check that these are the right files.",
    );
  const judged = {
    ...outside,
    handle: await engine.open("topics.prepare", {
      counts: joinCounts(all),
      words: start.keys.length,
    }),
  };
  const vectors = await holdVectors(sources, start, options);
  const model = await holdModel(engine, known);
  const query = { model, corpus: outside.handle, threads: engine.threads };
  const affinities = await engine.call("expansion.affinities", { query, vectors: vectors.handle });
  const { weight = 1, listLength = 5000, passes, seed = DEFAULT_SEED } = options;
  const online = onlineSchedule(options);
  const request = {
    model,
    corpus: outside.handle,
    listLength,
    // About as many words as a list has should keep a fair share of the stick.
    concentration: Math.max(10, Math.min(listLength, start.keys.length)),
    weight,
    mostLed: Math.max(3, Math.round(k / 10)),
    online: { ...online, variational: online.rule === "variational" },
    passes,
    seed,
  };
  return {
    outside,
    judged,
    start,
    firstNew,
    vectors,
    affinities,
    threshold: options.threshold ?? defaultThreshold(affinities),
    request,
  };
}

async function fitRule(
  study: Study,
  admit: Rule,
): Promise<{ fit: ExpansionFit; held: number; model: TopicModel }> {
  const { start, firstNew, request } = study;
  const { engine, warnings } = study.outside.reading;
  const k = start.alpha.length;
  const priors = admission(admit, study.affinities, k, study.threshold);
  const jobs = await engine.open("expansion.start", { ...request, admission: priors });
  let steps = 0;
  const [{ fitted, moved, nearest, heldBack }] = await engine.finish(
    "expansion.step",
    jobs,
    1,
    () => engine.report({ stage: `Expanding by the rule ${admit}, steps`, done: steps++ }),
  );
  const scored = await score(study.judged, fitted, study.vectors);
  const { passes, converged, parameters } = fitted;
  const strayed = nearest.flatMap((other, topic) => (other === topic ? [] : topic + 1));
  if (strayed.length > 0)
    warnings.push(
      `Under ${admit}, topic ${listed(strayed)} ended nearer to another base topic than to its own. Lower --weight.`,
    );
  if (!converged && request.passes === undefined)
    warnings.push(
      `Under ${admit}, the fit had not converged after ${counted(passes, "pass", "passes")}. Give more --passes.`,
    );
  // A topic of few words is filled up with words that have only the prior. No new word is among those.
  const tops = scored.scores.topWords.map((top, topic) =>
    top.filter((word) => word < firstNew || parameters.counts[word * k + topic] > 0),
  );
  const named = (words: number[]): string[] => words.map((word) => start.words[word]);
  const fit: ExpansionFit = {
    admit,
    k,
    ...stateOf(scored),
    topWords: tops.map(named),
    newTopWords: named([...new Set(tops.flat())].filter((word) => word >= firstNew)),
    joined: countJoined(priors, k),
    moved,
    heldBack: named(heldBack),
    passes,
    converged,
  };
  return { fit, held: scored.held, model: { ...start, ...parameters } };
}
