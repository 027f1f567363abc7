import * as Plot from "@observablehq/plot";
import type { ClassFit, ItemProfile } from "../../classes/result.js";
import { MOST_IN_FIGURE } from "../figure-names.js";
import { classColour, INK } from "../palette.js";
import { percent } from "../table.js";
import {
  grid,
  legend,
  type Piece,
  plot,
  shortened,
  stack,
  textWidth,
  title,
  WIDTH,
} from "./layout.js";

const ROW_HEIGHT = 22;

export function classLabel({ shares }: ClassFit, c: number): string {
  return `Class ${c + 1} (${percent(shares[c], shares[c] < 0.01 ? 1 : 0)})`;
}

/** The entries with the most spread, in their own order. */
function mostDifferent<T>(entries: T[], spread: (entry: T) => number): T[] {
  const chosen = new Set(
    entries.toSorted((a, b) => spread(b) - spread(a)).slice(0, MOST_IN_FIGURE),
  );
  return entries.filter((entry) => chosen.has(entry));
}

function range(values: number[]): number {
  return Math.max(...values) - Math.min(...values);
}

function byClass(
  k: number,
  width: number,
  marginBottom = 0,
): Plot.PlotOptions & { height: number } {
  return {
    width,
    height: k * ROW_HEIGHT + marginBottom,
    margin: 0,
    marginLeft: k > 9 ? 56 : 50,
    marginBottom,
    y: {
      type: "band",
      label: null,
      tickSize: 0,
      padding: 0.15,
      tickFormat: (c: number) => `Class ${c + 1}`,
    },
  };
}

function answerBars({ name, label, levels, probabilities }: ItemProfile, width: number): Piece {
  const scale = Plot.scale({ color: { scheme: "ylgnbu", domain: [0, 1] } });
  const depth = (level: number): number => 0.15 + (0.8 * level) / Math.max(1, levels.length - 1);
  const parts = probabilities.flatMap((ofClass, c) =>
    ofClass.map((p, level) => ({ c, p, level, colour: scale.apply(depth(level)) })),
  );
  type Part = (typeof parts)[number];
  const stacked = { x: "p", y: "c", z: "level", order: "level" };
  const bars = plot({
    ...byClass(probabilities.length, width),
    x: { axis: null, domain: [0, 1] },
    color: { type: "identity" },
    marks: [
      Plot.barX(parts, Plot.stackX({ ...stacked, fill: "colour" })),
      Plot.text(
        parts,
        Plot.stackX({
          ...stacked,
          text: ({ p }: Part) => (p * (width - 50) > 22 ? p.toFixed(2).replace(/^0/, "") : ""),
          fill: ({ level }: Part) => (depth(level) > 0.55 ? "white" : INK),
          fontSize: 10.5,
        }),
      ),
    ],
  });
  return stack(
    title(label || name, width),
    bars,
    legend(
      levels.map((text, level) => ({ label: text, colour: parts[level].colour })),
      width,
    ),
  );
}

/** The usual figure for yes-or-no items: a line per class. */
function answerLines(fit: ClassFit, items: ItemProfile[]): Piece {
  const points = items.flatMap((item, j) =>
    item.probabilities.map((ofClass, c) => ({ j, c, p: ofClass[1] })),
  );
  const labels = items.map(({ name, label }) => shortened(label || name, 150));
  const widest = Math.max(...labels.map((label) => textWidth(label)));
  const isSlanted = widest + 8 > (WIDTH - 60) / items.length;
  const marginBottom = isSlanted ? 24 + 0.71 * widest : 28;
  const style = { x: "j", y: "p", z: "c" };
  const colour = ({ c }: { c: number }): string => classColour(c);
  const lines = plot({
    width: WIDTH,
    height: 300 + marginBottom,
    marginTop: 30,
    marginLeft: isSlanted ? Math.max(44, 0.71 * textWidth(labels[0])) : 44,
    marginBottom,
    x: {
      type: "point",
      label: null,
      tickFormat: (j: number) => labels[j],
      tickRotate: isSlanted ? -45 : 0,
    },
    y: {
      domain: [0, 1],
      grid: true,
      ticks: 5,
      labelArrow: "none",
      label: `Probability of the answer “${items[0].levels[1]}”`,
    },
    color: { type: "identity" },
    marks: [
      Plot.line(points, { ...style, stroke: colour, strokeWidth: 2 }),
      Plot.dot(points, { ...style, fill: colour, r: 4 }),
    ],
  });
  return stack(
    lines,
    legend(
      fit.shares.map((_, c) => ({ label: classLabel(fit, c), colour: classColour(c) })),
      WIDTH,
    ),
  );
}

export function itemProfiles(fit: ClassFit): Piece {
  const spread = ({ levels, probabilities }: ItemProfile): number =>
    levels.reduce(
      (sum, _, level) => sum + range(probabilities.map((ofClass) => ofClass[level])),
      0,
    );
  const items = mostDifferent(fit.items, spread);
  const areBinary = items.every(
    ({ levels }) => levels.length === 2 && levels[1] === items[0].levels[1],
  );
  return areBinary && items.length > 2 ? answerLines(fit, items) : grid(items, 3, answerBars);
}

export function meanProfiles({ k, counts, continuous }: ClassFit): Piece {
  const columns = [...continuous, ...counts].map((column) => {
    const variances = "variances" in column ? column.variances : undefined;
    const points = column.means.map((mean, c) => ({ c, mean, sd: Math.sqrt(variances?.[c] ?? 0) }));
    // A Poisson count's variance is its mean.
    const spread = range(column.means) / Math.sqrt(Math.max(...(variances ?? column.means)));
    return { name: column.name, points, spread, isCount: !variances };
  });
  return grid(
    mostDifferent(columns, ({ spread }) => spread),
    3,
    ({ name, points, isCount }, width) => {
      type Point = (typeof points)[number];
      const colour = ({ c }: Point): string => classColour(c);
      const marks = isCount
        ? [Plot.barX(points, { x: "mean", y: "c", fill: colour, insetTop: 2, insetBottom: 2 })]
        : [
            Plot.ruleY(points, {
              y: "c",
              x1: (p: Point) => p.mean - p.sd,
              x2: (p: Point) => p.mean + p.sd,
              stroke: colour,
              strokeWidth: 2,
            }),
            Plot.dot(points, { x: "mean", y: "c", fill: colour, r: 4.5 }),
          ];
      const x = { label: null, grid: true, ticks: 4, nice: true };
      return stack(
        title(name, width),
        plot({ ...byClass(k, width, 22), marginRight: 14, x, color: { type: "identity" }, marks }),
      );
    },
  );
}
