import type { JSX } from "preact";
import { useState } from "preact/hooks";

export function CommandBox({ command }: { command: string }): JSX.Element {
  const [note, setNote] = useState("");
  // A page that is not served securely has no clipboard.
  const copy = async (): Promise<void> => navigator.clipboard.writeText(command);
  return (
    <details>
      <summary>Repeat it with a command</summary>
      <code>{command}</code>
      <p class="hint">
        <button
          type="button"
          class="link"
          onClick={() =>
            copy().then(
              () => setNote("Copied."),
              () => setNote("Select it and copy it by hand."),
            )
          }
        >
          Copy
        </button>{" "}
        <span role="status">{note}</span> In the folder of your data, it gives the same results. It
        is quoted for a POSIX shell such as bash or zsh.
      </p>
    </details>
  );
}
