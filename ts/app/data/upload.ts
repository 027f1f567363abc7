// Files that the user has given. They are copied within the browser, and sent nowhere.
import { InputError } from "../../engine/errors.js";
import { PREPARED_FILE } from "../../io/formats/prepared.js";
import { chooseFiles } from "../../io/listing.js";

export interface Upload {
  id: number;
  /** The files and folders, as a command would name them. */
  paths: string[];
  files: File[];
  warnings: string[];
}

/** A file, with the path from the folder that was given down to it. */
export type Found = { path: string; file: File };

let lastId = 0;

/** A copy, because a browser refuses to read a file again once it has changed on disk. */
async function copyOf(file: File, name: string): Promise<File> {
  const parts: Blob[] = [];
  const PART_BYTES = 1 << 23;
  for (let at = 0; at < file.size; at += PART_BYTES)
    parts.push(new Blob([await file.slice(at, at + PART_BYTES).arrayBuffer()]));
  return new File(parts, name);
}

/** Chooses and names a folder's files as the command line does. */
export async function uploadOf(found: Found[]): Promise<Upload> {
  if (found.length === 0) throw new InputError("There is no file in that. Choose a file of data.");
  const byPath = new Map(found.map(({ path, file }) => [path, file]));
  if (byPath.size < found.length)
    throw new InputError(
      "Two of the files have the same name. Rename one, or choose their folder.",
    );
  const paths = [...new Set(found.map(({ path }) => path.split("/")[0]))];
  const [files, warnings]: [File[], string[]] = [[], []];
  for (const top of paths) {
    const whole = [top, `${top}/${PREPARED_FILE}`].find((path) => byPath.has(path));
    const listing = found.flatMap(({ path }) =>
      !whole && path.startsWith(`${top}/`) ? path.slice(top.length + 1) : [],
    );
    for (const name of whole ? [whole] : chooseFiles(top, listing, warnings)) {
      const path = whole ?? `${top}/${name}`;
      files.push(await copyOf(byPath.get(path) as File, paths.length > 1 ? path : name));
    }
  }
  return { id: ++lastId, paths, files, warnings };
}

export function chosenFiles({ files }: HTMLInputElement): Found[] {
  return Array.from(files ?? [], (file) => ({ path: file.webkitRelativePath || file.name, file }));
}

async function filesUnder(entry: FileSystemEntry): Promise<Found[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) =>
      (entry as FileSystemFileEntry).file(...settle),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Found[][] = [];
  // A reader gives only some entries at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((...settle) =>
      reader.readEntries(...settle),
    );
    if (entries.length === 0) return found.flat();
    found.push(...(await Promise.all(entries.map(filesUnder))));
  }
}

/** Call it during the drop, after which the browser forgets what was dropped. */
export async function droppedFiles({ items }: DataTransfer): Promise<Found[]> {
  const found = Array.from(items, (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** One of the simulated files that come with the app. */
export async function bundledFile(name: string): Promise<Found[]> {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name} could not be fetched: status ${response.status}.`);
  return [{ path: name, file: new File([await response.blob()], name) }];
}
