import type { JSX } from "preact";
import { Table } from "../../report/parts.js";
import { columns, type Format } from "../../report/table.js";
import { Busy, Screen } from "../parts.js";
import type { Request } from "../setup/request.js";
import type { Activity } from "../work/use-activity.js";

/** Those that a fit has are shown. */
const CRITERIA: [key: string, heading: string, format: Format][] = [
  ["k", "Size", "count"],
  ["logLik", "Log-lik.", 2],
  ["aic", "AIC", 1],
  ["bic", "BIC", 1],
  ["entropy", "Entropy", 3],
  ["perplexity", "Perplexity", 1],
  ["npmi", "NPMI", 3],
  ["exclusivity", "Exclusivity", 3],
];

export function Fitting({
  request,
  activity,
}: {
  request: Request;
  activity: Activity;
}): JSX.Element {
  const fits: Record<string, number | null>[] = activity.running?.fits ?? [];
  const known = CRITERIA.filter(([key]) => fits.some((fit) => key in fit));
  return (
    <Screen
      title="Working on it"
      lead={`${request.analysis.name} of ${request.dataset.inspection.file}, on this computer.`}
    >
      <div class="panel">
        <Busy activity={activity} otherwise="Preparing the data" />
        <div class="report so-far">
          <Table
            table={{
              name: "fits",
              title: "Fitted so far",
              columns: columns(
                Object.fromEntries(known.map(([, heading, format]) => [heading, format])),
              ),
              rows: fits.map((fit) => known.map(([key]) => fit[key])),
            }}
          />
        </div>
      </div>
    </Screen>
  );
}
