// Generated from crates/protocol by `UPDATE_PROTOCOL=1 cargo test`. Do not edit.

export type Affinities = { 
/**
 * By new word and then topic.
 */
similarities: Float32Array, 
/**
 * By topic: the words that they are to.
 */
tops: Array<Array<number>>, 
/**
 * The mean similarity of the base's words to their own topics, and to the others.
 */
ownLevel: number, otherLevel: number, };

/**
 * The corpus and the vectors number the model's words first.
 */
export type AffinityQuery = { model: number, corpus: number, vectors: number, };

export type AffinityStep = { search: number, threads: number, };

export type Answers = { jobs: number, job: number, answers: Array<Uint8Array>, };

export type Assignments = { solution: Solution, 
/**
 * From 1, or 0 for a row that is left out.
 */
assigned: Uint8Array, };

export type BagsOfWords = { counts: Counts, words: number, };

export type Basis = { centres: Array<number>, 
/**
 * All zero for a term that is constant, or follows from those before it.
 */
mixes: Array<Array<number>>, spreads: Array<number>, };

/**
 * A corpus in memory has only block 0.
 */
export type BlockOf = { corpus: number, block: number, };

export type BootstrapPlan = { smaller: Solution, 
/**
 * The classes of each node in the larger model.
 */
larger: Array<number>, firstDraw: number, draws: number, starts: number, seed: number, tolerance: number, maxIterations: number, sparse: boolean, };

export type Budget = { jobs: number, steps: number, threads: number, 
/**
 * With any, the jobs post errands for the steps that can be split.
 */
workers: number, };

export type ChiSquared = { statistic: number, df: number, };

export type Classified = { logLik: number, nodes: Array<ClassifiedNode>, 
/**
 * On the classes of the first node.
 */
agreements: Array<number>, 
/**
 * For all rows, and then for each group if there are several: by node, its class shares and
 * then those given each class of its parent.
 */
margins: Float64Array, };

export type ClassifiedNode = { entropy?: number | null, 
/**
 * For the rows assigned to each class, the sum of their posteriors.
 */
table: Array<Array<number>>, 
/**
 * For each of the `values`, by group and class.
 */
totals: Array<Array<Array<number>>>, rows?: RowPosteriors | null, };

export type ClassifyRequest = { solution: Solution, 
/**
 * By node, values per row to be summed within each of its classes.
 */
values: Array<Array<Float64Array>>, 
/**
 * Other solutions, to be compared with this one.
 */
rivals: Array<Float64Array>, withRows: boolean, };

export type Clues = { guess: number, files: Strings, };

export type CodedColumn = { name: string, label?: string | null, values: Strings, codes: Codes, };

export type Codes = Uint8Array | Uint32Array;

export type CoherenceRows = { coherence: number, rows: RowRange, };

export type Collapse = { node: number, set: number, column: number, };

export type CorpusRules = { splitting: Splitting, 
/**
 * Whether the texts come from `corpus.prepared`.
 */
isPrepared: boolean, stem: boolean, findsDuplicates: boolean, stopWords: Array<string>, dictionary: Array<string>, synonyms: Array<Array<string>>, 
/**
 * Keeps the documents on disk there, in blocks that `corpus.shelve` ends.
 */
folder?: string | null, };

export type CorrectedMeans = { 
/**
 * By column, then class.
 */
means: Estimates, weight: number, };

/**
 * A sparse document-term matrix, row by row.
 */
export type Counts = { ends: Uint32Array, words: Uint32Array, counts: Uint32Array, };

export type CsvChunk = { reader: number, bytes: Uint8Array, };

export type CsvOptions = { delimiter?: number | null, encoding?: string | null, header?: boolean | null, 
/**
 * Of the file's name, in lower case.
 */
ending?: string | null, };

export type CsvPart = { columns: Array<CodedColumn>, lines: Uint32Array, };

export type CsvTable = { columns: Array<CodedColumn>, headerLine?: number | null, lines: Uint32Array, delimiter: number, encoding: string, 
/**
 * Whether the parts that were taken have yet to be decoded from that.
 */
isLegacy: boolean, };

export type DocumentRange = { query: TopicQuery, rows: RowRange, };

export type Documents = { corpus: number, texts: Strings, };

export type EmptyCorpus = { words: number, 
/**
 * Keeps the documents on disk there.
 */
folder?: string | null, };

/**
 * The job makes no progress until each part is answered.
 */
export type Errand = { job: number, question: Uint8Array, parts: Array<ErrandPart>, };

export type ErrandPart = { 
/**
 * With none, it needs all the job's data.
 */
piles: Array<Pile>, task: Uint8Array, };

export type ErrorRequest = { solution: Solution, 
/**
 * Each row's cluster, from 0, for sandwich errors.
 */
clusters?: Uint32Array | null, 
/**
 * Holds the measurements fixed, which is enough to find separation.
 */
linksOnly: boolean, 
/**
 * In a three-step regression, the outcome of `influences.start`.
 */
earlier: Array<Float64Array>, };

/**
 * An error is NaN for an estimate on the boundary, or one that the data do not settle.
 */
export type Errors = { parameters: Float64Array, margins: Float64Array, logits: Array<Logit>, logitCovariance: Array<Float64Array>, isIdentified: boolean, scaling?: number | null, };

export type Estimates = { values: Array<number>, covariance: Array<Array<number>>, };

export type Expanded = { fitted: FittedTopics, moved: Array<number>, nearest: Array<number>, heldBack: Array<number>, };

export type Expansion = { model: number, corpus: number, 
/**
 * By new word and then topic: a prior weight, which is zero where it may not join.
 */
admission: Float32Array, listLength: number, concentration: number, weight: number, mostLed: number, online: Online, 
/**
 * Until convergence if absent.
 */
passes?: number | null, seed: number, };

export type Failure = { message: string, line?: number | null, fault: Fault, };

export type Fault = "program" | "input" | "disk";

export type FittedTopics = { parameters: TopicParameters, passes: number, converged: boolean, 
/**
 * For each held-out document, the log-likelihood and the length of its second half.
 */
logLiks: Array<number>, tokens: Array<number>, };

export type FoundPairs = { 
/**
 * How many qualified, of which these are the strongest.
 */
found: number, 
/**
 * Two for each pair.
 */
terms: Uint32Array, 
/**
 * Four for each pair: o11, o10, o01 and o00.
 */
cells: Float64Array, };

export type Hit = { document: number, words: [string, string], };

export type HitQuery = { search: number, block: WeighedBlock, 
/**
 * Two for each pair.
 */
terms: Uint32Array, most: number, };

/**
 * For each class and assignment, each row's influence on its chance.
 */
export type Influences = { cells: Array<Float64Array>, };

export type Keys = { corpus: number, keys: Array<string>, };

export type Kind = { "categorical": { levels: Array<number>, } } | { "poisson": { columns: number, } } | { "negativeBinomial": { columns: number, } } | { "normal": { columns: number, equalVariances: boolean, } } | { "text": { words: number, givenLength: boolean, } };

/**
 * Whole lines of an LDA-C file.
 */
export type LdacLines = { bytes: Uint8Array, firstLine: number, };

export type Logit = { node: number, from: number, class: number, baseline: number, 
/**
 * Absent for an intercept.
 */
term?: number | null, group: number, 
/**
 * Absent if the data do not settle it.
 */
estimate?: number | null, 
/**
 * Whether one of the two classes never follows the parent's.
 */
isEmpty: boolean, };

export type Measure = "observed" | "expected" | "logLikelihood" | "simpleLogLikelihood" | "chiSquared" | "chiSquaredYates" | "phi" | "tScore" | "zScore" | "oeRatio" | "pmi" | "npmi" | "dice" | "weightedEuclidean" | "logLikelihoodP" | "chiSquaredP" | "chiSquaredYatesP" | "fisherLog10P";

export type Measured = { 
/**
 * By measure, then by table.
 */
values: Array<Float64Array>, 
/**
 * What pairs are ranked by, on either side of chance.
 */
strengths: Float64Array, };

export type ModelFile = { description: string, tensors: Array<Tensor>, };

export type MoreRows = { corpus: number, counts: Counts, };

export type Nearness = "adjacent" | { "window": number } | "sentence" | "document";

export type NeighbourQueries = { vectors: number, queries: Array<NeighbourQuery>, most: number, };

export type NeighbourQuery = { word: number, 
/**
 * Default: all words.
 */
among?: Array<number> | null, };

export type NotableWord = { word: number, probability: number, overall: number, frex: number, };

export type NumberTexts = { values: Strings, decimalComma: boolean, };

export type NumberedBlock = { of: BlockOf, 
/**
 * The documents in the blocks before it.
 */
before: number, };

export type Observations = { tree: Tree, 
/**
 * By node, one for each of its kinds.
 */
values: Array<Array<Values>>, predictors: Predictors, weights?: Float64Array | null, 
/**
 * The classes of each node in the models to count free parameters for.
 */
sizes: Array<Array<number>>, };

export type Online = { variational: boolean, batchSize: number, tau: number, kappa: number, };

export type Origin = "random" | { "shaken": Float64Array } | { "given": Float64Array };

export type Outcome = { 
/**
 * Matrices with one column per class: the tables, the regressions, then the measurements.
 */
parameters: Float64Array, logLik: number, iterations: number, 
/**
 * Passes, with those over some rows counted in part.
 */
effort: number, converged: boolean, collapse?: Collapse | null, };

export type OutcomeRequest = { 
/**
 * The chance that a row of each class is assigned to each.
 */
errors: Array<Array<number>>, 
/**
 * The outcome of `influences.start`, or none to take the errors as known.
 */
earlier: Array<Float64Array>, 
/**
 * From 1, or 0 for a row that is left out.
 */
assigned: Uint8Array, columns: Array<Float64Array>, weights?: Float64Array | null, clusters?: Uint32Array | null, };

export type PairBlock = { search: number, block: WeighedBlock, threads: number, };

export type PairBudget = { search: number, mentions: number, threads: number, };

export type PairQuery = { corpus: number, nearness: Nearness, 
/**
 * For a corpus on disk.
 */
folder?: string | null, 
/**
 * By term.
 */
isEligible: Uint8Array, partnersOf?: number | null, minCount: number, ranking: Measure, smoothing: number, avoiding: boolean, most: number, };

export type PairResidual = { items: [number, number], value: number, };

/**
 * An errand as a set of jobs, one for each part.
 */
export type Parts = { question: Uint8Array, 
/**
 * Each one's data and task.
 */
parts: Array<[Array<number>, Uint8Array]>, };

export type Phrases = { corpus: number, phrases: Array<Array<string>>, };

export type Pile = { 
/**
 * Among those of its job.
 */
number: number, rows: Uint32Array, };

export type Predictors = { 
/**
 * By node and term. NaN stands for the term's mean.
 */
covariates: Array<Array<Float64Array>>, groups?: Uint8Array | null, };

export type Prepared = { dataset: number, totalWeight: number, distinctRows: number, 
/**
 * The cost of a pass per class, in values read.
 */
work: number, freeParameters: Array<number>, bases: Array<Basis>, };

export type Restoration = { jobs: number, finished: Array<number>, snapshot: Snapshot, threads: number, };

export type RowList = { corpus: number, rows: Uint32Array, };

export type RowPosteriors = { 
/**
 * The most likely class from 1, or 0 for a row that was left out.
 */
classes: Uint8Array, 
/**
 * One array per class, with NaN for a row that was left out.
 */
probabilities: Array<Float64Array>, };

export type RowRange = { corpus: number, first: number, end: number, };

export type RunPlan = { dataset: number, 
/**
 * Of each node.
 */
classes: Array<number>, origins: Array<Origin>, seed: number, firstStream: number, tolerance: number, maxIterations: number, sparse: boolean, };

export type SaveRequest = { jobs: number, mostBytes: number, };

export type ScoreQuery = { query: TopicQuery, coherence: number, };

export type Selection = { of: BlockOf, choice: number, 
/**
 * By row.
 */
documents: Uint32Array, 
/**
 * 1 where a row is to stay empty.
 */
missing: Uint8Array, };

/**
 * Documents as their words in order.
 */
export type Sequences = { ends: Uint32Array, words: Uint32Array, };

export type SimulateRequest = { tree: Tree, classes: Array<number>, parameters: Float64Array, rows: number, predictors: Predictors, seed: number, stream: number, };

export type Simulated = { 
/**
 * By node, from 1.
 */
classes: Array<Uint8Array>, values: Array<Array<Values>>, };

export type Snapshot = { rounds: number, 
/**
 * Of the jobs that are under way and can be saved.
 */
states: Array<[number, Uint8Array]>, };

export type SoFar<T> = { 
/**
 * Rounds of work so far, where the jobs count them.
 */
rounds: number, 
/**
 * The jobs that have just finished.
 */
outcomes: Array<[number, T]>, errands: Array<Errand>, };

export type Solution = { dataset: number, classes: Array<number>, parameters: Float64Array, threads: number, };

export type Splitting = "words" | "wordsAndKorean" | "whiteSpace" | { "separator": string };

/**
 * UTF-8 strings in one buffer, with where each ends.
 */
export type Strings = { bytes: Uint8Array, ends: Uint32Array, };

export type Tables = { 
/**
 * Four for each table.
 */
cells: Float64Array, smoothing: number, measures: Array<Measure>, ranking: Measure, };

export type Tensor = { name: string, shape: Array<number>, values: Float64Array, };

export type TermValues = { of: BlockOf, values: Uint8Array, };

/**
 * By term. One that is no word has a count of zero.
 */
export type Terms = { 
/**
 * With line breaks between them.
 */
keys: Uint8Array, 
/**
 * The same. Empty where it is the key.
 */
labels: Uint8Array, isStopWord: Uint8Array, counts: Float64Array, documents: Float64Array, };

export type TextFiles = { files: Strings, encoding?: string | null, 
/**
 * One that has seen these files among others. Without it, they speak for themselves.
 */
guess?: number | null, };

export type TopicDetails = { map: Array<[number, number]>, words: Array<Array<NotableWord>>, };

export type TopicParameters = { 
/**
 * Expected counts by word and then topic, without the prior.
 */
counts: Float32Array, alpha: Array<number>, eta: number, };

export type TopicQuery = { model: number, threads: number, };

export type TopicScores = { shares: Array<number>, topWords: Array<Array<number>>, npmi: Array<number | null>, 
/**
 * Over all the top words.
 */
pmi: Array<number | null>, exclusivity: Array<number>, cao?: number | null, arun: number, deveaud?: number | null, };

export type Training = { sequences: Sequences, 
/**
 * Whether the order within a document means nothing.
 */
areBags: boolean, words: number, dimensions: number, window: number, passes: number, seed: number, };

export type Tree = { nodes: Array<TreeNode>, 
/**
 * By regression. If empty, they are worked out from the data.
 */
bases: Array<Basis>, };

/**
 * A latent variable. Those that name the same table, regression or measurement share it.
 */
export type TreeNode = { parent?: number | null, kinds: Array<Kind>, 
/**
 * The first node with the same indicators.
 */
like: number, 
/**
 * By group.
 */
tables: Array<number>, regression?: number | null, 
/**
 * By group, or empty without indicators.
 */
measurements: Array<number>, 
/**
 * Keeps the parameters of its indicators as they are given.
 */
isKnown: boolean, 
/**
 * Makes staying the baseline of its coefficients.
 */
isTransition: boolean, };

export type Trial = { topics: number, stream: number, 
/**
 * How many documents to keep back for perplexity.
 */
holdOut?: number | null, 
/**
 * How many documents to fit, for a comparison with the reference.
 */
sample?: number | null, };

export type TrialOutcome = { "fitted": FittedTopics } | { "compared": { cosines: Array<number>, aucs: Array<number | null>, } };

export type Trials = { corpus: number, trials: Array<Trial>, seed: number, 
/**
 * Learned if absent.
 */
alpha?: number | null, eta: number, 
/**
 * Until convergence if absent.
 */
passes?: number | null, online?: Online | null, 
/**
 * Trades a little steadiness for speed, for studies of many fits.
 */
brief: boolean, 
/**
 * A model to go on from, or that samples are compared with.
 */
model?: number | null, 
/**
 * Under that model, for comparisons.
 */
mainTopics?: Uint32Array | null, };

export type Values = { "levels": Array<Uint8Array> } | { "numbers": Array<Float64Array> } | { "words": { counts: Counts, missing: Uint8Array, } };

export type Vectors = { 
/**
 * Word by word. Zeros stand for no vector.
 */
values: Float32Array, dimensions: number, };

export type WeighedBlock = { of: BlockOf, 
/**
 * By document.
 */
weights: Float64Array, };

export type WordLists = { vectors: number, lists: Array<Array<number>>, };

export interface Operations {
  "trim": { input: null; output: null };
  "dispose": { input: number; output: null };
  "jobs.save": { input: SaveRequest; output: Snapshot };
  "jobs.restore": { input: Restoration; output: null };
  "jobs.answer": { input: Answers; output: null };
  "csv.open": { input: CsvOptions; output: number };
  "csv.feed": { input: CsvChunk; output: null };
  "csv.take": { input: number; output: CsvPart };
  "csv.finish": { input: number; output: CsvTable };
  "encoding.name": { input: string; output: string };
  "encoding.open": { input: null; output: number };
  "encoding.add": { input: Clues; output: null };
  "encoding.decode": { input: TextFiles; output: Strings };
  "ldac.read": { input: LdacLines; output: Counts };
  "numbers.parse": { input: NumberTexts; output: Float64Array };
  "model.write": { input: ModelFile; output: Uint8Array };
  "model.read": { input: Uint8Array; output: ModelFile };
  "corpus.open": { input: CorpusRules; output: number };
  "corpus.add": { input: Documents; output: null };
  "corpus.shelve": { input: number; output: null };
  "corpus.originals": { input: NumberedBlock; output: Uint32Array };
  "corpus.forms": { input: number; output: Strings };
  "corpus.settle": { input: Documents; output: null };
  "corpus.join": { input: Phrases; output: null };
  "corpus.rewrite": { input: BlockOf; output: null };
  "corpus.prepared": { input: BlockOf; output: Strings };
  "corpus.tally": { input: WeighedBlock; output: Uint32Array };
  "corpus.terms": { input: number; output: Terms };
  "corpus.highest": { input: TermValues; output: Uint8Array };
  "choice.open": { input: Keys; output: number };
  "corpus.counts": { input: Selection; output: Counts };
  "corpus.sequences": { input: Selection; output: Sequences };
  "pairs.open": { input: PairQuery; output: number };
  "pairs.add": { input: PairBlock; output: null };
  "pairs.step": { input: PairBudget; output: number };
  "pairs.best": { input: number; output: FoundPairs };
  "pairs.hits": { input: HitQuery; output: Array<Array<Hit>> };
  "pairs.measure": { input: Tables; output: Measured };
  "keywords": { input: Array<Float64Array>; output: Array<Float64Array> };
  "classes.prepare": { input: Observations; output: Prepared };
  "classes.start": { input: RunPlan; output: number };
  "classes.step": { input: Budget; output: SoFar<Outcome> };
  "classParts.start": { input: Parts; output: number };
  "classParts.step": { input: Budget; output: SoFar<Uint8Array> };
  "classes.classify": { input: ClassifyRequest; output: Classified };
  "classes.order": { input: Solution; output: Float64Array };
  "classes.paths": { input: Solution; output: Array<Uint8Array> };
  "classes.simulate": { input: SimulateRequest; output: Simulated };
  "errors.start": { input: ErrorRequest; output: number };
  "errors.step": { input: Budget; output: SoFar<Errors> };
  "influences.start": { input: Assignments; output: number };
  "influences.step": { input: Budget; output: SoFar<Influences> };
  "bootstrap.start": { input: BootstrapPlan; output: number };
  "bootstrap.step": { input: Budget; output: SoFar<number | null> };
  "inference.tableFit": { input: Solution; output: [number, number] };
  "inference.residuals": { input: Solution; output: Array<PairResidual> };
  "inference.correctedMeans": { input: OutcomeRequest; output: CorrectedMeans | null };
  "inference.wald": { input: Estimates; output: ChiSquared };
  "inference.tail": { input: ChiSquared; output: number };
  "topics.prepare": { input: BagsOfWords; output: number };
  "topics.open": { input: EmptyCorpus; output: number };
  "topics.add": { input: MoreRows; output: null };
  "topics.rows": { input: RowRange; output: Counts };
  "topics.select": { input: RowList; output: Counts };
  "topics.hold": { input: TopicParameters; output: number };
  "topics.start": { input: Trials; output: number };
  "topics.step": { input: Budget; output: SoFar<TrialOutcome> };
  "topicParts.start": { input: Parts; output: number };
  "topicParts.step": { input: Budget; output: SoFar<Uint8Array> };
  "coherence.open": { input: TopicQuery; output: number };
  "coherence.add": { input: CoherenceRows; output: null };
  "topics.score": { input: ScoreQuery; output: TopicScores };
  "topics.detail": { input: TopicQuery; output: TopicDetails };
  "topics.shares": { input: DocumentRange; output: Float32Array };
  "affinities.open": { input: AffinityQuery; output: number };
  "affinities.step": { input: AffinityStep; output: Affinities | null };
  "expansion.start": { input: Expansion; output: number };
  "expansion.step": { input: Budget; output: SoFar<Expanded> };
  "vectors.start": { input: Training; output: number };
  "vectors.step": { input: Budget; output: SoFar<Vectors> };
  "vectors.hold": { input: Vectors; output: number };
  "vectors.coherence": { input: WordLists; output: Array<number | null> };
  "vectors.neighbours": { input: NeighbourQueries; output: Array<Array<[number, number]>> };
}
