// Plain text files, each of them a document or a list.
import type { Engine } from "../../engine/engine.js";
import { FileError } from "../../engine/errors.js";
import type { Strings } from "../../engine/generated/protocol.js";
import { type Content, concat, plainChunks, wholeFile } from "../chunks.js";
import { ShelvedColumns } from "../parts.js";
import { loadAll, Shelf } from "../shelf.js";
import { PART_BYTES, type Spill } from "../spill.js";
import { loadBytes, type StoredStrings, stringAt, unpackStrings } from "../strings.js";
import { type Table, toColumn } from "../table.js";
import { counted } from "../wording.js";

const MOST_BYTES = 1e9;
const UTF8_MARK = Uint8Array.of(0xef, 0xbb, 0xbf);

export interface NamedContent {
  name?: string;
  content: Content;
  /** In bytes, where that is known before reading. */
  size?: number;
}

async function bytesOf({ name, content }: NamedContent): Promise<Uint8Array> {
  try {
    return await wholeFile(await plainChunks(content), "text", MOST_BYTES);
  } catch (error) {
    throw error instanceof FileError ? error.in(name) : error;
  }
}

async function gather(engine: Engine, files: readonly NamedContent[]): Promise<Strings> {
  const [parts, ends]: [Uint8Array[], Uint32Array] = [[], new Uint32Array(files.length)];
  for (const [done, file] of files.entries()) {
    await engine.breathe();
    parts.push(await bytesOf(file));
    ends[done] = (ends[done - 1] ?? 0) + parts[done].length;
    if (ends[done] > MOST_BYTES) {
      const message =
        "The text files pass the limit of 1 GB together in memory. Give --stream, or use a part of them.";
      throw new FileError({ message }).in(file.name);
    }
  }
  return { bytes: concat(parts), ends };
}

/** The lines of a list, such as a vocabulary. */
export async function readLines(engine: Engine, file: NamedContent): Promise<string[]> {
  const decoded = await engine.call("encoding.decode", { files: await gather(engine, [file]) });
  return stringAt(decoded, 0)
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((line) => line.trim().normalize());
}

/** Spreadsheets too save files as .txt, and theirs all begin with the same header. */
function areHeaders(firstLines: Set<string | undefined>): boolean {
  const [header = ""] = firstLines;
  return firstLines.size === 1 && /\t|[,;]\S/.test(header);
}

/** The end of the files from `first` on that make a part. */
function endOfPart(files: readonly NamedContent[], first: number): number {
  let end = first;
  for (let bytes = 0; end < files.length && bytes < PART_BYTES; end++)
    bytes += files[end].size ?? PART_BYTES / 100;
  return end;
}

/** The files' texts in UTF-8, part by part. */
async function* decodeAll(
  engine: Engine,
  files: readonly NamedContent[],
  encoding: string | undefined,
  shelf: Shelf | undefined,
): AsyncGenerator<Strings> {
  const parts: StoredStrings[] = [];
  // Only all the files together can tell their encoding, so none is decoded before the last is read.
  const guess = await engine.open("encoding.open", null);
  for (let first = 0, end = 0; first < files.length; first = end) {
    engine.report({ stage: "Reading files", done: first, total: files.length });
    end = shelf ? endOfPart(files, first) : files.length;
    const raw = await gather(engine, files.slice(first, end));
    await engine.call("encoding.add", { guess, files: raw });
    parts.push(shelf?.putAll(raw) ?? raw);
  }
  for (const part of parts)
    yield await engine.call("encoding.decode", { guess, encoding, files: loadAll<Strings>(part) });
}

function contentsOf(part: StoredStrings): Content[] {
  async function* content(at: number): AsyncGenerator<Uint8Array> {
    yield* [UTF8_MARK, loadBytes(part, at)];
  }
  return Array.from({ length: part.ends.length }, (_, at) => content(at));
}

/**
 * A row for each file, with its name, its subfolder if there are several, and its text. If they turn
 * out to be tables, it gives them back to be read as such.
 */
export async function readTextFiles(
  engine: Engine,
  files: readonly (NamedContent & { name: string })[],
  encoding: string | undefined,
  { shelf }: Spill,
): Promise<Omit<Table, "readSeconds"> | NamedContent[]> {
  const names = files.map(({ name }) => name);
  const folders = names.map((name) => name.replace(/[\\/]?[^\\/]*$/, ""));
  const [hasFolders, shelved] = [new Set(folders).size > 1, shelf && new ShelvedColumns(shelf)];
  let [columns, done]: [Table["columns"], number] = [[], 0];
  const addRows = (texts: string[]): void => {
    const span = [done, done + texts.length];
    columns = [
      toColumn("id", names.slice(...span)),
      ...(hasFolders ? [toColumn("folder", folders.slice(...span))] : []),
      toColumn("text", texts),
    ];
    shelved?.add(texts.length, columns);
    done += texts.length;
  };

  // A shelf of its own, which goes when the files are read.
  const scratch = shelf && new Shelf();
  const [firstLines, likelyTables]: [Set<string | undefined>, StoredStrings[]] = [new Set(), []];
  for await (const texts of decodeAll(engine, files, encoding, scratch)) {
    for (let at = 0; at < texts.ends.length && firstLines.size < 2; at++)
      firstLines.add(/^.*/.exec(stringAt(texts, at))?.[0]);
    if (areHeaders(firstLines)) likelyTables.push(scratch?.putAll(texts) ?? texts);
    else
      for (const part of [...likelyTables.splice(0), texts])
        addRows(unpackStrings(loadAll<Strings>(part)));
  }
  if (likelyTables.length > 0)
    return likelyTables.flatMap(contentsOf).map((content, at) => ({ ...files[at], content }));
  return {
    kind: "table",
    name: counted(files.length, "text file"),
    rows: files.length,
    columns: shelved?.finish() ?? columns,
    sources: [{ format: "text files", rows: files.length }],
    warnings: [],
  };
}
