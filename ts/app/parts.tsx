// What every screen of the app is made of.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { formatCount } from "../io/wording.js";
import { explain } from "./explain.js";
import type { Field } from "./setup/fields.js";
import type { Activity } from "./work/use-activity.js";

export function Screen({
  title,
  lead,
  actions,
  children,
}: {
  title: string;
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="screen">
      <div class="heading">
        <div>
          <h1>{title}</h1>
          {lead && <p class="lead">{lead}</p>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

/** It takes the focus, which also scrolls it into view. */
export function Problem({
  title,
  error,
  fields,
}: {
  title: string;
  error?: Error;
  fields?: Field[];
}): JSX.Element | null {
  const notice = useRef<HTMLDivElement>(null);
  useEffect(() => notice.current?.focus(), [error]);
  if (!error) return null;
  return (
    <div class="notice problem" role="alert" tabindex={-1} ref={notice}>
      <strong>{title}</strong>
      <p>{explain(error, fields)}</p>
    </div>
  );
}

export function Busy({
  activity: { running, cancel },
  otherwise,
}: {
  activity: Activity;
  /** What to say until the work reports. */
  otherwise: string;
}): JSX.Element | null {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = running && setInterval(() => tick(performance.now()), 1000);
    return () => clearInterval(timer);
  }, [running?.began]);
  if (!running) return null;
  const { stage, done = 0, total } = running.progress ?? {};
  const count = `${formatCount(done)}${total ? ` of ${formatCount(total)}` : ""}`;
  return (
    <div class="busy">
      <div>
        <p>
          {stage ? `${stage}: ${count}` : otherwise}
          <span class="quiet">{Math.floor((performance.now() - running.began) / 1000)} s</span>
        </p>
        {total ? (
          <progress key="known" aria-label="Progress" max={total} value={done} />
        ) : (
          <progress key="unknown" aria-label="Progress" />
        )}
      </div>
      <button type="button" class="button" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}

/** Shows the first entries of a long list, and more on demand. */
export function useSome<T>(all: T[], step: number, noun: string): [T[], JSX.Element | null] {
  const [count, setCount] = useState(step);
  const more =
    all.length > count ? (
      <button type="button" class="link" onClick={() => setCount(count + step)}>
        Show more: {formatCount(all.length - count)} {noun} to go
      </button>
    ) : null;
  return [all.slice(0, count), more];
}
