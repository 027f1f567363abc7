import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

/** Beside the report it starts open. Above the report, on a narrow screen, it starts closed. */
export function Fold({
  title,
  children,
}: {
  title: string;
  children: ComponentChildren;
}): JSX.Element {
  const [isOpen] = useState(matchMedia("(min-width: 1100px)").matches);
  return (
    <details open={isOpen}>
      <summary>{title}</summary>
      {children}
    </details>
  );
}
