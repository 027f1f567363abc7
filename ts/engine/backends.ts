import { loadAddon } from "#platform";
import { InputError } from "./errors.js";
import { type Call, instantiate } from "./modules.js";

/** Fastest first. */
export const BACKENDS = ["native", "wasm", "js"] as const;
export type BackendName = (typeof BACKENDS)[number];

export interface Backend {
  name: BackendName;
  call: Call;
}

const loaded = new Map<BackendName, Promise<Call>>();

async function connect(name: "wasm" | "js"): Promise<Call> {
  const call = await instantiate("core", name);
  let crash: Error | undefined;
  return (request, given) => {
    if (crash) throw crash;
    try {
      return call(request, given);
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
  wasm: () => connect("wasm"),
  js: () => connect("js"),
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
