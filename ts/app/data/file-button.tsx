import type { ComponentChildren, JSX } from "preact";
import { chosenFiles, type Found } from "./upload.js";

interface Props {
  look?: string;
  /** For screen readers, where the visible words alone say too little. */
  name?: string;
  accept?: string;
  isMultiple?: boolean;
  isFolder?: boolean;
  onFiles(found: Found[]): void;
  children: ComponentChildren;
}

export function FileButton({
  look = "button",
  name,
  accept,
  isMultiple,
  isFolder,
  onFiles,
  children,
}: Props): JSX.Element {
  return (
    <label class={look}>
      {children}
      <input
        type="file"
        class="unseen"
        aria-label={name}
        accept={accept}
        multiple={isMultiple}
        {...(isFolder && { webkitdirectory: true })}
        onChange={({ currentTarget }) => {
          const found = chosenFiles(currentTarget);
          // So that choosing the same file again, perhaps after mending it, counts as a change.
          currentTarget.value = "";
          if (found.length > 0) onFiles(found);
        }}
      />
    </label>
  );
}
