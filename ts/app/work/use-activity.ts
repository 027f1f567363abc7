import { useEffect, useRef, useState } from "preact/hooks";
import type { EngineOptions, Progress } from "../../engine/engine.js";

export type Watch = Pick<EngineOptions, "signal" | "onProgress">;

/** Something slow that the page shows, and that the user can cancel. It ends with its component. */
export interface Activity {
  /** Present while it runs. */
  running?: { began: number; progress?: Progress; fits: { k: number }[] };
  error?: Error;
  /** Cancels what was running. Tells whether the work came to its end. */
  start(work: (watch: Watch) => Promise<void>): Promise<boolean>;
  cancel(): void;
}

export function useActivity(): Activity {
  const [state, setState] = useState<Pick<Activity, "running" | "error">>({});
  const current = useRef<AbortController | undefined>(undefined);

  useEffect(() => () => current.current?.abort(), []);

  async function start(work: (watch: Watch) => Promise<void>): Promise<boolean> {
    current.current?.abort();
    current.current = new AbortController();
    const { signal } = current.current;
    let running: NonNullable<Activity["running"]> = { began: performance.now(), fits: [] };
    const onProgress = (progress: Progress): void => {
      running = { ...running, progress, fits: running.fits.concat(progress.fit ?? []) };
      setState({ running });
    };
    setState({ running });
    try {
      await work({ signal, onProgress });
      if (!signal.aborted) setState({});
      return true;
    } catch (error) {
      if (!signal.aborted) setState({ error: error as Error });
      return false;
    }
  }

  function cancel(): void {
    current.current?.abort();
    setState({});
  }

  return { ...state, start, cancel };
}
