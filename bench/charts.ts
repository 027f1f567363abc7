import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { ROOT } from "../scripts/shell.js";
import { classColour } from "../ts/report/palette.js";

// The report's figures need a document as soon as they are imported.
globalThis.document = parseHTML("<html></html>").document;
const Plot = await import("@observablehq/plot");
const { figure, grid, legend, plot, stack, title, WIDTH } = await import(
  "../ts/report/figures/layout.js"
);

interface Point {
  panel: string;
  line: string;
  x: number;
  y: number;
}

/** Writes a figure for the manual, with a logarithmic x. */
export function drawCurves(file: string, points: Point[], labels: { x: string; y: string }): void {
  const lines = [...new Set(points.map(({ line }) => line))].sort(
    (a, b) => Number(b.includes("latentkit")) - Number(a.includes("latentkit")),
  );
  const colour = ({ line }: Pick<Point, "line">): string => classColour(lines.indexOf(line));
  const names = [...new Set(points.map(({ panel }) => panel))];
  const panels = grid(names, 2, (name, half) => {
    const [own, width] = [
      points.filter(({ panel }) => panel === name),
      names.length > 1 ? half : WIDTH,
    ];
    const curves = plot({
      width,
      height: 280,
      marginTop: 26,
      marginLeft: 48,
      marginBottom: 40,
      x: {
        type: "log",
        label: labels.x,
        labelAnchor: "center",
        labelArrow: "none",
        ticks: 6,
        tickFormat: "~g",
        inset: 8,
      },
      y: { label: labels.y, labelArrow: "none", grid: true, ticks: 5, nice: true },
      color: { type: "identity" },
      marks: [
        Plot.line(own, { x: "x", y: "y", z: "line", stroke: colour, strokeWidth: 2 }),
        Plot.dot(own, { x: "x", y: "y", fill: colour, r: 3 }),
      ],
    });
    return stack(title(name, width), curves);
  });
  const svg = figure(
    stack(
      panels,
      legend(
        lines.map((line) => ({ label: line, colour: colour({ line }) })),
        WIDTH,
      ),
    ),
  );
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  writeFileSync(join(ROOT, "docs", file), `${svg.outerHTML}\n`);
}
