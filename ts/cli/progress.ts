import type { Progress } from "../engine/engine.js";
import { formatCount } from "../io/wording.js";
import { printable } from "./terminal.js";

const BAR_WIDTH = 20;
const ERASE_LINE = "\r\x1b[K";

/** A line that stays, written over any progress. */
export function say(line: string): void {
  console.error((process.stderr.isTTY ? ERASE_LINE : "") + printable(line));
}

/** One line that rewrites itself on a terminal, and a new line now and then in a log. */
export class ProgressLine {
  readonly #isLive = process.stderr.isTTY === true;
  #shownAt = this.#isLive ? -Infinity : performance.now() - 1500;

  readonly show = ({ stage, done, total }: Progress): void => {
    if (performance.now() - this.#shownAt < (this.#isLive ? 80 : 2000)) return;
    this.#shownAt = performance.now();
    const text = `${printable(stage)}: ${formatCount(done)}${total ? ` of ${formatCount(total)}` : ""}`;
    const filled = total ? Math.round((BAR_WIDTH * done) / total) : 0;
    const line = `${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${text}`;
    process.stderr.write(
      this.#isLive ? ERASE_LINE + line.slice(0, (process.stderr.columns || 80) - 1) : `${text}\n`,
    );
  };

  clear(): void {
    if (this.#isLive) process.stderr.write(ERASE_LINE);
  }
}
