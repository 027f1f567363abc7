/** The view leaves a place with one of these names, and the page's script draws in it. */
export type FigureName = "criteria" | "items" | "means" | "frequent" | "distinctive" | "clouds";

/** A figure shows at most this many columns: those on which the classes differ most. */
export const MOST_IN_FIGURE = 36;
