import type { JSX } from "preact";
import { saveBlob } from "../../report/figures/download.js";
import { Busy, Problem } from "../parts.js";
import { commandOf } from "../setup/request.js";
import { perform } from "../work/perform.js";
import type { Outcome } from "../work/tasks.js";
import { useActivity } from "../work/use-activity.js";
import { Fold } from "./fold.js";
import type { Fitted } from "./use-runs.js";

interface Props {
  fitted: Fitted;
  figures(): Promise<Record<string, string>>;
  onSaved(): void;
}

/** The files of the result folder that are worth a button of their own. */
function mainFiles(result: Outcome): [label: string, name: string][] {
  const hasReport = result.command !== "predict";
  const files = {
    Report: hasReport && "report.html",
    Tables: hasReport && "tables.xlsx",
    "Each row's result":
      "posterior" in result ? "posterior.csv" : "documentTopics" in result && "document-topics.csv",
    Model: "model" in result && "model.safetensors",
  };
  return Object.entries(files).flatMap(([label, name]) => (name ? [[label, name]] : []));
}

export function Downloads({ fitted: { request, result }, figures, onSaved }: Props): JSX.Element {
  const packing = useActivity();
  const save = (name?: string): Promise<boolean> =>
    packing.start(async (watch) => {
      const wanted = name
        ? { name }
        : { extras: { ...(await figures()), "command.txt": `${commandOf(request)}\n` } };
      const blob = await perform("pack", { result, ...wanted }, watch);
      saveBlob(blob, name ?? `latentkit-${request.analysis.command}.zip`);
      onSaved();
    });
  return (
    <Fold title="Download">
      <button type="button" class="button primary" onClick={() => save()}>
        Everything, as a zip file
      </button>
      <ul class="files">
        {mainFiles(result).map(([label, name]) => (
          <li>
            <button type="button" class="link" onClick={() => save(name)}>
              {label}
            </button>
            <span class="quiet">{name}</span>
          </li>
        ))}
      </ul>
      <Busy activity={packing} otherwise="Writing" />
      <Problem title="The download failed" error={packing.error} />
    </Fold>
  );
}
