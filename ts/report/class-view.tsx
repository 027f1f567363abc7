import type { JSX } from "preact";
import { classCount } from "../classes/diagnostics.js";
import {
  type ClassFit,
  type ClassTextSummary,
  type LcaSummary,
  selectedFit,
} from "../classes/result.js";
import { counted } from "../io/wording.js";
import {
  methodsParagraph,
  replicationSentence,
  sampleSentence,
  selectionSentence,
} from "./class-methods.js";
import {
  classificationTable,
  classTable,
  fitTable,
  itemTable,
  labelTable,
  meansTable,
  missingTable,
} from "./class-tables.js";
import { MOST_IN_FIGURE } from "./figure-names.js";
import { classColour } from "./palette.js";
import { Figure, Page, Quotes, Table } from "./parts.js";
import { vocabularySentence } from "./text.js";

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
  text: ClassTextSummary;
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
              <Quotes
                name={`Class ${c + 1}`}
                share={fit.shares[c]}
                colour={classColour(c)}
                quotes={answers}
                note={answers.length > 0 ? undefined : "No row of this class has a text."}
              />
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
    <Page
      kicker={`Latent class analysis${summary.file ? ` of ${summary.file}` : ""}`}
      title={`${classCount(fit.k)} in ${counted(summary.n, "respondent")}`}
      lead={`The data are ${sampleSentence(summary)}. ${selectionSentence(summary)}`}
      warnings={summary.warnings}
    >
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
        <Table table={labelTable(summary)} />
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
    </Page>
  );
}
