// A map of the topics beside the words of one of them, after LDAvis (Sievert and Shirley 2014).
import * as Plot from "@observablehq/plot";
import type { Topic, TopicWord } from "../../topics/result.js";
import { classColour, INK } from "../palette.js";
import { percent } from "../table.js";
import { topicLabel } from "../topic-tables.js";
import { element, grid, legend, type Piece, plot, shortened, stack, title } from "./layout.js";
import { notingWords } from "./words.js";

/** What the reader has picked. */
export interface Choice {
  topic: number;
  /** 1 ranks words by probability, and 0 by how much more likely they are here than overall. */
  relevance: number;
  choose(topic: number): void;
}

const [HEIGHT, WORDS] = [480, 30];
const [CHOSEN, OTHER, OVERALL] = [classColour(1), classColour(0), "#d3dae2"];

function circles(topics: Topic[], { topic: chosen, choose }: Choice, width: number): Piece {
  const radius = ({ share }: Topic): number => Math.max(3, Math.min(60, 95 * Math.sqrt(share)));
  const margin = radius(topics[0]) + 4;
  const [xs, ys] = [topics.map(({ x }) => x), topics.map(({ y }) => y)].map((values) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return { middle: (low + high) / 2, span: high - low || 1 };
  });
  // One scale for both axes, so that distances can be read.
  const scale = Math.min((width - 2 * margin) / xs.span, (HEIGHT - 2 * margin) / ys.span);
  const at = ({ x, y }: Topic): number[] => [
    width / 2 + scale * (x - xs.middle),
    HEIGHT / 2 - scale * (y - ys.middle),
  ];
  const discs = topics.map((topic, index) => {
    const [[cx, cy], colour] = [at(topic), index === chosen ? CHOSEN : OTHER];
    const look = {
      fill: colour,
      stroke: colour,
      "fill-opacity": index === chosen ? 0.6 : 0.18,
      cursor: "pointer",
    };
    const words = topic.words.slice(0, 5).map(({ word }) => word);
    const disc = element(
      "circle",
      { cx, cy, r: radius(topic), ...look },
      element("title", {}, words.join(", ")),
    );
    disc.addEventListener("click", () => choose(index));
    return disc;
  });
  const numbers = topics.map((topic, index) =>
    element(
      "text",
      {
        x: at(topic)[0],
        y: at(topic)[1] + 4,
        fill: INK,
        "text-anchor": "middle",
        "pointer-events": "none",
      },
      String(index + 1),
    ),
  );
  const frame = element("rect", { width, height: HEIGHT, fill: "none", stroke: OVERALL });
  return stack(title("Distances between topics", width), {
    node: element("g", {}, frame, ...discs, ...numbers),
    height: HEIGHT,
  });
}

function relevantWords(
  { words, share, name }: Topic,
  { topic, relevance }: Choice,
  width: number,
): Piece {
  const score = ({ probability, overall }: TopicWord): number =>
    Math.log(probability) - (1 - relevance) * Math.log(overall);
  const top = words.toSorted((a, b) => score(b) - score(a)).slice(0, WORDS);
  const y = (_: TopicWord, rank: number): number => rank;
  const bars = plot({
    width,
    height: (top.length * (HEIGHT - 50)) / WORDS + 24,
    margin: 0,
    marginLeft: 110,
    marginRight: 16,
    marginBottom: 24,
    x: { label: null, ticks: 4, grid: true, tickFormat: "~%" },
    y: { axis: null, type: "band", padding: 0.2 },
    marks: [
      Plot.barX(top, { x: "overall", y, fill: OVERALL }),
      Plot.barX(top, { x: ({ probability }: TopicWord) => probability * share, y, fill: CHOSEN }),
      Plot.text(top, {
        x: 0,
        y,
        text: ({ word }: TopicWord) => shortened(word, 104),
        textAnchor: "end",
        dx: -5,
        render: notingWords(top),
      }),
    ],
  });
  const key = legend(
    [
      { label: "Share of all tokens", colour: OVERALL },
      { label: "Of those, in this topic", colour: CHOSEN },
    ],
    width,
  );
  return stack(
    title(`${topicLabel(topic, name)} (${percent(share)} of tokens), λ = ${relevance}`, width),
    bars,
    key,
  );
}

export function topicMap(topics: Topic[], choice: Choice): Piece {
  return grid([0, 1], 2, (side, width) =>
    side === 0
      ? circles(topics, choice, width)
      : relevantWords(topics[choice.topic], choice, width),
  );
}
