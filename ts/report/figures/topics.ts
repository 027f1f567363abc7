import * as Plot from "@observablehq/plot";
import type { LdaSummary, Topic, TopicFit, Trends } from "../../topics/result.js";
import { MOST_IN_FIGURE, MOST_TOPIC_PANELS, type TopicFigureName } from "../figure-names.js";
import { classColour, INK, MUTED } from "../palette.js";
import { percent } from "../table.js";
import { topicLabel, topicTag } from "../topic-tables.js";
import {
  figure,
  grid,
  legend,
  type Piece,
  plot,
  shortened,
  stack,
  title,
  WIDTH,
} from "./layout.js";
import { type Choice, topicMap } from "./topic-map.js";
import { wordBars, wordCloud } from "./words.js";

export type { Choice };
export type TopicFigureData = Pick<
  LdaSummary,
  "fits" | "selected" | "topics" | "trends" | "groups"
>;

const COLOUR = classColour(0);
const DIRECTIONS = { rising: classColour(1), falling: classColour(0), flat: MUTED };
const CRITERIA = {
  perplexity: "Held-out perplexity (lower is better)",
  npmi: "Coherence, NPMI (higher)",
  exclusivity: "Exclusivity (higher)",
  cao: "Cao (lower)",
  arun: "Arun (lower)",
  deveaud: "Deveaud (higher)",
} satisfies Partial<Record<keyof TopicFit, string>>;

function criteria({ fits, selected }: TopicFigureData): Piece {
  return grid(Object.entries(CRITERIA), 3, ([key, name], width) => {
    const at = { x: "k", y: key };
    const ticks = fits.length <= 8 ? fits.map(({ k }) => k) : 6;
    const marks = [
      Plot.line(fits, { ...at, stroke: INK }),
      Plot.dot(fits, { ...at, fill: INK, r: 2.5 }),
      Plot.dot(
        fits.filter(({ k }) => k === selected),
        { ...at, stroke: INK, r: 7 },
      ),
    ];
    const axes = {
      x: {
        label: "Topics",
        labelAnchor: "center",
        labelArrow: "none",
        ticks,
        tickFormat: "d",
        inset: 10,
      },
      y: { label: null, grid: true, ticks: 4, inset: 9 },
    } as const;
    return stack(
      title(name, width),
      plot({
        width,
        height: 170,
        marginTop: 4,
        marginLeft: 48,
        marginRight: 8,
        marginBottom: 38,
        ...axes,
        marks,
      }),
    );
  });
}

/** Without words so far behind the first that they are there by the prior alone. */
function leading(words: Topic["words"], count: number): Topic["words"] {
  return words
    .slice(0, count)
    .filter(({ probability }) => probability > words[0].probability / 500);
}

function perTopic(topics: Topic[], draw: (topic: Topic, width: number) => Piece): Piece {
  return grid(topics.slice(0, MOST_TOPIC_PANELS), 4, (topic, width, index) =>
    stack(
      title(`${topicLabel(index, topic.name)} (${percent(topic.share)})`, width),
      draw(topic, width),
    ),
  );
}

function name(topic: Topic, index: number): string {
  return `${index + 1} ${topicTag(topic)}`;
}

function trendLines(topics: Topic[], { periods, slopes }: Trends): Piece {
  const panels = grid(topics.slice(0, MOST_TOPIC_PANELS), 4, (topic, width, index) => {
    const colour = DIRECTIONS[slopes[index]?.direction ?? "flat"];
    const points = periods.map(({ start, shares, documents }) => ({
      date: new Date(start),
      share: shares[index],
      documents,
    }));
    const at = { x: "date", y: "share" };
    const lines = plot({
      width,
      height: 110,
      marginTop: 6,
      marginLeft: 38,
      marginRight: 12,
      marginBottom: 32,
      x: { label: null, ticks: 3, inset: 4 },
      y: { label: null, zero: true, nice: true, grid: true, ticks: 3, tickFormat: "~%" },
      r: { range: [0.5, 3.5] },
      marks: [
        Plot.line(points, { ...at, stroke: colour, strokeWidth: 1 }),
        Plot.dot(points, { ...at, fill: colour, r: "documents" }),
      ],
    });
    return stack(title(name(topic, index), width), lines);
  });
  return stack(
    legend(
      Object.entries(DIRECTIONS).map(([label, colour]) => ({
        label: label === "flat" ? "no clear trend" : label,
        colour,
      })),
      WIDTH,
    ),
    { ...stack(), height: 8 },
    panels,
  );
}

function groupShares(all: Topic[], { groups }: NonNullable<LdaSummary["groups"]>): Piece {
  const topics = all.slice(0, MOST_TOPIC_PANELS);
  const largest = new Set(
    groups.toSorted((a, b) => b.documents - a.documents).slice(0, MOST_IN_FIGURE / 2),
  );
  const shown = groups.filter((group) => largest.has(group));
  const cells = shown.flatMap(({ shares }, group) =>
    topics.map((_, topic) => ({ group, topic, share: shares[topic] })),
  );
  const most = Math.max(...cells.map(({ share }) => share));
  type Cell = (typeof cells)[number];
  const [at, isSlanted] = [{ x: "group", y: "topic" }, shown.length > 5];
  const marginTop = isSlanted ? 100 : 26;
  return plot({
    width: Math.min(WIDTH, 270 + 126 * shown.length),
    height: marginTop + 22 * topics.length,
    marginTop,
    marginLeft: 200,
    marginRight: 70,
    marginBottom: 0,
    padding: 0.05,
    x: {
      axis: "top",
      label: null,
      tickSize: 0,
      tickRotate: isSlanted ? -45 : 0,
      tickFormat: (group: number) => shortened(shown[group].label, 118),
    },
    y: {
      label: null,
      tickSize: 0,
      tickFormat: (topic: number) => shortened(name(topics[topic], topic), 190),
    },
    color: { scheme: "blues", domain: [0, most] },
    marks: [
      Plot.cell(cells, { ...at, fill: "share" }),
      Plot.text(cells, {
        ...at,
        text: ({ share }: Cell) => percent(share, 0),
        fill: ({ share }: Cell) => (share > 0.6 * most ? "white" : INK),
        fontSize: 10.5,
      }),
    ],
  });
}

export const TOPIC_FIGURES: Record<
  TopicFigureName,
  (data: TopicFigureData, choice: Choice) => SVGSVGElement
> = {
  "topic-criteria": (data) => figure(criteria(data)),
  "topic-map": ({ topics }, choice) => figure(topicMap(topics, choice)),
  "topic-words": ({ topics }) =>
    figure(
      perTopic(topics, ({ words }, width) =>
        wordBars(
          leading(words, 10).map(({ word, probability }) => ({ word, value: 100 * probability })),
          width,
          COLOUR,
        ),
      ),
    ),
  "topic-clouds": ({ topics }) =>
    figure(
      perTopic(topics, ({ words }, width) =>
        wordCloud(
          leading(words, 24).map(({ word, probability }) => ({
            word,
            value: probability,
            colour: COLOUR,
          })),
          width,
        ),
      ),
    ),
  trends: ({ topics, trends }) => figure(trends ? trendLines(topics, trends) : stack()),
  groups: ({ topics, groups }) => figure(groups ? groupShares(topics, groups) : stack()),
};
