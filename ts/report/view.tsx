import type { ComponentChildren, JSX } from "preact";
import { classCount } from "../classes/diagnostics.js";
import {
  type ClassFit,
  type LcaSummary,
  selectedFit,
  type TextSummary,
} from "../classes/result.js";
import { counted } from "../io/wording.js";
import {
  classificationTable,
  classTable,
  fitTable,
  itemTable,
  meansTable,
  missingTable,
} from "./class-tables.js";
import { type FigureName, MOST_IN_FIGURE } from "./figure-names.js";
import {
  methodsParagraph,
  replicationSentence,
  sampleSentence,
  selectionSentence,
  vocabularySentence,
} from "./methods.js";
import { classColour } from "./palette.js";
import { formatRows, percent, type ReportTable } from "./table.js";

const MOST_TABLE_ROWS = 300;
const MOST_OPEN_ROWS = 24;

function Table({ table }: { table: ReportTable }): JSX.Element | null {
  const { title, note, columns, rows, marked, name } = table;
  if (rows.length === 0) return null;
  const alignment = (column: number): string | undefined =>
    columns[column].format === "text" ? "text" : undefined;
  return (
    <details class="table" open={rows.length <= MOST_OPEN_ROWS}>
      <summary>{title}</summary>
      <div class="scroll">
        <table>
          <thead>
            <tr>
              {columns.map(({ heading }, j) => (
                <th scope="col" class={alignment(j)}>
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {formatRows(table, MOST_TABLE_ROWS).map((row, i) => (
              <tr
                class={
                  i === marked ? "marked" : table.isGrouped && i > 0 && row[0] ? "group" : undefined
                }
              >
                {row.map((cell, j) => (
                  <td class={alignment(j)}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > MOST_TABLE_ROWS && (
        <p class="note">{`${counted(rows.length - MOST_TABLE_ROWS, "more row")} are in ${name}.csv.`}</p>
      )}
      {note && <p class="note">{note}</p>}
    </details>
  );
}

function Figure({
  name,
  text,
  children,
}: {
  name: FigureName;
  text?: number;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <figure data-figure={name} data-text={text}>
      <div class="drawing scroll">
        <noscript>Turn on JavaScript to see this figure.</noscript>
      </div>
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

function ClassCard({
  fit,
  index,
  children,
}: {
  fit: ClassFit;
  index: number;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class="card" style={{ borderTopColor: classColour(index) }}>
      <h3>
        Class {index + 1} <span>{percent(fit.shares[index])}</span>
      </h3>
      {children}
    </div>
  );
}

function onlySome(count: number): string {
  return count > MOST_IN_FIGURE
    ? ` Shown are the ${MOST_IN_FIGURE} of ${count} on which the classes differ most.`
    : "";
}

function Words({
  fit,
  text,
  index,
  isShare,
}: {
  fit: ClassFit;
  text: TextSummary;
  index: number;
  isShare: boolean;
}): JSX.Element {
  return (
    <section>
      <h2>Words of “{text.name}”</h2>
      <Figure name="frequent" text={index}>
        The most frequent words of each class, in{" "}
        {isShare ? "mentions per 100 vocabulary words" : "mentions per 100 texts"}.
      </Figure>
      {fit.k > 1 && (
        <Figure name="distinctive" text={index}>
          The most distinctive words of each class, by the log-likelihood ratio G² of the class
          against the others.
        </Figure>
      )}
      <Figure name="clouds" text={index}>
        Word clouds. Size shows a word's frequency within its class
        {fit.k > 1 && ", and colour marks words that the class uses more than the others do"}.
      </Figure>
      {text.typicalAnswers && (
        <>
          <h3>Typical answers</h3>
          <div class="cards">
            {text.typicalAnswers.map((answers, c) => (
              <ClassCard fit={fit} index={c}>
                {answers.map((answer) => (
                  <blockquote dir="auto">{answer}</blockquote>
                ))}
                {answers.length === 0 && <p class="note">No row of this class has a text.</p>}
              </ClassCard>
            ))}
          </div>
        </>
      )}
      <details>
        <summary>Dropped words</summary>
        <p>{vocabularySentence(text)}</p>
        <p class="note">
          Stop words, most frequent first: {text.dropped.stopWords.join(", ") || "none"}.
        </p>
      </details>
    </section>
  );
}

export function ClassReport({ summary }: { summary: LcaSummary }): JSX.Element {
  const fit = selectedFit(summary);
  const numeric = fit.counts.length + fit.continuous.length;
  return (
    <main>
      <header>
        <p class="kicker">Latent class analysis{summary.file && ` of ${summary.file}`}</p>
        <h1>
          {classCount(fit.k)} in {counted(summary.n, "respondent")}
        </h1>
        <p class="lead">
          The data are {sampleSentence(summary)}. {selectionSentence(summary)}
        </p>
      </header>
      {summary.warnings.length > 0 && (
        <aside>
          <h3>Read before you report</h3>
          <ul>
            {summary.warnings.map((warning) => (
              <li>{warning}</li>
            ))}
          </ul>
        </aside>
      )}
      <section>
        <h2>Number of classes</h2>
        {summary.fits.length > 1 && (
          <Figure name="criteria">
            Information criteria by number of classes. A ring marks the lowest value of each.
          </Figure>
        )}
        <Table table={fitTable(summary)} />
        <p>{replicationSentence(fit)}</p>
      </section>
      <section>
        <h2>Class profiles</h2>
        <Table table={classTable(fit)} />
        {fit.items.length > 0 && (
          <Figure name="items">
            The probability of each answer in each class.{onlySome(fit.items.length)}
          </Figure>
        )}
        <Table table={itemTable(fit)} />
        {numeric > 0 && (
          <Figure name="means">
            Class means
            {fit.continuous.length > 0 &&
              ", with one standard deviation to each side for measurements"}
            .{onlySome(numeric)}
          </Figure>
        )}
        <Table table={meansTable(fit)} />
      </section>
      {summary.texts.map((text, index) => (
        <Words fit={fit} text={text} index={index} isShare={summary.settings.lengthExposure} />
      ))}
      <section>
        <h2>Methods</h2>
        <p>{methodsParagraph(summary)}</p>
        {fit.k > 1 && <Table table={classificationTable(fit)} />}
        <Table table={missingTable(summary)} />
      </section>
    </main>
  );
}
