// Whole analyses on generated data of many shapes, through the command line, the library and a browser.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { ROOT } from "../scripts/shell.js";
import { optionName } from "../ts/engine/options.js";
import { CHROMIUM, hostFolder } from "./chromium.js";
import { built, type Cost, timeCommand, timeCommandWithin } from "./ours.js";
import { printTable, time } from "./print.js";
import { SURVEY_SHAPES } from "./survey-shapes.js";
import { TEXT_SHAPES } from "./text-shapes.js";

/** One analysis. Its options have the library's names. */
export interface Analysis<File = string> {
  command: string;
  files: File[];
  options: Record<string, string | number | string[]>;
  /** The corpus that `expand` starts from. */
  base?: File;
}

export interface Shape {
  /** At the usual size. */
  title: string;
  /** Writes the input into `folder` at `scale` times that size. */
  prepare(folder: string, scale: number): Promise<Analysis>;
}

const LONGEST_SECONDS = 20;

function argumentsOf({ command, files, options, base }: Analysis, out: string): string[] {
  const flags = Object.entries({ ...options, ...(base && { base }) }).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => [optionName(name), `${value}`]),
  );
  return [command, ...files, ...flags, ...(command === "inspect" ? [] : ["--out", out, "--force"])];
}

function withFiles<File>(analysis: Analysis, open: (file: string) => File): Analysis<File> {
  const { files, base } = analysis;
  return { ...analysis, files: files.map(open), base: base === undefined ? base : open(base) };
}

/** From the files' bytes to the report, if the command has one. It also runs in a page, as text. */
async function analyse(
  library: typeof built,
  { command, files, options, base }: Analysis<Promise<Uint8Array>>,
): Promise<string | undefined> {
  const run = Reflect.get(library, command === "sample-size" ? "sampleSize" : command);
  const result = await run(...(await Promise.all(files)), {
    ...options,
    ...(base && { base: await base }),
  });
  const hasReport = !["predict", "simulate", "inspect"].includes(command);
  return hasReport ? library.renderReport(result) : undefined;
}

async function timeLibrary(analysis: Analysis): Promise<string> {
  const began = performance.now();
  await analyse(
    built,
    withFiles(analysis, async (file) => readFileSync(file)),
  );
  return time((performance.now() - began) / 1000);
}

/** In a new page: loading the library, the analysis, and then opening its report with every figure. */
async function timeBrowser(
  browser: Browser,
  analysis: Analysis,
  folder: string,
): Promise<string[]> {
  const [site, page] = await Promise.all([hostFolder(join(ROOT, "dist")), browser.newPage()]);
  await page.route(`${site.url}data/*`, async (route) =>
    route.fulfill({ path: join(folder, basename(route.request().url())) }),
  );
  await page.goto(`${site.url}LICENSES-npm.txt`);
  const began = performance.now();
  const report: string | undefined = await page.evaluate(`(async () => {
    const open = async (name) => new Uint8Array(await (await fetch("data/" + name)).arrayBuffer());
    const { files, base, ...rest } = ${JSON.stringify(withFiles(analysis, (file) => basename(file)))};
    const opened = { ...rest, files: files.map(open), base: base && open(base) };
    return (${analyse})(await import("./browser.js"), opened);
  })()`);
  const analysed = performance.now();
  if (report) {
    await page.goto("about:blank");
    await page.setContent(report);
    await page.waitForFunction(() => !document.querySelector(".drawing:not(:has(svg))"));
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  const drawn = performance.now();
  await page.close();
  site.close();
  return [time((analysed - began) / 1000), report ? time((drawn - analysed) / 1000) : ""];
}

function shown(run: Cost | undefined): string {
  return run ? time(run.seconds) : `over ${LONGEST_SECONDS} s`;
}

function withMemory({ seconds, megabytes }: Cost): string {
  return `${time(seconds)}, ${Math.round(megabytes)} MB`;
}

export async function benchShapes({ scratch }: { scratch: string }): Promise<void> {
  const browser = CHROMIUM ? await chromium.launch({ executablePath: CHROMIUM }) : undefined;
  const [rows, out]: [string[][], string] = [[], join(scratch, "out")];
  for (const { title, prepare } of [...SURVEY_SHAPES, ...TEXT_SHAPES]) {
    const usual = await prepare(scratch, 1);
    const on = (backend: string): string[] => [...argumentsOf(usual, out), "--backend", backend];
    const native = withMemory(timeCommand(on("native")));
    const others = [
      ...["wasm", "js"].map((backend) => shown(timeCommandWithin(LONGEST_SECONDS, on(backend)))),
      await timeLibrary(usual),
      ...(browser ? await timeBrowser(browser, usual, scratch) : ["", ""]),
    ];
    const tenfold = withMemory(timeCommand(argumentsOf(await prepare(scratch, 10), out)));
    rows.push([title, native, tenfold, ...others]);
    console.error(rows.at(-1)?.join(" | "));
  }
  await browser?.close();
  printTable(
    "Whole analyses on data of many shapes",
    ["Usual size", "Command", "Ten times the size", "wasm", "js", "Library", "Browser", "Figures"],
    rows,
  );
}
