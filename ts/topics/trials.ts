// Sends fits to the core.
import { InputError } from "../engine/errors.js";
import type { EStep } from "../engine/finish.js";
import type { FittedTopics, Trial, TrialOutcome, Trials } from "../engine/generated/protocol.js";
import { DEFAULT_SEED, optionName } from "../engine/options.js";
import { betweenStages } from "../io/cells.js";
import { counted } from "../io/wording.js";
import type { Corpus } from "./corpus.js";
import { DEFAULT_ETA, type TopicFitOptions } from "./options.js";

/** The batch method keeps two bytes per topic for each word of each document. */
const BATCH_BYTES = { byDefault: 1e9, whenStreaming: 1e8, most: 32e9, mostWithoutNative: 3e9 };
/** A large corpus gets larger batches, which waste less and can be shared out. */
const BATCH = { least: 256, perPass: 200 };
const ENTRIES_IN_TWO_PILES = 1.4e6;
const ENTRY_SECONDS = { fixed: 4e-8, perTopic: 1e-9 };
const MOST_MODEL_CELLS = 5e8;
const ONLINE_OPTIONS = ["rule", "batchSize", "tau", "kappa"] as const;

/** The options of a fit, with the defaults filled in. */
export interface FitSettings {
  method: "batch" | "online";
  /** `null` if learned. */
  alpha: number | null;
  eta: number;
  /** `null` if the fit ran until convergence. */
  passes: number | null;
  online?: Required<Pick<TopicFitOptions, (typeof ONLINE_OPTIONS)[number]>>;
}

export type Comparison = Extract<TrialOutcome, { compared: unknown }>["compared"];

export function checkSize({ documents, lexicon }: Corpus, k: number): void {
  const words = lexicon.keys.length;
  if (k > documents)
    throw new InputError(
      `${counted(k, "topic")} cannot be found in ${counted(documents, "document")} with words. Lower -k, or add documents.`,
    );
  if (k > words)
    throw new InputError(
      `${counted(k, "topic")} cannot be made from ${counted(words, "word")}. Lower -k or --min-count.`,
    );
  checkCells(k, words);
}

export function checkCells(k: number, words: number): void {
  if (k * words > MOST_MODEL_CELLS) {
    throw new InputError(
      `${counted(k, "topic")} of ${counted(words, "word")} pass the limit of 500 million cells. Lower -k, or raise --min-count.`,
    );
  }
}

export function onlineSchedule(
  options: TopicFitOptions,
  documents: number,
): NonNullable<FitSettings["online"]> {
  const usual = Math.max(BATCH.least, Math.ceil(documents / BATCH.perPass));
  const { rule = "collapsed", batchSize = usual, tau = 16, kappa = 0.6 } = options;
  return { rule, batchSize, tau, kappa };
}

export function onlineStep(
  { entries, documents }: Corpus,
  topics: number,
  { batchSize }: { batchSize: number },
): EStep {
  const inBatch = entries * Math.min(1, batchSize / documents);
  const seconds = inBatch * (ENTRY_SECONDS.fixed + ENTRY_SECONDS.perTopic * topics);
  return { seconds, hasParts: inBatch >= ENTRIES_IN_TWO_PILES };
}

export function chooseSettings(
  { entries, documents, reading }: Corpus,
  mostTopics: number,
  options: TopicFitOptions,
): FitSettings {
  const bytes = 2 * entries * mostTopics;
  const asksOnline = ONLINE_OPTIONS.find((key) => options[key] !== undefined);
  const method =
    options.method ??
    (asksOnline || bytes > BATCH_BYTES[options.stream ? "whenStreaming" : "byDefault"]
      ? "online"
      : "batch");
  if (method === "batch" && asksOnline)
    throw new InputError(
      `${optionName(asksOnline)} belongs to --method online. Leave out one of the two.`,
    );
  if (
    method === "batch" &&
    bytes > (reading.engine.backend === "native" ? BATCH_BYTES.most : BATCH_BYTES.mostWithoutNative)
  ) {
    throw new InputError(
      `--method batch would need about ${Math.ceil(bytes / 1e9)} GB of memory here. Use --method online.`,
    );
  }
  return {
    method,
    alpha: options.alpha ?? null,
    eta: options.eta ?? DEFAULT_ETA,
    passes: options.passes ?? null,
    online: method === "online" ? onlineSchedule(options, documents) : undefined,
  };
}

export class Fitter {
  constructor(
    private readonly corpus: Corpus,
    private readonly settings: FitSettings,
    private readonly seed: number = DEFAULT_SEED,
  ) {}

  /** `model` is the handle of one to go on from. */
  async fit(stage: string, trials: Trial[], model?: number): Promise<FittedTopics[]> {
    return (await this.#run(stage, { trials, model, brief: false })).flatMap((outcome) =>
      "fitted" in outcome ? outcome.fitted : [],
    );
  }

  /** Fits a random sample of each size, each with a seed of its own, and compares it with a model. */
  async compare(
    sizes: number[],
    topics: number,
    model: number,
    mainTopics: Uint32Array,
    brief = false,
  ): Promise<Comparison[]> {
    const trials = sizes.map((sample, i) => ({ topics, sample, stream: i + 1 }));
    const outcomes = await this.#run("Fitting samples", { trials, model, mainTopics, brief });
    return outcomes.flatMap((outcome) => ("compared" in outcome ? outcome.compared : []));
  }

  async #run(
    stage: string,
    request: Pick<Trials, "trials" | "model" | "mainTopics" | "brief">,
  ): Promise<TrialOutcome[]> {
    const { engine } = this.corpus.reading;
    const { alpha, eta, passes, online } = this.settings;
    await betweenStages(this.corpus.reading);
    const jobs = await engine.open("topics.start", {
      ...request,
      corpus: this.corpus.handle,
      seed: this.seed,
      alpha,
      eta,
      passes,
      online: online && { ...online, variational: online.rule === "variational" },
    });
    const total = request.trials.length;
    return engine.finish(
      "topics.step",
      jobs,
      1,
      (soFar) =>
        engine.report(
          total > 1
            ? { stage, done: soFar.finished, total }
            : { stage: `${stage}, rounds`, done: soFar.rounds },
        ),
      online && onlineStep(this.corpus, request.trials[0].topics, online),
    );
  }
}
