import type { ComponentChildren, JSX } from "preact";
import { sourceSentence } from "../../inspect/source.js";
import { counted, formatCount, listed } from "../../io/wording.js";
import { Scroller } from "../../report/parts.js";
import { inAppWords } from "../explain.js";
import { Screen, useSome } from "../parts.js";
import { Answers } from "./answers.js";
import {
  type Column,
  type ColumnType,
  columnsOf,
  corrected,
  type Dataset,
  type Source,
  TYPE_NAMES,
} from "./dataset.js";
import { ReadingForm } from "./reading-form.js";

interface Props {
  dataset: Dataset;
  onChange(dataset: Dataset): void;
  onRead(source: Source): void;
  children?: ComponentChildren;
}

function Notices({ dataset, onRead }: Pick<Props, "dataset" | "onRead">): JSX.Element | null {
  const { upload, reading, inspection } = dataset;
  const codes = [...new Set(inspection.columns.flatMap((column) => column.likelyMissing))];
  if (codes.length + inspection.warnings.length === 0) return null;
  const declare = (code: number): void =>
    onRead({
      upload,
      reading: { ...reading, missing: [reading.missing ?? [], code].flat().join() },
    });
  return (
    <div class="notice">
      {inspection.warnings.map((warning) => (
        <p>{inAppWords(warning)}</p>
      ))}
      {codes.map((code) => {
        const names = inspection.columns.flatMap(({ name, likelyMissing }) =>
          likelyMissing.includes(code) ? name : [],
        );
        return (
          <p>
            {code} may stand for no answer in {listed(names, 5)}.{" "}
            <button type="button" class="link" onClick={() => declare(code)}>
              Treat {code} as missing in every column
            </button>
          </p>
        );
      })}
    </div>
  );
}

function FirstRows({ columns, rows }: { columns: Column[]; rows: string[][] }): JSX.Element {
  return (
    <section>
      <h2>First rows</h2>
      <div class="panel rows">
        <Scroller label="First rows">
          <table>
            <thead>
              <tr>
                {columns.map(({ name }) => (
                  <th scope="col">{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row) => (
                <tr>
                  {columns.map(({ number }) => (
                    <td dir="auto">{row[number - 1]}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </Scroller>
      </div>
    </section>
  );
}

export function DataPreview({ dataset, onChange, onRead, children }: Props): JSX.Element {
  const { inspection, firstRows } = dataset;
  const { file = "", rows, sources, counts } = inspection;
  const [columns, more] = useSome(columnsOf(dataset), 60, "columns");
  const extent = counts
    ? `${counted(rows, "document")}, with ${counted(counts.tokens, "token")} of ${counted(counts.words, "word")}.`
    : `${counted(rows, "row")} and ${counted(inspection.columns.length, "column")}. Check each column's type: it decides how the column is modelled.`;
  return (
    <Screen
      title={file}
      lead={extent}
      actions={
        <a class="button" href="#open">
          Open other data
        </a>
      }
    >
      {children}
      <Notices dataset={dataset} onRead={onRead} />
      {columns.length > 0 && (
        <div class="panel">
          <table class="columns">
            <thead>
              <tr>
                {["Column", "Type", "Values", "Missing"].map((heading) => (
                  <th scope="col">{heading}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {columns.map((column) => (
                <tr key={column.name}>
                  <th scope="row">
                    {column.name}
                    {column.label && <p class="hint">{column.label.slice(0, 200)}</p>}
                  </th>
                  <td>
                    <select
                      aria-label={`Type of ${column.name}`}
                      value={column.type}
                      onChange={(event) =>
                        onChange(
                          corrected(dataset, column, {
                            type: event.currentTarget.value as ColumnType,
                          }),
                        )
                      }
                    >
                      {Object.entries(TYPE_NAMES).map(([type, name]) => (
                        <option value={type}>{name}</option>
                      ))}
                    </select>
                  </td>
                  <td>
                    <Answers
                      column={column}
                      sample={firstRows.map((row) => row[column.number - 1]).find(Boolean) ?? ""}
                      onRecode={(recode) => onChange(corrected(dataset, column, { recode }))}
                    />
                  </td>
                  <td class={column.missing > 0 ? undefined : "quiet"}>
                    {formatCount(column.missing)}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
          {more}
        </div>
      )}
      <ReadingForm source={dataset} sheets={sources[0]?.sheets ?? []} onRead={onRead} />
      <p class="hint">{sources.slice(0, 5).map(sourceSentence).join(" ")}</p>
      {columns.length > 0 && <FirstRows columns={columns} rows={firstRows} />}
      <div class="bottom-bar">
        <a class="button primary" href="#analysis">
          Choose an analysis
        </a>
      </div>
    </Screen>
  );
}
