import { loadAddon, readWasm } from "#platform";
import { InputError } from "./errors.js";

/** Fastest first. */
export const BACKENDS = ["native", "wasm", "js"] as const;
export type BackendName = (typeof BACKENDS)[number];

export type Call = (json: string, buffers: Uint8Array[]) => { json: string; buffers: Uint8Array[] };

export interface Backend {
  name: BackendName;
  call: Call;
}

/** What wasm-bindgen generates for crates/wasm. */
export interface Glue {
  __wbg_set_wasm(exports: object): void;
  give(buffer: Uint8Array): void;
  call(json: string): string;
  take(): Uint8Array | undefined;
}

type Instantiate = (imports: Record<string, Glue>) => Promise<object> | object;

const loaded = new Map<BackendName, Promise<Call>>();

async function connect(name: BackendName, glue: Glue, instantiate: Instantiate): Promise<Call> {
  const exports: { __wbindgen_start?: () => void } = await instantiate({ "./core_bg.js": glue });
  glue.__wbg_set_wasm(exports);
  exports.__wbindgen_start?.();
  let crash: Error | undefined;
  return (request, given) => {
    if (crash) throw crash;
    try {
      for (const buffer of given) glue.give(buffer);
      const json = glue.call(request);
      const buffers: Uint8Array[] = [];
      for (let buffer = glue.take(); buffer; buffer = glue.take()) buffers.push(buffer);
      return { json, buffers };
    } catch (cause) {
      // A trap leaves the instance in an unknown state, so the next analysis gets a new one.
      loaded.delete(name);
      const advice = "It has probably run out of memory: use fewer rows, or the native back end.";
      crash = new Error(`The ${name} back end stopped. ${advice}`, { cause });
      throw crash;
    }
  };
}

const LOADERS: Record<BackendName, () => Promise<Call>> = {
  native: async () => loadAddon(),
  async wasm() {
    const [{ createGlue }, bytes] = await Promise.all([
      import("#built/backend-wasm.js"),
      readWasm(),
    ]);
    return connect("wasm", createGlue(), async (imports) => {
      const { instance } = await WebAssembly.instantiate(
        bytes,
        imports as object as WebAssembly.Imports,
      );
      return instance.exports;
    });
  },
  async js() {
    const { createGlue, instantiate } = await import("#built/backend-js.js");
    return connect("js", createGlue(), instantiate);
  },
};

/** `auto` takes the fastest that loads. One asked for by name never falls back. */
export async function loadBackend(choice: BackendName | "auto"): Promise<Backend> {
  let reason = "";
  for (const name of choice === "auto" ? BACKENDS : [choice]) {
    const call = loaded.get(name) ?? LOADERS[name]();
    loaded.set(name, call);
    try {
      return { name, call: await call };
    } catch (error) {
      loaded.delete(name);
      reason = String(error instanceof Error ? error.message : error).split("\n")[0];
    }
  }
  if (choice === "auto") throw new Error(`No back end could be loaded: ${reason}`);
  throw new InputError(
    `The ${choice} back end cannot be loaded here (${reason}). Use --backend auto.`,
  );
}
