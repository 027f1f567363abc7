// What every report is made of.
import type { ComponentChildren, JSX } from "preact";
import { counted } from "../io/wording.js";
import type { FigureName } from "./figure-names.js";
import { formatRows, percent, type ReportTable } from "./table.js";

const MOST_TABLE_ROWS = 300;
const MOST_OPEN_ROWS = 24;
const LONG_CELL = 30;

/** A table that sorts shows this many of its rows. */
export const SORTED_ROWS = 50;

/** What may be wider than the screen. It takes the focus, so that the keyboard can scroll it. */
export function Scroller({
  label,
  children,
}: {
  label: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    // biome-ignore lint/a11y: a region that scrolls must take the focus, and is no form
    <div class="scroll" tabindex={0} role="group" aria-label={label}>
      {children}
    </div>
  );
}

export function Table({ table }: { table: ReportTable }): JSX.Element | null {
  const { title, note, columns, rows, marked, name, sortKeys } = table;
  if (rows.length === 0) return null;
  const most = sortKeys ? rows.length : MOST_TABLE_ROWS;
  const isLong = (column: number): boolean =>
    rows.slice(0, most).some((row) => String(row[column]).length > LONG_CELL);
  const looks = columns.map(({ format }, column) =>
    format !== "text" ? undefined : isLong(column) ? "text long" : "text",
  );
  return (
    <details class="table" open={rows.length <= MOST_OPEN_ROWS || sortKeys !== undefined}>
      <summary>{title}</summary>
      <Scroller label={title}>
        <table data-shown={sortKeys && SORTED_ROWS}>
          <thead>
            <tr>
              {columns.map(({ heading }, j) => (
                <th scope="col" class={looks[j]}>
                  {typeof sortKeys?.[0][j] === "number" ? (
                    <button type="button" class="sort">
                      {heading}
                    </button>
                  ) : (
                    heading
                  )}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {formatRows(table, most).map((row, i) => (
              <tr
                hidden={sortKeys && i >= SORTED_ROWS}
                class={
                  i === marked ? "marked" : table.isGrouped && i > 0 && row[0] ? "group" : undefined
                }
              >
                {row.map((cell, j) => (
                  <td class={looks[j]} data-key={sortKeys?.[i][j]?.toPrecision(7)}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {rows.length > most && (
        <p class="note">{`${counted(rows.length - most, "more row is", "more rows are")} in ${name}.csv.`}</p>
      )}
      {note && <p class="note">{note}</p>}
    </details>
  );
}

export function Figure({
  name,
  text,
  controls,
  children,
}: {
  name: FigureName;
  text?: number;
  controls?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <figure data-figure={name} data-text={text}>
      {controls && <div class="controls">{controls}</div>}
      <Scroller label="Figure">
        <div class="drawing">
          <noscript>Turn on JavaScript to see this figure.</noscript>
        </div>
      </Scroller>
      <figcaption>
        <span class="caption">{children}</span>
        <span class="downloads">
          <button type="button" data-format="svg">
            SVG
          </button>
          <button type="button" data-format="png">
            PNG
          </button>
        </span>
      </figcaption>
    </figure>
  );
}

interface PageProps {
  kicker: string;
  title: string;
  lead: string;
  warnings: string[];
  children: ComponentChildren;
}

export function Page({ kicker, title, lead, warnings, children }: PageProps): JSX.Element {
  return (
    <article class="report">
      <header>
        <p class="kicker">{kicker}</p>
        <h1>{title}</h1>
        <p class="lead">{lead}</p>
      </header>
      {warnings.length > 0 && (
        <aside>
          <h2>Read before you report</h2>
          <ul>
            {warnings.map((warning) => (
              <li>{warning}</li>
            ))}
          </ul>
        </aside>
      )}
      {children}
    </article>
  );
}

interface QuotesProps {
  name: string;
  share: number;
  colour: string;
  note?: string;
  quotes: string[];
}

/** Texts of one class or topic. */
export function Quotes({ name, share, colour, note, quotes }: QuotesProps): JSX.Element {
  return (
    <div class="card" style={{ borderTopColor: colour }}>
      <h3>
        {name} <span>{percent(share)}</span>
      </h3>
      {note && <p class="note">{note}</p>}
      {quotes.map((quote) => (
        <blockquote dir="auto">{quote}</blockquote>
      ))}
    </div>
  );
}
