import { type FolderOptions, writeFolder } from "../io/folder.js";
import { type Result, resultFiles } from "./files.js";

/**
 * Writes the result folder that `--out` writes, whole or not at all.
 *
 * @example
 * await writeResult(await lca(table, options), "out");
 */
export async function writeResult(
  result: Result,
  folder: string,
  options: FolderOptions = {},
): Promise<void> {
  await writeFolder(folder, await resultFiles(result), options);
}
