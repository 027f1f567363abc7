import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Table } from "../report/parts.js";
import { columns, type TableCell } from "../report/table.js";
import { bundledFile, uploadOf } from "./data/upload.js";
import { Busy, Problem, Screen } from "./parts.js";
import { perform } from "./work/perform.js";
import type { Job, TaskOutput } from "./work/tasks.js";
import { useActivity, type Watch } from "./work/use-activity.js";

const WORKLOADS: ({ name: string; file: string } & Omit<Job, "upload">)[] = [
  {
    name: "4 classes in 800 rows",
    file: "simulated-commuters.csv",
    command: "lca",
    options: {
      items: "satisfaction:recommend",
      counts: "delays",
      continuous: "minutes",
      k: 4,
      starts: 50,
    },
  },
  {
    name: "6 topics in 1,000 documents",
    file: "simulated-news.csv",
    command: "lda",
    options: { k: 6, passes: 30 },
  },
  {
    name: "Word vectors",
    file: "simulated-news.csv",
    command: "vectors",
    options: { passes: 2 },
  },
];
const REPEATS = 3;

async function medianRun(
  job: Job,
  backend: "wasm" | "js",
  { signal }: Watch,
): Promise<TaskOutput<"time">> {
  const runs: TaskOutput<"time">[] = [];
  for (let run = 0; run <= REPEATS; run++)
    runs.push(await perform("time", { ...job, backend }, { signal }));
  // The first run waits for the browser's compilers.
  return runs.slice(1).sort((a, b) => a.seconds - b.seconds)[(REPEATS - 1) / 2];
}

export function Benchmark(): JSX.Element {
  const [rows, setRows] = useState<TableCell[][]>([]);
  const timing = useActivity();
  const hasWasm = typeof WebAssembly !== "undefined";
  const run = (): Promise<boolean> =>
    timing.start(async (watch) => {
      setRows([]);
      for (const [done, { name, file, ...rest }] of WORKLOADS.entries()) {
        watch.onProgress?.({ stage: "Analyses timed", done, total: WORKLOADS.length });
        const job = { ...rest, upload: await uploadOf(await bundledFile(file)) };
        const wasm = hasWasm ? await medianRun(job, "wasm", watch) : undefined;
        const js = await medianRun(job, "js", watch);
        const compared = wasm
          ? [`${(js.seconds / wasm.seconds).toFixed(1)}×`, wasm.digits === js.digits ? "Yes" : "No"]
          : [null, null];
        setRows((old) => [
          ...old,
          [name, wasm ? 1000 * wasm.seconds : null, 1000 * js.seconds, ...compared],
        ]);
      }
    });
  return (
    <Screen
      title="How fast is this computer?"
      lead={`latentkit runs as WebAssembly, or as pure JavaScript where that is turned off${hasWasm ? "" : ", as it is here"}. This times both on simulated data.`}
    >
      <Problem title="The benchmark stopped" error={timing.error} />
      <div class="panel">
        {timing.running ? (
          <Busy activity={timing} otherwise="Starting" />
        ) : (
          <button type="button" class="button primary" onClick={run}>
            Run the benchmark
          </button>
        )}
        <div class="report so-far">
          <Table
            table={{
              name: "benchmark",
              title: "Time in milliseconds",
              note: `The median of ${REPEATS} runs on one processor, after one to warm up. An analysis in the app shares its random starts among processors.`,
              columns: columns({
                Analysis: "text",
                WebAssembly: "count",
                JavaScript: "count",
                "Speed-up": 1,
                "Same digits": 0,
              }),
              rows,
            }}
          />
        </div>
      </div>
    </Screen>
  );
}
