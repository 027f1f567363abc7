// Builds the three back ends from the one Rust source, and the decoders of file formats.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { ROOT, run, runBin, TaskFailed } from "./shell.js";

const DIST = join(ROOT, "dist");
const STAGE = join(ROOT, "target", "stage");

/** Panic messages name source files, which must not tell where the package was built. */
function rustFlags(...flags: string[]): NodeJS.ProcessEnv {
  const all = [`--remap-path-prefix=${homedir()}=~`, ...flags];
  return { CARGO_ENCODED_RUSTFLAGS: all.join("\x1f") };
}

export function buildNative(): void {
  const out = join(STAGE, "native");
  const args = ["--release", "--manifest-path", "crates/napi/Cargo.toml", "--output-dir", out];
  // Otherwise it would need Microsoft's C runtime to be installed.
  const env = rustFlags(...(process.platform === "win32" ? ["-Ctarget-feature=+crt-static"] : []));
  runBin("@napi-rs/cli", "napi", ["build", ...args, "--", "--locked"], { env });
  const addon = join(DIST, `latentkit.${process.platform}-${process.arch}.node`);
  // Writing over an addon that is in use would crash its process.
  rmSync(addon, { force: true });
  copyFileSync(join(out, "index.node"), addon);
}

interface Packed {
  wasm: string;
  glue: string;
}

function wasmPack(crate: string, name: string, profile: string, flag: string): Packed {
  const out = join(STAGE, name);
  const options = ["--mode=no-install", "--no-opt", "--no-pack", "--no-typescript", profile];
  const args = ["build", `crates/${crate}`, ...options, "--out-dir", out, "--out-name", "core"];
  run("wasm-pack", [...args, "--", "--locked"], { env: rustFlags(flag) });
  return {
    wasm: join(out, "core_bg.wasm"),
    glue: readFileSync(join(out, "core_bg.js"), "utf8"),
  };
}

/** wasm-bindgen's glue serves one instance for good. A factory lets us replace one that crashed. */
function glueFactory(glue: string): string {
  const { code } = transformSync(glue, { format: "iife", globalName: "glue" });
  return `export function createGlue() {\n${code}return glue;\n}\n`;
}

function writeModule(name: string, source: string): void {
  writeFileSync(join(DIST, name), transformSync(source, { minify: true, format: "esm" }).code);
}

function writeWasm(name: string, { wasm, glue }: Packed): void {
  copyFileSync(wasm, join(DIST, `${name}.wasm`));
  writeModule(`${name}-wasm.js`, glueFactory(glue));
}

/** The glue notices grown memory by its old buffer being detached, which only WebAssembly does. */
const NEW_BUFFERS = {
  ".byteLength === 0": ".buffer !== wasm.memory.buffer",
  ".buffer.detached === true": ".buffer !== wasm.memory.buffer",
};

/** wasm2js copies all memory for each page that is added. This doubles it instead, up to 2 GB. */
const DOUBLING_MEMORY = {
  "var bufferView;": "var bufferView, usedPages;",
  "return buffer.byteLength >> 16;": "return usedPages || buffer.byteLength >> 16;",
  "if ((oldPages < newPages) && (newPages < 65536)) {":
    "usedPages = newPages; if (newPages > buffer.byteLength >> 16) {",
  "ArrayBuffer(newPages << 16)":
    "ArrayBuffer(newPages > 32767 ? -1 : Math.max(newPages, Math.min(2 * oldPages, 32767)) << 16)",
};

function patched(generated: string, replacements: Record<string, string>): string {
  return Object.entries(replacements).reduce((code, [from, to]) => {
    if (!code.includes(from)) throw new TaskFailed(`The generated code no longer has ${from}`);
    return code.replaceAll(from, to);
  }, generated);
}

function writeJavaScript(name: string, { wasm, glue }: Packed): void {
  const [lowered, translated] = ["lowered.wasm", "core.js"].map((name) => join(STAGE, name));
  // The standard library comes compiled with these, whatever the flags.
  const features = ["--enable-bulk-memory", "--enable-sign-ext"];
  const lowering = ["--enable-nontrapping-float-to-int", "--llvm-nontrapping-fptoint-lowering"];
  runBin("binaryen", "wasm-opt", [wasm, ...features, ...lowering, "-o", lowered]);
  runBin("binaryen", "wasm2js", [lowered, ...features, "-O1", "--emscripten", "-o", translated]);

  const code = patched(readFileSync(translated, "utf8"), DOUBLING_MEMORY);
  const source = `export ${code}\n${glueFactory(patched(glue, NEW_BUFFERS))}`;
  writeModule(`${name}-js.js`, source);
}

/** The first version of WebAssembly, which is all that can be translated to JavaScript. */
const SCALAR = "-Ctarget-cpu=mvp";

export function buildWasm(): void {
  writeWasm("core", wasmPack("wasm", "simd", "--profile=web", "-Ctarget-feature=+simd128"));
}

export function buildJavaScript(): void {
  writeJavaScript("core", wasmPack("wasm", "scalar", "--profile=web", SCALAR));
}

export function buildDecoders(): void {
  const packed = wasmPack("decoders", "decoders", "--profile=decoders", SCALAR);
  writeWasm("decoders", packed);
  writeJavaScript("decoders", packed);
}
