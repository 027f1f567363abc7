import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Busy, Problem, Screen } from "../parts.js";
import type { Request } from "../setup/request.js";
import { useActivity } from "../work/use-activity.js";
import { Fitting } from "./fitting.js";
import type { Runs } from "./use-runs.js";

interface Props {
  runs: Runs;
  onEdit(request: Request): void;
  onRefit(request: Request): void;
}

let views: typeof import("./results.js") | undefined;

export function ResultsScreen({ runs, ...actions }: Props): JSX.Element {
  const [, setLoaded] = useState(false);
  const loading = useActivity();
  const load = (): Promise<boolean> =>
    loading.start(async () => {
      views = await import("./results.js");
      setLoaded(true);
    });
  const { fitting, pending, current } = runs;
  const isWanted = !views && Boolean(current ?? fitting.running);
  useEffect(() => void (isWanted && load()), [isWanted]);

  if (fitting.running && pending) return <Fitting request={pending} activity={fitting} />;
  if (current && views)
    return <views.Results key={current.id} runs={runs} run={current} {...actions} />;
  if (current) {
    return (
      <Screen title="Results">
        <Busy activity={loading} otherwise="Loading the figures" />
        <Problem title="The results cannot be shown" error={loading.error} />
        {!loading.running && (
          <button type="button" class="button" onClick={load}>
            Try again
          </button>
        )}
      </Screen>
    );
  }
  return (
    <Screen title="No results yet" lead="They appear here when an analysis has run.">
      <a class="button primary" href="#analysis">
        Choose an analysis
      </a>
    </Screen>
  );
}
