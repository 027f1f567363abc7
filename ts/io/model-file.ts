// What all saved models share. docs/results.md describes the format.
import * as z from "zod/mini";
import type { Engine } from "../engine/engine.js";
import { FileError } from "../engine/errors.js";
import type { Tensor } from "../engine/generated/protocol.js";

const FORMAT_VERSION = 1;

export interface SavedModel {
  description: { model?: unknown };
  /** Throws unless the file has this tensor with this many values. */
  tensor(name: string, length: number): Float64Array;
}

export const strings: z.ZodMiniArray<z.ZodMiniString<string>> = z.array(z.string());
export const names: typeof strings = strings.check(z.minLength(1));

export function damaged(): FileError {
  return new FileError({
    message: "The model is damaged. Fit it again, or restore it from a copy.",
  });
}

export function writeModelFile(
  engine: Engine,
  description: object,
  tensors: Tensor[],
): Promise<Uint8Array> {
  return engine.call("model.write", {
    description: JSON.stringify({ formatVersion: FORMAT_VERSION, ...description }),
    tensors,
  });
}

function parseJson(text: string): { formatVersion?: unknown; model?: unknown } | null {
  try {
    return JSON.parse(text);
  } catch {
    throw damaged();
  }
}

export async function readModelFile(
  engine: Engine,
  content: Uint8Array | ArrayBuffer,
): Promise<SavedModel> {
  const file = await engine.call("model.read", new Uint8Array(content));
  const description = parseJson(file.description);
  if (Number(description?.formatVersion) > FORMAT_VERSION) {
    throw new FileError({
      message: `The model has format version ${description?.formatVersion}, from a newer latentkit. Upgrade latentkit to open it.`,
    });
  }
  if (description?.formatVersion !== FORMAT_VERSION) throw damaged();
  return {
    description,
    tensor(name, length) {
      const values = file.tensors.find((tensor) => tensor.name === name)?.values;
      if (values?.length !== length) throw damaged();
      return values;
    },
  };
}
