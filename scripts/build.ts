import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { ROOT } from "./shell.js";

const DIST = join(ROOT, "dist");

function digest(paths: string[]): string {
  const hash = createHash("sha256").update(`${process.platform}-${process.arch}`);
  for (const path of paths.map((name) => join(ROOT, name))) {
    const names = statSync(path).isFile()
      ? [""]
      : readdirSync(path, { recursive: true, encoding: "utf8" });
    for (const name of names.sort()) {
      if (statSync(join(path, name)).isFile())
        hash.update(name).update(readFileSync(join(path, name)));
    }
  }
  return hash.digest("hex");
}

/** Runs a step unless its sources are as they were when it last succeeded. */
async function ifChanged(
  name: string,
  sources: string[],
  step: () => Promise<void>,
): Promise<void> {
  const [stamp, current] = [join(DIST, `.${name}.stamp`), digest(sources)];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === current) return;
  console.error(`Building latentkit: ${name}`);
  rmSync(stamp, { force: true });
  await step();
  writeFileSync(stamp, current);
}

const BUILD = ["Cargo.toml", "Cargo.lock", "scripts/backends.ts"];
const CORE = ["core", "formats", "protocol", "napi", "wasm"].map((crate) => `crates/${crate}`);
const RUST_PARTS = {
  native: ["buildNative", CORE],
  wasm: ["buildWasm", CORE],
  js: ["buildJavaScript", CORE],
  decoders: ["buildDecoders", ["crates/decoders"]],
} as const;

/** Builds what has changed. `only` names Rust parts, for a quick build while working on the core. */
export async function build(only: string[] = []): Promise<void> {
  mkdirSync(DIST, { recursive: true });
  for (const [name, [step, crates]] of Object.entries(RUST_PARTS)) {
    if (only.length > 0 && !only.includes(name)) continue;
    await ifChanged(name, [...BUILD, ...crates], async () => {
      (await import("./toolchain.js")).ensureToolchain();
      (await import("./backends.js"))[step]();
      writeFileSync(join(DIST, "LICENSES-rust.txt"), (await import("./notices.js")).crateNotices());
    });
  }
  await ifChanged("typescript", ["ts", "package.json", "scripts/bundle.ts"], async () => {
    for (const name of readdirSync(DIST).filter((file) => /^types$|-[A-Z0-9]{8}\.js$/.test(file))) {
      rmSync(join(DIST, name), { recursive: true });
    }
    const sources = await (await import("./bundle.js")).bundle();
    writeFileSync(
      join(DIST, "LICENSES-npm.txt"),
      (await import("./notices.js")).npmNotices(sources),
    );
  });
}
