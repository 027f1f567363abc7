// The script inside report.html. It draws the figures, and lets them be downloaded.
import type { FigureName } from "./figure-names.js";
import { FIGURES, type FigureData } from "./figures/classes.js";
import { download } from "./figures/download.js";

const data: FigureData = JSON.parse(document.getElementById("figure-data")?.textContent ?? "");

for (const figure of document.querySelectorAll<HTMLElement>("[data-figure]")) {
  const [name, text] = [figure.dataset.figure as FigureName, Number(figure.dataset.text ?? 0)];
  const svg = FIGURES[name](data, text);
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", figure.querySelector(".caption")?.textContent ?? name);
  figure.querySelector(".drawing")?.replaceChildren(svg);
  for (const button of figure.querySelectorAll("button")) {
    const format = button.dataset.format === "png" ? "png" : "svg";
    button.addEventListener("click", () =>
      download(svg, text > 0 ? `${name}-${text + 1}` : name, format),
    );
  }
}
