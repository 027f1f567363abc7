import type { ComponentChildren, JSX } from "preact";
import { Screen } from "../parts.js";
import { EXAMPLES, type Example } from "./examples.js";
import { FileButton } from "./file-button.js";
import type { Found } from "./upload.js";

interface Props {
  onFiles(found: Found[]): void;
  onExample(example: Example): void;
  /** What has come of the last attempt. */
  children: ComponentChildren;
}

export function Start({ onFiles, onExample, children }: Props): JSX.Element {
  return (
    <Screen
      title="Find hidden groups in surveys and hidden topics in text"
      lead="Everything runs in this browser tab. Your files are never uploaded."
    >
      {children}
      <div class="drop">
        <p class="invitation">Drop your files or a folder here</p>
        <div class="actions">
          <FileButton look="button primary" isMultiple onFiles={onFiles}>
            Choose files
          </FileButton>
          <FileButton isFolder onFiles={onFiles}>
            Choose a folder
          </FileButton>
        </div>
        <p class="quiet">
          CSV, Excel, SPSS, Stata, Parquet, JSON, word counts or text files, with a row for each
          respondent or document. Several files are merged.
        </p>
      </div>
      <section>
        <h2>Or try an example</h2>
        <div class="choices examples">
          {EXAMPLES.map((example) => (
            <button type="button" class="choice" onClick={() => onExample(example)}>
              <strong>{example.title}</strong>
              <span>{example.about}</span>
              <span class="method">Simulated data</span>
            </button>
          ))}
        </div>
      </section>
    </Screen>
  );
}
