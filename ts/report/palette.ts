/** Okabe and Ito's colour-blind-safe set without its yellow, then some of Paul Tol's. */
const CLASS_COLOURS = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#b8860b",
  "#3d9bd1",
  "#332288",
  "#882255",
  "#777777",
  "#7a7a1f",
];

export const INK = "#1c2430";
export const MUTED = "#5b6673";
export const FONT =
  "Helvetica, Arial, 'Liberation Sans', 'Apple SD Gothic Neo', 'Malgun Gothic', 'Noto Sans CJK KR', sans-serif";

/** Classes count from 0 here. */
export function classColour(index: number): string {
  return CLASS_COLOURS[index % CLASS_COLOURS.length];
}
