import * as Plot from "@observablehq/plot";
import type { DtmSummary } from "../../words/dtm.js";
import { MEASURES } from "../../words/measures.js";
import { type PairFigureName, TOP_WORDS } from "../figure-names.js";
import { type PairFigureData, SCATTERED } from "../pair-figure-data.js";
import { classColour, INK } from "../palette.js";
import { element, figure, grid, type Piece, plot, stack, title, WIDTH } from "./layout.js";
import { network } from "./network.js";
import { wordBars } from "./words.js";

function correlations({ comparison }: PairFigureData): Piece {
  const { measures = [], correlations = [], groups = [] } = comparison ?? {};
  const cells = correlations.flatMap((row, y) => row.map((r, x) => ({ x, y, r })));
  type Cell = (typeof cells)[number];
  const frames = groups.map((group) => [
    measures.indexOf(group[0]) - 0.5,
    measures.indexOf(group[0]) + group.length - 0.5,
  ]);
  const axis = {
    label: null,
    tickSize: 0,
    ticks: [...measures.keys()],
    tickFormat: (index: number) => MEASURES[measures[index]][0].replace(" d", "\nd"),
  };
  const around = (key: "x" | "y"): object => ({
    [`${key}1`]: (cell: Cell) => cell[key] - 0.5,
    [`${key}2`]: (cell: Cell) => cell[key] + 0.5,
  });
  return plot({
    width: WIDTH,
    height: 420,
    marginLeft: 120,
    marginRight: 60,
    marginTop: 36,
    marginBottom: 4,
    x: { ...axis, axis: "top" },
    y: { ...axis, reverse: true },
    color: { scheme: "rdbu", domain: [-1.15, 1.15] },
    marks: [
      Plot.rect(cells, { ...around("x"), ...around("y"), fill: "r", inset: 0.5 }),
      Plot.text(cells, {
        x: "x",
        y: "y",
        text: ({ r }: Cell) => r.toFixed(2),
        fill: ({ r }: Cell) => (Math.abs(r) > 0.7 ? "white" : INK),
      }),
      Plot.rect(frames, {
        x1: "0",
        x2: "1",
        y1: "0",
        y2: "1",
        stroke: INK,
        strokeWidth: 2.5,
        fill: "none",
      }),
    ],
  });
}

/** The lower triangle of all plots of one measure against another. */
function scatter({ dots }: PairFigureData): Piece {
  const [left, bottom, height] = [56, 42, 128];
  const width = (WIDTH - left) / (SCATTERED.length - 1);
  const scale = (index: number, hasAxis: boolean): Plot.ScaleOptions => ({
    type: SCATTERED[index] === "logLikelihood" || SCATTERED[index] === "oeRatio" ? "log" : "sqrt",
    label: MEASURES[SCATTERED[index]][0],
    labelAnchor: "center",
    labelArrow: "none",
    ticks: 3,
    inset: 7,
    ...(!hasAxis && { axis: null }),
  });
  const panels = SCATTERED.flatMap((_, row) =>
    SCATTERED.slice(0, row).map((__, column) => {
      const { node } = plot({
        width: left + width,
        height: height + bottom,
        margin: 3,
        marginLeft: left,
        marginBottom: bottom,
        x: scale(column, row === SCATTERED.length - 1),
        y: scale(row, column === 0),
        marks: [
          Plot.frame({ strokeOpacity: 0.25 }),
          Plot.dot(dots, {
            x: String(column),
            y: String(row),
            r: 1.8,
            fill: classColour(0),
            fillOpacity: 0.5,
          }),
        ],
      });
      return element(
        "g",
        { transform: `translate(${column * width},${(row - 1) * height})` },
        node,
      );
    }),
  );
  return { node: element("g", {}, ...panels), height: (SCATTERED.length - 1) * height + bottom };
}

export const PAIR_FIGURES: Record<PairFigureName, (data: PairFigureData) => SVGSVGElement> = {
  network: ({ links }) => figure(network(links)),
  keywords: ({ keywords }) =>
    figure(
      grid(keywords, 4, ({ group, words }, width, index) =>
        stack(title(group, width), wordBars(words, width, classColour(index))),
      ),
    ),
  correlations: (data) => figure(correlations(data)),
  scatter: (data) => figure(scatter(data)),
};

export function topWords(vocabulary: DtmSummary["vocabulary"]): SVGSVGElement {
  const panels = [
    ["count", "Mentions"],
    ["documents", "Documents"],
    ["tfIdf", "TF-IDF"],
  ] as const;
  return figure(
    grid([...panels], 3, ([key, name], width, index) => {
      const words = vocabulary
        .map((entry) => ({ word: entry.word, value: entry[key] }))
        .sort((a, b) => b.value - a.value);
      return stack(
        title(name, width),
        wordBars(words.slice(0, TOP_WORDS), width, classColour(index)),
      );
    }),
  );
}
