import * as Plot from "@observablehq/plot";
import { LEAST_AUC } from "../../topics/conclusion.js";
import type { SampleSize, SampleSizeResult } from "../../topics/result.js";
import { classColour, MUTED } from "../palette.js";
import { figure, grid, plot, stack, title } from "./layout.js";

export function sampleSizeCurves({ sizes, minimum, sufficient }: SampleSizeResult): SVGSVGElement {
  const ceiling = sizes[sizes.length - 1];
  const panels = [
    {
      key: "concordance",
      name: "Concordance: the share of topics recovered",
      low: 0,
      level: ceiling.concordance,
      note: "ceiling",
    },
    {
      key: "auc",
      name: "AUC on documents outside the sample",
      low: 0.5,
      level: LEAST_AUC,
      note: "needed",
    },
  ] as const;
  const advice = [
    {
      documents: minimum,
      text: minimum === sufficient ? "minimum, sufficient" : "minimum",
      dy: -8,
    },
    { documents: minimum === sufficient ? null : sufficient, text: "sufficient", dy: -22 },
  ].filter(({ documents }) => documents !== null);
  return figure(
    grid([...panels], 2, ({ key, name, low, level, note }, width) => {
      const [at, colour] = [{ x: "documents", y: key }, classColour(0)];
      const end = (side: number) => (size: SampleSize) => size[`${key}Interval`]?.[side];
      const curve = plot({
        width,
        height: 300,
        marginTop: 10,
        marginLeft: 40,
        marginRight: 20,
        marginBottom: 42,
        x: {
          type: "log",
          label: "Documents in the sample",
          labelAnchor: "center",
          labelArrow: "none",
          ticks: 5,
          tickFormat: ",d",
          inset: 12,
        },
        y: {
          label: null,
          domain: [Math.min(low, ...sizes.map((size) => size[key] ?? 1)), 1],
          grid: true,
          ticks: 5,
        },
        marks: [
          Plot.ruleY([level], { stroke: MUTED, strokeDasharray: "5 3" }),
          Plot.text([level], {
            y: Plot.identity,
            text: () => note,
            frameAnchor: "left",
            textAnchor: "start",
            dx: 4,
            dy: 9,
            fill: MUTED,
          }),
          Plot.ruleX(advice, { x: "documents", stroke: classColour(1), strokeDasharray: "2 3" }),
          ...advice.map((line) =>
            Plot.text([line], {
              x: "documents",
              text: "text",
              frameAnchor: "bottom",
              textAnchor: "end",
              dx: -4,
              dy: line.dy,
              fill: classColour(1),
            }),
          ),
          Plot.areaY(sizes, {
            x: "documents",
            y1: end(0),
            y2: end(1),
            fill: colour,
            fillOpacity: 0.18,
          }),
          Plot.line(sizes, { ...at, stroke: colour, strokeWidth: 2 }),
          Plot.dot(sizes, { ...at, fill: colour, r: 3.5 }),
        ],
      });
      return stack(title(name, width), curve);
    }),
  );
}
