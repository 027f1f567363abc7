/** One fit, as every program is asked to do it. */
export interface Job {
  file: string;
  items: string[];
  counts?: string[];
  k: number;
  starts: number;
  /** Makes exactly this many passes over the data instead of converging. */
  passes: number | null;
}

export interface Timing {
  program: string;
  seconds: number;
  logLik: number;
}
