// Perplexity against time, beside the peers. Every model is scored by the same outside script.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../scripts/shell.js";
import type { LdaOptions } from "../ts/node.js";
import { drawCurves } from "./charts.js";
import type { Setting } from "./classes.js";
import { publicData } from "./data.js";
import { built } from "./ours.js";
import { runScript } from "./peers.js";
import { printTable, time } from "./print.js";

interface Point {
  seconds: number;
  perplexity: number;
  npmi: number;
}

const BATCH_PEERS = ["tomotopy", "MALLET", "topica", "topica-cvb0"];
const ONLINE_PEERS = ["gensim", "scikit-learn"];
const BATCH_PASSES = [4, 6, 8, 10, 12, 14, 16, 18, 20, 24, 32, 64];
const ONLINE_PASSES = [1, 2, 5, 20];
const NPMI_SLACK = 0.01;

class Race {
  readonly curves: Record<string, Point[]> = {};

  constructor(
    readonly corpus: string,
    readonly k: number,
    private readonly folder: string,
    private readonly scratch: string,
  ) {}

  get name(): string {
    return `${this.corpus === "ap" ? "AP" : "Reuters"}, ${this.k} topics`;
  }

  #script<T>(...args: string[]): T {
    return runScript<T>("python", "topics.py", [
      join(ROOT, "..", "shared", "tools"),
      this.folder,
      ...args,
    ]);
  }

  runPeer(peer: string): void {
    this.curves[peer] = this.#script(peer, String(this.k));
  }

  /** The time covers the whole library call: the start, the fit, its scores and every document's shares. */
  async runOurs(options: LdaOptions): Promise<Point> {
    const [table, vocab] = [
      await built.readTable(join(this.folder, "train.ldac.gz")),
      readFileSync(join(this.folder, "vocab.txt.gz")),
    ];
    const result = await built.lda(table, {
      vocab,
      k: this.k,
      alpha: 0.1,
      eta: 0.01,
      threads: 1,
      ...options,
    });
    const out = join(this.scratch, "topics");
    await built.writeResult(result, out, { force: true });
    return {
      seconds: result.timing.fitSeconds,
      ...this.#script<Omit<Point, "seconds">>("score", join(out, "topic-word-matrix.csv")),
    };
  }

  /** Adds passes until a perplexity is reached. Returns the run that reached it. */
  async climb(
    curve: string,
    ladder: number[],
    target: number,
    options: LdaOptions,
  ): Promise<(Point & { passes: number }) | undefined> {
    this.curves[curve] = [];
    for (const passes of ladder) {
      const point = await this.runOurs({ ...options, passes });
      this.curves[curve].push(point);
      if (point.perplexity <= target) return { ...point, passes };
    }
    return undefined;
  }

  last(curve: string): Point {
    return this.curves[curve][this.curves[curve].length - 1];
  }
}

function sooner(ours: Point | undefined, theirs: Point): string {
  return ours
    ? `${time(ours.seconds)} (${(theirs.seconds / ours.seconds).toFixed(0)}×)`
    : "not reached";
}

async function batchRows(race: Race): Promise<string[][]> {
  const target = race.last("tomotopy");
  const reached = await race.climb("latentkit", BATCH_PASSES, target.perplexity, {});
  const wasm = reached && (await race.runOurs({ passes: reached.passes, backend: "wasm" }));
  const final = await race.runOurs({});
  race.curves.latentkit.push(final);
  const topica = [...race.curves.topica, ...race.curves["topica-cvb0"]].filter(
    ({ perplexity }) => perplexity <= target.perplexity,
  );
  const [lowest] = BATCH_PEERS.toSorted(
    (a, b) => race.last(a).perplexity - race.last(b).perplexity,
  );
  const mostCoherent = Math.max(
    ...[...BATCH_PEERS, ...ONLINE_PEERS].map((peer) => race.last(peer).npmi),
  );
  if (final.perplexity > race.last(lowest).perplexity || final.npmi < mostCoherent - NPMI_SLACK) {
    console.log(`\nFAILED: a peer ends with better topics for ${race.name}.`);
    process.exitCode = 1;
  }
  return [
    [
      race.name,
      target.perplexity.toFixed(0),
      time(target.seconds),
      time(Math.min(...topica.map(({ seconds }) => seconds))),
      String(reached?.passes),
      sooner(reached, target),
      sooner(wasm, target),
    ],
    [
      race.name,
      time(final.seconds),
      final.perplexity.toFixed(0),
      `${race.last(lowest).perplexity.toFixed(0)} (${lowest})`,
      final.npmi.toFixed(3),
      mostCoherent.toFixed(3),
    ],
  ];
}

async function onlineRow(race: Race): Promise<string[]> {
  const points = ONLINE_PEERS.flatMap((peer) =>
    race.curves[peer].map((point) => ({ ...point, peer })),
  );
  const lowest = Math.min(...points.map(({ perplexity }) => perplexity));
  // A peer gets the credit as soon as it is within a thousandth of its best.
  const [best] = points
    .filter(({ perplexity }) => perplexity <= 1.001 * lowest)
    .sort((a, b) => a.seconds - b.seconds);
  const reached = await race.climb("latentkit online", ONLINE_PASSES, lowest, { method: "online" });
  const final = await race.runOurs({ method: "online" });
  race.curves["latentkit online"].push(final);
  return [
    race.name,
    `${lowest.toFixed(0)} (${best.peer})`,
    time(best.seconds),
    sooner(reached, best),
    `${final.perplexity.toFixed(0)} in ${time(final.seconds)}`,
  ];
}

export async function benchTopicRace({ hasPeers, scratch }: Setting): Promise<void> {
  const races = ["ap", "reuters"].flatMap((corpus) => {
    const folder = publicData(`corpora/${corpus}`);
    return folder && hasPeers ? [20, 100].map((k) => new Race(corpus, k, folder, scratch)) : [];
  });
  if (races.length === 0)
    return console.log("Skipped: the race of topic models needs --peers and ../shared.");
  const rows: string[][][] = [];
  for (const race of races) {
    for (const peer of [...BATCH_PEERS, ...ONLINE_PEERS]) race.runPeer(peer);
    rows.push([...(await batchRows(race)), await onlineRow(race)]);
  }
  const tables: [string, string[]][] = [
    [
      "Batch: time to the perplexity of tomotopy's 1,000 sweeps",
      [
        "Case",
        "Perplexity",
        "tomotopy",
        "topica",
        "`--passes`",
        "latentkit native",
        "latentkit wasm",
      ],
    ],
    [
      "Batch: the default fit, to convergence",
      ["Case", "Time", "Perplexity", "Best peer", "NPMI", "Best peer"],
    ],
    [
      "Online: time to the best perplexity of gensim and scikit-learn in 20 passes",
      ["Case", "Perplexity", "Peer", "latentkit", "latentkit to convergence"],
    ],
  ];
  for (const [i, [title, header]] of tables.entries())
    printTable(
      title,
      header,
      rows.map((row) => row[i]),
    );
  const points = races.flatMap(({ name, curves }) =>
    Object.entries(curves).flatMap(([line, curve]) =>
      curve.map(({ seconds, perplexity }) => ({ panel: name, line, x: seconds, y: perplexity })),
    ),
  );
  drawCurves("perplexity.svg", points, { x: "Seconds", y: "Held-out perplexity" });
}
