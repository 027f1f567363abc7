// The script inside report.html. It draws the figures, and lets them be downloaded.
import type { SampleSizeResult } from "../topics/result.js";
import type { ClassFigureName, TopicFigureName } from "./figure-names.js";
import { CLASS_FIGURES, type ClassFigureData } from "./figures/classes.js";
import { download } from "./figures/download.js";
import { sampleSizeCurves } from "./figures/sample-size.js";
import { type Choice, TOPIC_FIGURES, type TopicFigureData } from "./figures/topics.js";

export type FigureData =
  { classes: ClassFigureData } | { topics: TopicFigureData } | { study: SampleSizeResult };

const data: FigureData = JSON.parse(document.getElementById("figure-data")?.textContent ?? "");

function draw(name: string, text: number, choice: Choice): SVGSVGElement {
  if ("classes" in data) return CLASS_FIGURES[name as ClassFigureName](data.classes, text);
  return "topics" in data
    ? TOPIC_FIGURES[name as TopicFigureName](data.topics, choice)
    : sampleSizeCurves(data.study);
}

for (const figure of document.querySelectorAll<HTMLElement>("[data-figure]")) {
  const [name, text] = [figure.dataset.figure ?? "", Number(figure.dataset.text ?? 0)];
  const [topic, slider] = [figure.querySelector("select"), figure.querySelector("input")];
  const redraw = (): SVGSVGElement => {
    const svg = draw(name, text, {
      topic: topic?.selectedIndex ?? 0,
      relevance: Number(slider?.value),
      choose,
    });
    svg.setAttribute("role", "img");
    svg.setAttribute("aria-label", figure.querySelector(".caption")?.textContent ?? name);
    figure.querySelector(".drawing")?.replaceChildren(svg);
    return svg;
  };
  const choose = (index: number): void => {
    if (topic) topic.selectedIndex = index;
    shown = redraw();
  };
  let shown = redraw();
  figure.addEventListener("input", () => choose(topic?.selectedIndex ?? 0));
  for (const button of figure.querySelectorAll("button")) {
    const format = button.dataset.format === "png" ? "png" : "svg";
    button.addEventListener("click", () =>
      download(shown, text > 0 ? `${name}-${text + 1}` : name, format),
    );
  }
}
