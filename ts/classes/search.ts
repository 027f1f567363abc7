// The search for the highest likelihood at one number of classes: how many starts and refits to make.
import type { Outcome } from "../engine/generated/protocol.js";
import { affordableRuns, isSparse } from "./cost.js";
import type { Held } from "./dataset.js";
import type { SearchOptions } from "./options.js";
import { LEADERS, REPLICATIONS, type Run, Runs } from "./runs.js";

const STARTS = { least: 20, probe: 25, sparse: 30, usual: 100, most: 400, unreplicated: 1000 };
/** However large the data, a best value that only one start reached gets this many rounds of starts. */
const LEAST_ROUNDS = 3;
/** On small data, more starts are futile if none has come this near to what the refits found. */
const WITHIN_REACH = 5;
const REFITS = { perRound: 12, parents: 3, leastRounds: 2, mostRounds: 10, patience: 2 };
/** How many lines of descent are refitted in each round of a race. */
const RACING_LINES = [12, 12, 6, 4, 3, 2, 1];
/** A race is over once this many lines have reached the same height. */
const AGREEING_LINES = 3;
/** A run in a race stops on gaining less log-likelihood than this in a pass. */
const RACING_GAIN = 0.15;
/**
 * Costly runs stop here at first, and only the leaders go on to full precision. With too many classes,
 * slopes spend most of a run creeping towards infinity.
 */
const ROUGH_TOLERANCE = { racing: 1e-4, sparse: 1e-5, large: 1e-6, middling: 1e-7, slopes: 1e-7 };

export interface Search {
  /** Missing if a class collapsed in every run. */
  best?: Outcome;
  collapse?: Outcome["collapse"];
  starts: number;
  atBest: number;
  refits: number;
  /** The passes of all runs. */
  effort: number;
  /** The best independent starts other than the best solution itself. */
  rivals: Outcome[];
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, Math.floor(value)));
}

function roughnessOf({ data, sizes }: Runs): number {
  const affordable = affordableRuns(data, sizes);
  return Math.max(
    isSparse(data) ? ROUGH_TOLERANCE.sparse : 0,
    affordable < STARTS.usual ? ROUGH_TOLERANCE.large : 0,
    affordable < STARTS.most ? ROUGH_TOLERANCE.middling : 0,
    data.structure.bases.length > 0 ? ROUGH_TOLERANCE.slopes : 0,
  );
}

/** Refits disturbed copies of the best few solutions, until `patience` rounds bring nothing. */
async function refit(runs: Runs, rounds: number, patience: number): Promise<void> {
  const roughness = roughnessOf(runs);
  const apart = Math.max(runs.window, roughness * runs.data.totalWeight);
  const isDistinct = (run: Run, i: number): boolean =>
    i === 0 || runs.found[i - 1].logLik - run.logLik > apart;
  for (let left = rounds, idle = 0; left > 0 && idle < patience && runs.found.length > 0; left--) {
    const before = runs.found[0].logLik;
    const parents = runs.found.filter(isDistinct).slice(0, REFITS.parents);
    await runs.addRefits(parents, REFITS.perRound, roughness, (left - 1) * REFITS.perRound);
    idle = runs.found[0].logLik > before + apart ? 0 : idle + 1;
  }
  await runs.finishLeaders();
}

/** Whether the leading starts all ended on maxima of their own, as they do with surplus classes. */
function isRugged({ found, window }: Runs): boolean {
  const leaders = found.filter((run) => run.isIndependent).slice(0, LEADERS);
  return (
    leaders.length === LEADERS &&
    leaders.slice(1).every((run, i) => leaders[i].logLik - run.logLik > window)
  );
}

/**
 * Among countless maxima a refit gains far more than another start, but seldom leaves its parent's
 * neighbourhood. So the best starts are improved side by side, and fewer go on in each round.
 */
async function race(runs: Runs): Promise<void> {
  const { data, sizes } = runs;
  const racing = Math.min(RACING_GAIN / data.totalWeight, ROUGH_TOLERANCE.racing);
  const roughness = Math.max(roughnessOf(runs), racing);
  await runs.addStarts((LEAST_ROUNDS - 1) * runs.starts, roughness);
  if (runs.atBest > 1) return;
  const isLarge = affordableRuns(data, sizes) < 2 * STARTS.least;
  const rounds = RACING_LINES.flatMap((lines) => (isLarge ? [lines] : [lines, lines]));
  for (const [round, lines] of rounds.entries()) {
    const heads = runs.found.filter(
      (run) => runs.found.find(({ line }) => line === run.line) === run,
    );
    if (heads[0].logLik - heads[AGREEING_LINES - 1]?.logLik < RACING_GAIN) break;
    const later = (rounds.length - round - 1) * REFITS.perRound;
    await runs.addRefits(heads.slice(0, lines), REFITS.perRound, roughness, later);
  }
  await runs.finishLeaders();
}

async function searchSparse(runs: Runs, starts: number | undefined): Promise<void> {
  const affordable = affordableRuns(runs.data, runs.sizes);
  await runs.addStarts(starts ?? clamp(affordable, STARTS.least, STARTS.sparse), roughnessOf(runs));
  if (runs.atBest > runs.starts / 2) return;
  const rounds = clamp(affordable / REFITS.perRound, REFITS.leastRounds, REFITS.mostRounds);
  await refit(runs, starts === undefined ? rounds : Math.floor(starts / 4), Infinity);
}

async function searchAsNeeded(runs: Runs): Promise<void> {
  const [affordable, roughness] = [affordableRuns(runs.data, runs.sizes), roughnessOf(runs)];
  const usual = clamp(affordable, STARTS.least, STARTS.usual);
  const isSmall = affordable >= STARTS.most;
  await runs.addStarts(isSmall ? usual : Math.min(usual, STARTS.probe), roughness);
  if (!isSmall && isRugged(runs)) {
    await race(runs);
    if (runs.atBest === 0) return;
  }
  if (runs.starts < usual) await runs.addStarts(usual - runs.starts, roughness);

  const isOpen = (): boolean => runs.atBest < REPLICATIONS;
  while (isOpen() && runs.starts + usual <= Math.min(affordable, STARTS.most))
    await runs.addStarts(usual, roughness);
  if (isOpen()) await refit(runs, REFITS.mostRounds, REFITS.patience);

  const most = clamp(affordable, LEAST_ROUNDS * usual, STARTS.unreplicated);
  const mayReplicate = (): boolean =>
    runs.atBest === 1 ||
    (isSmall ? runs.startsWithin(WITHIN_REACH).length > 0 : runs.starts < STARTS.usual);
  while (runs.found.length > 0 && runs.atBest < 2 && runs.starts + usual <= most && mayReplicate())
    await runs.addStarts(usual, roughness);
}

/**
 * `label` says what is being fitted, for progress reports. The result is at least as good as `known`.
 * Every choice depends on the data, the options and the seed, and never on time or threads.
 */
export async function searchMaximum(
  data: Held,
  sizes: number[],
  options: SearchOptions,
  label: string,
  known?: Float64Array,
): Promise<Search> {
  const runs = new Runs(data, sizes, options, label);
  // With one class there is one maximum.
  const starts = sizes.every((size) => size === 1) ? 1 : options.starts;
  if (known) await runs.addKnown(known, roughnessOf(runs));
  if (isSparse(data)) await searchSparse(runs, starts);
  else if (starts === undefined) await searchAsNeeded(runs);
  else await runs.addStarts(starts, roughnessOf(runs));

  const [leader, ...others] = runs.found;
  const best = leader && (await runs.polish(leader));
  const { atBest, collapse, refits, effort } = runs;
  const rivals = others.filter((other) => other.isIndependent).slice(0, LEADERS);
  return { best, collapse, starts: runs.starts, atBest, refits, effort, rivals };
}
