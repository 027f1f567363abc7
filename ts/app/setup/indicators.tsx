import type { JSX } from "preact";
import { listed } from "../../io/wording.js";
import type { Column } from "../data/dataset.js";
import { ColumnPicker } from "./column-picker.js";
import { INDICATOR_TYPES } from "./fields.js";

interface Props {
  unit?: string;
  columns: Column[];
  groups: string[][];
  onChange(groups: string[][]): void;
}

/** One list of indicators, or one for each wave or domain. */
export function Indicators({ unit, columns, groups, onChange }: Props): JSX.Element {
  const usable = columns.filter(({ type }) => INDICATOR_TYPES.includes(type));
  if (!unit) {
    const inFileOrder = (names: string[]): void =>
      onChange([usable.map(({ name }) => name).filter((name) => names.includes(name))]);
    return (
      <ColumnPicker label="indicators" columns={usable} chosen={groups[0]} onChange={inFileOrder} />
    );
  }
  return (
    <div class="groups">
      {groups.map((names, index) => {
        const taken = new Set(groups.toSpliced(index, 1).flat());
        return (
          <fieldset>
            <legend>
              {unit} {index + 1}
            </legend>
            {groups.length > 2 && (
              <button
                type="button"
                class="link remove"
                aria-label={`Remove ${unit} ${index + 1}`}
                onClick={() => onChange(groups.toSpliced(index, 1))}
              >
                Remove
              </button>
            )}
            <ColumnPicker
              label={`${unit} ${index + 1}`}
              columns={usable.filter(({ name }) => !taken.has(name))}
              chosen={names}
              onChange={(chosen) => onChange(groups.with(index, chosen))}
            />
            {unit === "Wave" && names.length > 1 && (
              <p class="hint">In order: {listed(names, 20)}</p>
            )}
          </fieldset>
        );
      })}
      <button type="button" class="button" onClick={() => onChange([...groups, []])}>
        Add a {unit.toLowerCase()}
      </button>
    </div>
  );
}
