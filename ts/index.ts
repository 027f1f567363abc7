// The library, as it works everywhere. node.ts adds what needs a file system.
export { lca } from "./classes/lca.js";
export type { ClassModel, IndicatorSet } from "./classes/model.js";
export { loadModel, type ModelSource, saveModel } from "./classes/model-file.js";
export type { Criterion, LcaOptions } from "./classes/options.js";
export { type Prediction, type PredictOptions, predict } from "./classes/predict.js";
export type * from "./classes/result.js";
export { type SimulateOptions, type Simulation, simulate } from "./classes/simulate.js";
export type { BackendName } from "./engine/backends.js";
export type { EngineOptions, Progress } from "./engine/engine.js";
export { InputError } from "./engine/errors.js";
export { type Content, type Data, type ReadOptions, readTable } from "./io/read.js";
export type { Table } from "./io/table.js";
export { renderReport } from "./report/html.js";
