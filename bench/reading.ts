// Reading a large CSV file beside pandas, and the time of a whole small command.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ROOT } from "../scripts/shell.js";
import { type CsvCell, csvChunks } from "../ts/io/csv.js";
import { runScript } from "./peers.js";
import { printTable, time } from "./print.js";
import { Random } from "./random.js";

const FILE_BYTES = 200e6;
const SCALE = [
  "Strongly disagree",
  "Disagree",
  "Neither agree nor disagree",
  "Agree",
  "Strongly agree",
];

interface Read {
  seconds: number;
  /** The process's peak, with the runtime itself. */
  megabytes: number;
}

const SHAPES: Record<string, (random: Random, row: number) => CsvCell[]> = {
  "40 coded items": (random) => Array.from({ length: 40 }, () => 1 + Math.floor(5 * random.next())),
  "20 items with labels": (random) =>
    Array.from({ length: 20 }, () => SCALE[Math.floor(5 * random.next())]),
  "An id, 30 items, 4 measurements, a comment": (random, row) => [
    `R_${row.toString(36).padStart(10, "0")}`,
    ...Array.from({ length: 30 }, () => 1 + Math.floor(5 * random.next())),
    ...Array.from({ length: 4 }, () => Math.round(1e4 * random.exponential()) / 100),
    `Trip ${row}, on line ${Math.floor(99 * random.next())}, was "fine"`,
  ],
};

async function writeShape(file: string, draw: (typeof SHAPES)[string]): Promise<void> {
  const random = new Random(1);
  const header = draw(random, 0).map((_, j) => `q${j + 1}`);
  function* rows(): Generator<CsvCell[]> {
    for (let row = 0; ; row++) yield draw(random, row);
  }
  function* enough(): Generator<string> {
    let bytes = 0;
    for (const chunk of csvChunks(header, rows())) {
      yield chunk;
      bytes += chunk.length;
      if (bytes >= FILE_BYTES) return;
    }
  }
  await writeFile(file, enough());
}

function readOurs(file: string, backend: string): Read {
  const script = `
    const { readTable } = await import(process.argv[1]);
    const { readSeconds } = await readTable(process.argv[2], { backend: process.argv[3] });
    console.log(JSON.stringify({ seconds: readSeconds, megabytes: process.resourceUsage().maxRSS * 1.024e-3 }));`;
  const args = ["--input-type=module", "-e", script, join(ROOT, "dist", "node.js"), file, backend];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
}

function fastest<T extends { seconds: number }>(runs: number, run: () => T): T {
  return Array.from({ length: runs }, run).sort((a, b) => a.seconds - b.seconds)[0];
}

function commandSeconds(args: string[]): number {
  return fastest(7, () => {
    const began = performance.now();
    execFileSync(process.execPath, [join(ROOT, "dist", "cli.js"), ...args], { stdio: "ignore" });
    return { seconds: (performance.now() - began) / 1000 };
  }).seconds;
}

export async function benchReading({
  hasPeers,
  scratch,
}: {
  hasPeers: boolean;
  scratch: string;
}): Promise<void> {
  const file = join(scratch, "large.csv");
  const shown = (read?: Read): string =>
    read ? `${time(read.seconds)}, ${Math.round(read.megabytes)} MB` : "";
  const rows: string[][] = [];
  for (const [shape, draw] of Object.entries(SHAPES)) {
    await writeShape(file, draw);
    const pandas = hasPeers
      ? fastest(2, () => runScript<Read>("python", "reading.py", [file]))
      : undefined;
    const [native, wasm] = ["native", "wasm"].map((backend) =>
      fastest(2, () => readOurs(file, backend)),
    );
    const ratio = pandas ? `${(pandas.seconds / native.seconds).toFixed(1)}×` : "";
    rows.push([
      shape,
      `${Math.round(statSync(file).size / 1e6)} MB`,
      ...[pandas, native, wasm].map(shown),
      ratio,
    ]);
  }
  printTable(
    "Reading CSV",
    ["Columns", "File", "pandas", "latentkit native", "latentkit wasm", "Native's lead"],
    rows,
  );

  const small = [
    "lca",
    join(ROOT, "examples", "simulated-commuters.csv"),
    "--items",
    "satisfaction:recommend",
    "-k",
    "3",
  ];
  printTable(
    "A small fit, from start to exit",
    ["Command", "Time"],
    [
      ["800 rows, 3 classes", time(commandSeconds(small))],
      [
        "The same with `--out`",
        time(commandSeconds([...small, "--out", join(scratch, "small"), "--force"])),
      ],
    ],
  );
}
