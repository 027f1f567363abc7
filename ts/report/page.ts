// The script inside report.html.
import { type FigureData, figuresIn, makeTablesSortable, showFigure } from "./interaction.js";

const data: FigureData = JSON.parse(document.getElementById("figure-data")?.textContent ?? "");

for (const figure of figuresIn(document)) showFigure(figure, data);
makeTablesSortable(document);
