// Pieces of messages.

export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 row", "2,000 rows" */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/** Users' text in quotation marks, on one line and not too long. */
export function quoted(text: string, most = 60): string {
  const line = text.slice(0, 4 * most).replace(/\s+/g, " ");
  return `"${line.length > most ? `${line.slice(0, most - 1)}…` : line}"`;
}

/** "a, b and c", or "a, b and 5 more" */
export function listed(entries: readonly (string | number)[], most = 12): string {
  const shown =
    entries.length > most
      ? [...entries.slice(0, most - 1), `${formatCount(entries.length - most + 1)} more`]
      : entries;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}
