import { disk, MOST_HELPERS, nextTurn, processors, promptCollection } from "#platform";
import { type Backend, type BackendName, loadBackend } from "./backends.js";
import { CacheFault } from "./disk.js";
import { FileError } from "./errors.js";
import { openExtensions } from "./extensions.js";
import { type EStep, Finisher, type Means, type Stepper } from "./finish.js";
import type { Failure, Operations } from "./generated/protocol.js";
import { Ledger } from "./ledger.js";
import { DEFAULT_SEED } from "./options.js";
import { Threads } from "./threads.js";
import { pack, unpack } from "./wire.js";

export interface Progress {
  /** What is under way, in words for a person. */
  stage: string;
  done: number;
  /** Unknown while a file of unknown size is read. */
  total?: number;
  /** In a scan of sizes, one that has just been fitted: an entry of the result's `fits`. */
  fit?: { k: number };
}

export interface EngineOptions {
  /** Default `auto`: the fastest that loads. All three give the same digits. */
  backend?: BackendName | "auto";
  /** It never changes a result. Default: all processors on the native back end, and one on the others. */
  threads?: number;
  /** Sends the fits to the workers of this Valkey or Redis server, such as `redis://host:6379`. Node only. */
  cluster?: string | URL;
  /** A folder that the workers see too. The data go through it instead of the server. */
  sharedFolder?: string;
  /** How many seconds to wait while the cluster has no worker, or its server is away. Default 30. */
  clusterWait?: number;
  /** Whether the workers share the E-steps of one fit. Default `auto`: when those are long, and fits are few. */
  clusterSplit?: "auto" | "always" | "never";
  /** A folder in which a long fit saves its progress, and clears it away on success. Node only. */
  checkpoint?: string;
  /** Goes on from that checkpoint, to the result of an unbroken run. */
  resume?: boolean;
  /** The seconds between checkpoints. Default: 5, or more if they would take over 5% of the time. */
  checkpointEvery?: number;
  /** Leaves the checkpoint after a success too, in case the result cannot be stored. */
  keepCheckpoint?: boolean;
  /** Gets a line when a run resumes, or cannot save a checkpoint. */
  onLog?: (line: string) => void;
  /** Stops the work, and rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** What every result says about how it was made. */
export interface Provenance {
  backend: BackendName;
  seed: number;
  warnings: string[];
  timing: { readSeconds: number; fitSeconds: number };
}

/** The longest that work should keep the event loop waiting. */
const SLICE_MILLISECONDS = 40;
/** A snapshot is a second copy in memory, and WebAssembly has 4 GB at most. */
const SNAPSHOT_BYTES = { native: 1.5e9, other: 3e8 };

type Input<Name extends keyof Operations> = Operations[Name]["input"];
type Output<Name extends keyof Operations> = Operations[Name]["output"];
type Opener = Extract<
  keyof Operations,
  `${string}.${"open" | "start" | "hold"}` | "topics.prepare"
>;
type Outcome<Name extends Stepper> = Output<Name>["outcomes"][number][1];

/** One analysis's use of a back end. */
export class Engine {
  readonly backend: BackendName;
  readonly threads: number;
  readonly hasCluster: boolean;
  readonly #call: Backend["call"];
  readonly #options: EngineOptions;
  readonly #handles = new Set<number>();
  readonly #means: Means;
  #lastTurn = performance.now();
  #hasEnded = false;

  private constructor(
    { name, call }: Backend,
    options: EngineOptions,
    { journal, cluster }: Pick<Means, "journal" | "cluster">,
  ) {
    this.backend = name;
    this.hasCluster = cluster !== undefined;
    this.threads =
      name === "native"
        ? (options.threads ?? processors())
        : Math.min(options.threads ?? 1, MOST_HELPERS || 1);
    this.#call = call;
    this.#options = options;
    const needsHelpers = name !== "native" && this.threads > 1;
    const carrier = cluster ?? (needsHelpers ? new Threads(name, this.threads) : undefined);
    const mostBytes = SNAPSHOT_BYTES[name === "native" ? name : "other"];
    this.#means = {
      ...{ engine: this, options, carrier, cluster, journal },
      ledger: new Ledger(this, carrier !== undefined, journal),
      save: (jobs) => this.#callNow("jobs.save", { jobs, mostBytes }),
    };
  }

  /** For a thread whose end frees everything. Others take `use`. */
  static async start(options: EngineOptions): Promise<Engine> {
    options.signal?.throwIfAborted();
    const backend = await loadBackend(options.backend ?? "auto");
    return new Engine(backend, options, await openExtensions(options));
  }

  /** Runs `work`, and then frees whatever it left in the core. */
  static async use<T>(options: EngineOptions, work: (engine: Engine) => Promise<T>): Promise<T> {
    const engine = await Engine.start(options);
    let hasSucceeded = false;
    try {
      const result = await work(engine);
      hasSucceeded = true;
      return result;
    } finally {
      await engine.#end(hasSucceeded);
    }
  }

  async call<Name extends keyof Operations>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    await this.breathe();
    const output = this.#callNow(name, input);
    await this.#means.ledger.note(name, input, output);
    return output;
  }

  /** Calls an operation that returns a handle. */
  async open<Name extends Opener>(name: Name, input: Input<Name>): Promise<number> {
    return this.own(await this.call(name, input));
  }

  own(handle: number): number {
    this.#handles.add(handle);
    return handle;
  }

  dispose(handle: number): void {
    this.#handles.delete(handle);
    this.#means.ledger.forget(handle);
    this.#callNow("dispose", handle);
  }

  /** Lets the event loop turn if it has waited long, and stops here if the work was aborted. */
  async breathe(): Promise<void> {
    if (performance.now() - this.#lastTurn > SLICE_MILLISECONDS / 2) {
      await nextTurn();
      this.#lastTurn = performance.now();
    }
    await this.#means.journal?.saving;
    this.#options.signal?.throwIfAborted();
    // When one of several fits side by side fails, the others must stop too.
    if (this.#hasEnded) throw new Error("The analysis has ended.");
  }

  /**
   * Returns what one stage has left to the system, so that it does not add to the next one's peak.
   * While the core works, nothing else prompts JavaScript to collect it.
   */
  async releaseMemory(): Promise<void> {
    promptCollection();
    await nextTurn();
    await this.call("trim", null);
  }

  /** `began` is when reading ended. */
  provenance(
    began: number,
    { seed = DEFAULT_SEED, warnings = [] as string[], readSeconds = 0 },
  ): Provenance {
    const timing = { readSeconds, fitSeconds: (performance.now() - began) / 1000 };
    return { backend: this.backend, seed, warnings, timing };
  }

  report(progress: Progress): void {
    this.#options.onProgress?.(progress);
  }

  /** Repeats `step` until it gives a result, tuning its budget so that each takes about a slice. */
  async inSlices<T>(first: number, step: (budget: number) => Promise<T | undefined>): Promise<T> {
    for (let budget = first; ; ) {
      const began = performance.now();
      const result = await step(Math.ceil(budget));
      if (result !== undefined) return result;
      const growth = Math.min(8, SLICE_MILLISECONDS / (performance.now() - began));
      budget = Math.min(Math.max(budget * growth, this.threads), 1e9);
    }
  }

  /** Takes a set of jobs to their end, and frees them. */
  async finish<Name extends Stepper>(
    stepper: Name,
    jobs: number,
    firstSteps: number,
    onStep: (soFar: { finished: number; rounds: number }) => void,
    eStep?: EStep,
  ): Promise<Outcome<Name>[]> {
    const set = { stepper, jobs, firstSteps, onStep, eStep };
    const outcomes = await new Finisher(this.#means, set).finish();
    this.dispose(jobs);
    return outcomes as Outcome<Name>[];
  }

  async #end(hasSucceeded: boolean): Promise<void> {
    this.#hasEnded = true;
    const { journal, carrier } = this.#means;
    try {
      await journal?.close(hasSucceeded);
    } finally {
      await carrier?.stop();
      for (const handle of this.#handles) this.dispose(handle);
    }
  }

  #callNow<Name extends keyof Operations>(name: Name, input: Input<Name>): Output<Name> {
    const { json, buffers } = pack([name, input]);
    const reply = unpack(this.#call(json, buffers)) as { Ok: Output<Name>; Err?: Failure };
    if (reply.Err?.fault === "input") throw new FileError(reply.Err);
    if (reply.Err?.fault === "disk") throw new CacheFault(disk, reply.Err.message);
    if (reply.Err) throw new Error(`Internal fault in ${name}: ${reply.Err.message}`);
    return reply.Ok;
  }
}
