// The runs of one search, ranked by where they ended.
import type { Origin, Outcome } from "../engine/generated/protocol.js";
import { DEFAULT_SEED } from "../engine/options.js";
import { firstSteps, isSparse, passCost, VALUES_PER_SECOND } from "./cost.js";
import type { Held } from "./dataset.js";
import type { SearchOptions } from "./options.js";

export const DEFAULT_TOLERANCE = 1e-9;
export const DEFAULT_MAX_ITERATIONS = 5000;
/** The best value counts as found once this many independent starts reach it. */
export const REPLICATIONS = 4;
/** So many rough runs are taken on to full precision at a time. */
export const LEADERS = 4;
/** In log-likelihood per row. */
const FAR_BEHIND = 0.01;

export interface Run extends Outcome {
  /** Whether it is a random start. */
  isIndependent: boolean;
  /** The start that it descends from. */
  line: number;
  isRough: boolean;
}

interface Planned {
  origin: Origin;
  line: number;
}

/** A `roughness` is a tolerance at which new runs stop for now, unless the options give one. */
export class Runs {
  /** Best first, without collapsed runs. */
  found: Run[] = [];
  collapse: Outcome["collapse"];
  starts = 0;
  refits = 0;
  /** The passes of all runs. */
  effort = 0;
  /** Log-likelihoods this close are the same maximum. */
  readonly window: number;
  readonly #tolerance: number;
  readonly #maxIterations: number;

  constructor(
    readonly data: Held,
    readonly sizes: number[],
    private readonly options: SearchOptions,
    /** What is being fitted, for progress reports. */
    private readonly label: string,
  ) {
    this.#tolerance = options.tolerance ?? DEFAULT_TOLERANCE;
    this.#maxIterations = options.maxIterations ?? DEFAULT_MAX_ITERATIONS;
    this.window = Math.max(1e-3, 1e-8 * data.totalWeight);
  }

  /** The independent starts that ended this near to the best run. */
  startsWithin(gap: number): Run[] {
    return this.found.filter(
      (run) => run.isIndependent && run.logLik >= this.found[0].logLik - gap,
    );
  }

  get atBest(): number {
    return this.startsWithin(this.window).length;
  }

  /** Climbs from these parameters alone, and keeps nothing. */
  async climb(parameters: Float64Array): Promise<Outcome> {
    const origins = [{ given: parameters }];
    return (await this.#run(origins, this.#tolerance / 1000, this.#maxIterations, () => {}))[0];
  }

  async addKnown(parameters: Float64Array, roughness: number): Promise<void> {
    await this.#add([{ origin: { given: parameters }, line: -1 }], roughness);
  }

  async addStarts(count: number, roughness: number): Promise<void> {
    const start = (_: unknown, i: number): Planned => ({ origin: "random", line: this.starts + i });
    await this.#add(Array.from({ length: count }, start), roughness);
    await this.finishLeaders();
  }

  /** Disturbs each parent in turn. `later` more refits may follow. */
  async addRefits(parents: Run[], count: number, roughness: number, later: number): Promise<void> {
    const refit = (_: unknown, i: number): Planned => {
      const { parameters, line } = parents[i % parents.length];
      return { origin: { shaken: parameters }, line };
    };
    await this.#add(Array.from({ length: count }, refit), roughness, later);
  }

  /** Takes rough runs to full precision from the top down, for as long as they turn out to be best. */
  async finishLeaders(): Promise<void> {
    for (let isLeading = true; isLeading; ) {
      const leaders = this.found.filter(this.#needsFinishing()).slice(0, LEADERS);
      if (leaders.length === 0) return;
      const finished = await this.#continue(leaders, this.#tolerance);
      this.found = this.found.filter((run) => !leaders.includes(run));
      this.#keep(finished);
      const top = this.found[0]?.logLik - this.window;
      isLeading =
        this.found[0]?.isRough || finished.filter((run) => run.logLik >= top).length >= LEADERS / 2;
    }
  }

  /** A little more precision for the one solution whose estimates are reported. */
  async polish(best: Run): Promise<Outcome> {
    if (!best.converged || this.options.tolerance !== undefined) return best;
    const [polished] = await this.#continue([best], this.#tolerance / 1000);
    return polished.collapse || !(polished.logLik >= best.logLik)
      ? best
      : { ...polished, converged: true };
  }

  async #add(planned: Planned[], roughness: number, later = 0): Promise<void> {
    const isIndependent = planned[0].origin === "random";
    const kind = isIndependent ? "starts" : "refits";
    const tolerance = this.options.tolerance ?? Math.max(roughness, DEFAULT_TOLERANCE);
    const origins = planned.map(({ origin }) => origin);
    const outcomes = await this.#run(origins, tolerance, this.#maxIterations, (finished) =>
      this.data.engine.report({
        stage: `${this.label}, ${kind}`,
        done: this[kind] + finished,
        total: this[kind] + origins.length + later,
      }),
    );
    this[kind] += origins.length;
    const isRough = tolerance > this.#tolerance;
    this.#keep(
      outcomes.map((run, i) => ({ ...run, isIndependent, isRough, line: planned[i].line })),
    );
  }

  #keep(runs: Run[]): void {
    this.collapse ??= runs.find((run) => run.collapse)?.collapse;
    const sound = runs.filter((run) => !run.collapse && Number.isFinite(run.logLik));
    this.found = [...this.found, ...sound].sort((a, b) => b.logLik - a.logLik);
  }

  /** Not if a rough run has reached the best value already, or is far below one that is settled. */
  #needsFinishing(): (run: Run) => boolean {
    const best = this.found.find((run) => !run.isRough)?.logLik ?? -Infinity;
    const isSettled = this.atBest >= REPLICATIONS;
    const hopeless = isSettled ? best - FAR_BEHIND * this.data.totalWeight : -Infinity;
    return ({ isRough, logLik }) =>
      isRough && (logLik > best || (logLik < best - this.window && logLik > hopeless));
  }

  async #continue(runs: Run[], tolerance: number): Promise<Run[]> {
    const left = this.#maxIterations - Math.max(...runs.map((run) => run.iterations));
    if (left < 1)
      return runs.map((run) => ({
        ...run,
        isRough: false,
        converged: run.converged && !run.isRough,
      }));
    const stage = `${this.label}, finishing`;
    const origins = runs.map((run) => ({ given: run.parameters }));
    const outcomes = await this.#run(origins, tolerance, left, (done) =>
      this.data.engine.report({ stage, done, total: runs.length }),
    );
    return outcomes.map((outcome, i) => ({
      ...runs[i],
      ...outcome,
      iterations: runs[i].iterations + outcome.iterations,
      isRough: false,
    }));
  }

  async #run(
    origins: Origin[],
    tolerance: number,
    maxIterations: number,
    onStep: (finished: number) => void,
  ): Promise<Outcome[]> {
    const [data, sizes, { engine }] = [this.data, this.sizes, this.data];
    const runs = await engine.open("classes.start", {
      dataset: data.dataset,
      classes: sizes,
      origins,
      seed: this.options.seed ?? DEFAULT_SEED,
      firstStream: this.starts + this.refits,
      tolerance,
      maxIterations,
      sparse: isSparse(data) && sizes.some((size) => size > 1),
    });
    const outcomes = await engine.finish(
      "classes.step",
      runs,
      firstSteps(data, sizes),
      ({ finished }) => onStep(finished),
      { seconds: passCost(data, sizes) / VALUES_PER_SECOND, hasParts: true },
    );
    for (const { effort } of outcomes) this.effort += effort;
    return outcomes;
  }
}
