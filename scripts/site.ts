// Completes dist/app, so that the folder alone is the whole site.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "./shell.js";

export function completeSite(): void {
  const inFolder = (folder: string, pattern: RegExp): string[] =>
    readdirSync(join(ROOT, folder))
      .filter((name) => pattern.test(name))
      .map((name) => join(ROOT, folder, name));
  const files = [
    ...inFolder("ts/app/site", /./),
    ...inFolder("examples", /\.csv$/),
    ...inFolder("dist", /\.(wasm|gmdl)$|-(wasm|js|assets)\.js$/),
  ];
  for (const file of files) copyFileSync(file, join(ROOT, "dist", "app", basename(file)));
  const licences = [join(ROOT, "LICENSE"), ...inFolder("dist", /^LICENSES-/)];
  writeFileSync(
    join(ROOT, "dist", "app", "LICENSES.txt"),
    licences.map((file) => readFileSync(file, "utf8")).join("\n\n"),
  );
}
