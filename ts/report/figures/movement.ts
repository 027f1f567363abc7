import { classColour } from "../palette.js";
import { figure, WIDTH } from "./layout.js";
import { type WeightedWord, wordBars } from "./words.js";

/** Each entry is a topic's name, and how far it moved. */
export function movementBars(topics: WeightedWord[]): SVGSVGElement {
  return figure(
    wordBars(
      topics.toSorted((a, b) => b.value - a.value),
      WIDTH,
      classColour(0),
    ),
  );
}
