// Which of a folder's files are data.
import { InputError } from "../engine/errors.js";
import { listed } from "./wording.js";

/** Lists the files of a result folder, and so marks it as one. */
export const MANIFEST = ".latentkit";

const DATA_ENDINGS = /^(csv|tsv|dat|xls[xmb]?|ods|z?sav|dta|parquet|json|jsonl|ndjson)$/;

export function endingOf(name: string | undefined): string | undefined {
  return /\.(\w+?)(\.gz)?$/.exec(name?.toLowerCase() ?? "")?.[1];
}

/**
 * A folder's text files, with those of its subfolders, or else its tables. Hidden files and results
 * are left. `listing` has the paths within the folder.
 */
export function chooseFiles(folder: string, listing: string[], warnings: string[]): string[] {
  const order = new Intl.Collator("en", { numeric: true });
  const results = listing
    .filter((name) => name.split("/").at(-1) === MANIFEST)
    .map((name) => name.slice(0, -MANIFEST.length));
  const all = listing
    .filter(
      (name) =>
        !/(^|\/)(\.|~\$|__MACOSX)/.test(name) && !results.some((result) => name.startsWith(result)),
    )
    .sort((a, b) => order.compare(a.normalize(), b.normalize()));
  const texts = all.filter((name) => endingOf(name) === "txt");
  const tables = all.filter((name) => DATA_ENDINGS.test(endingOf(name) ?? ""));
  const chosen = new Set(texts.length > tables.length ? texts : tables);
  if (chosen.size === 0)
    throw new InputError(`${folder}: The folder has no .txt files and no tables. Check the path.`);
  const others = all.filter((name) => !chosen.has(name));
  if (others.length > 0) warnings.push(`${folder}: Not read: ${listed(others, 4)}.`);
  return [...chosen];
}
