// Generated from crates/protocol by `UPDATE_PROTOCOL=1 cargo test`. Do not edit.

export type Budget = { runs: number, passes: number, threads: number, };

export type Classified = { logLik: number, entropy?: number | null, 
/**
 * For the rows assigned to each class, the sum of their posteriors.
 */
table: Array<Array<number>>, totals: Array<Array<number>>, agreements: Array<number>, rows?: RowPosteriors | null, };

export type ClassifyRequest = { dataset: number, parameters: Float64Array, 
/**
 * Values per row, to be summed within each class.
 */
values: Array<Float64Array>, 
/**
 * Other solutions, to be compared with this one.
 */
rivals: Array<Float64Array>, withRows: boolean, threads: number, };

export type CodedColumn = { name: string, label?: string | null, values: Strings, codes: Codes, };

export type Codes = Uint8Array | Uint32Array;

export type Collapse = { set: number, column: number, };

/**
 * A sparse document-term matrix, row by row.
 */
export type Counts = { ends: Uint32Array, words: Uint32Array, counts: Uint32Array, };

export type CsvChunk = { reader: number, bytes: Uint8Array, };

export type CsvOptions = { delimiter?: number | null, encoding?: string | null, };

export type CsvTable = { columns: Array<CodedColumn>, headerLine: number, lines: Uint32Array, delimiter: number, encoding: string, };

export type DocumentWeights = { corpus: number, weights: Float64Array, };

export type Documents = { corpus: number, texts: Strings, };

export type Failure = { message: string, line?: number | null, 
/**
 * Whether the user's file is at fault, rather than this program.
 */
badInput: boolean, };

export type Indicators = { kind: Kind, values: Values, };

export type Kind = { "categorical": { levels: Array<number>, } } | { "poisson": { columns: number, } } | { "negativeBinomial": { columns: number, } } | { "normal": { columns: number, equalVariances: boolean, } } | { "text": { words: number, givenLength: boolean, } };

export type ModelFile = { description: string, tensors: Array<Tensor>, };

export type NumberTexts = { values: Strings, decimalComma: boolean, };

export type Observations = { indicators: Array<Indicators>, weights?: Float64Array | null, 
/**
 * The numbers of classes to count free parameters for.
 */
sizes: Array<number>, };

export type Origin = { "random": { classes: number, } } | { "shaken": Float64Array } | { "given": Float64Array };

export type Outcome = { 
/**
 * One column per class: the shares, then the rows of each set of indicators.
 */
parameters: Float64Array, logLik: number, iterations: number, converged: boolean, collapse?: Collapse | null, };

export type Prepared = { dataset: number, totalWeight: number, distinctRows: number, 
/**
 * The cost of a pass with one class, in values read.
 */
work: number, freeParameters: Array<number>, };

export type RowPosteriors = { 
/**
 * The most likely class from 1, or 0 for a row that was left out.
 */
classes: Uint8Array, 
/**
 * One array per class, with NaN for a row that was left out.
 */
probabilities: Array<Float64Array>, };

export type RunPlan = { dataset: number, origins: Array<Origin>, seed: number, firstStream: number, tolerance: number, maxIterations: number, sparse: boolean, };

export type RunsSoFar = { finished: number, 
/**
 * Given once all have finished.
 */
outcomes?: Array<Outcome> | null, };

export type Selection = { corpus: number, keys: Array<string>, documents: Uint32Array, 
/**
 * 1 where a row is to stay empty.
 */
missing: Uint8Array, };

export type SimulateRequest = { kinds: Array<Kind>, parameters: Float64Array, rows: number, seed: number, stream: number, };

export type Simulated = { 
/**
 * From 1.
 */
classes: Uint8Array, values: Array<Values>, };

/**
 * UTF-8 strings in one buffer, with where each ends.
 */
export type Strings = { bytes: Uint8Array, ends: Uint32Array, };

export type Tensor = { name: string, shape: Array<number>, values: Float64Array, };

export type Terms = { keys: Array<string>, labels: Array<string>, isStopWord: Uint8Array, counts: Float64Array, documents: Float64Array, 
/**
 * The number of words in each document, stop words included.
 */
lengths: Uint32Array, };

export type Tokeniser = { whiteSpaceOnly: boolean, stem: boolean, stopWords: Array<string>, };

export type Values = { "levels": Array<Uint8Array> } | { "numbers": Array<Float64Array> } | { "words": { counts: Counts, missing: Uint8Array, } };

export interface Operations {
  "instructionSet": { input: null; output: string };
  "dispose": { input: number; output: null };
  "csv.open": { input: CsvOptions; output: number };
  "csv.feed": { input: CsvChunk; output: null };
  "csv.finish": { input: number; output: CsvTable };
  "numbers.parse": { input: NumberTexts; output: Float64Array };
  "model.write": { input: ModelFile; output: Uint8Array };
  "model.read": { input: Uint8Array; output: ModelFile };
  "corpus.open": { input: Tokeniser; output: number };
  "corpus.add": { input: Documents; output: null };
  "corpus.terms": { input: DocumentWeights; output: Terms };
  "corpus.counts": { input: Selection; output: Counts };
  "keywords": { input: Array<Float64Array>; output: Array<Float64Array> };
  "classes.prepare": { input: Observations; output: Prepared };
  "classes.start": { input: RunPlan; output: number };
  "classes.step": { input: Budget; output: RunsSoFar };
  "classes.classify": { input: ClassifyRequest; output: Classified };
  "classes.simulate": { input: SimulateRequest; output: Simulated };
}
