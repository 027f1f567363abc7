import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Control } from "../setup/control.js";
import type { Values } from "../setup/fields.js";
import { optionsOf } from "../setup/request.js";
import type { Source } from "./dataset.js";
import { READING_FIELDS } from "./reading.js";

interface Props {
  source: Source;
  sheets?: string[];
  isOpen?: boolean;
  onRead(source: Source): void;
}

export function ReadingForm({ source, sheets, isOpen, onRead }: Props): JSX.Element {
  // Changes count only for the source that they were made to.
  const [draft, setDraft] = useState({ of: source.reading, values: {} as Values });
  const values = { ...source.reading, ...(draft.of === source.reading && draft.values) } as Values;
  const fields = READING_FIELDS.flatMap((field) => {
    if (field.key !== "sheet" || !sheets) return field;
    const choices = sheets.map((sheet): [string, string] => [sheet, sheet]);
    return sheets.length > 1 ? { ...field, kind: "choice" as const, hint: undefined, choices } : [];
  });
  const changed = Object.keys(source.reading).length;
  return (
    <div class="panel folds">
      <details open={isOpen}>
        <summary>
          Missing codes, and how the file is read{" "}
          {changed > 0 && <span class="badge">{changed} set</span>}
        </summary>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            onRead({ upload: source.upload, reading: optionsOf(fields, values) });
          }}
        >
          <div class="fields">
            {fields.map((field) => (
              <Control
                key={field.key}
                field={field}
                value={values[field.key]}
                onChange={(value) =>
                  setDraft({ of: source.reading, values: { ...values, [field.key]: value } })
                }
              />
            ))}
            <div class="wide">
              <button type="submit" class="button">
                Read the file again
              </button>
            </div>
          </div>
        </form>
      </details>
    </div>
  );
}
