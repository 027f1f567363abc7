// Arrays that wait on disk until they are needed.
import { disk } from "#platform";
import { CacheFault, type Disk } from "../engine/disk.js";
import { InputError } from "../engine/errors.js";

type Numbers = Uint8Array | Uint32Array | Float32Array | Float64Array;

/** An array, in memory or on a shelf. */
export interface Stored<T extends Numbers> {
  readonly length: number;
  subarray(first?: number, end?: number): T;
}

export type AllStored<T> = { [Key in keyof T]: T[Key] extends Numbers ? Stored<T[Key]> : never };

/** Files close only when they are collected, so small shelves share one and cannot use them all up. */
const SHARED_BYTES = { ofShelf: 32e6, ofFile: 256e6 };
const closer = new FinalizationRegistry((file: number) => disk?.close(file));

export const HAS_DISK: boolean = disk !== undefined;

export function neededDisk(): Disk {
  if (!disk) throw new InputError("--stream works only in Node. Leave it out in a browser.");
  return disk;
}

/** It is closed when nothing in it is in use any more. */
class CacheFile {
  bytes = 0;
  readonly #number: number;

  constructor(private readonly disk: Disk) {
    this.#number = disk.open();
    closer.register(this, this.#number);
  }

  append<T extends Numbers>(array: T): Stored<T> {
    const [at, { buffer, byteOffset, byteLength }] = [this.bytes, array];
    this.disk.write(this.#number, at, new Uint8Array(buffer, byteOffset, byteLength));
    this.bytes += byteLength;
    return this.#stored(array.constructor as new (length: number) => T, at, array.length);
  }

  /** Apart from `append`, so that the closure cannot keep the array alive. */
  #stored<T extends Numbers>(
    Typed: new (length: number) => T,
    at: number,
    length: number,
  ): Stored<T> {
    const subarray = (first = 0, end = length): T => {
      const part = new Typed(end - first);
      this.disk.read(
        this.#number,
        at + first * part.BYTES_PER_ELEMENT,
        new Uint8Array(part.buffer),
      );
      return part;
    };
    return { length, subarray };
  }
}

let shared: WeakRef<CacheFile> | undefined;

function sharedFile(disk: Disk): CacheFile {
  const current = shared?.deref();
  if (current && current.bytes < SHARED_BYTES.ofFile) return current;
  const file = new CacheFile(disk);
  shared = new WeakRef(file);
  return file;
}

export class Shelf {
  readonly #disk = neededDisk();
  #own: CacheFile | undefined;
  #bytes = 0;

  put<T extends Numbers>(array: T): Stored<T> {
    this.#bytes += array.byteLength;
    try {
      if (this.#bytes > SHARED_BYTES.ofShelf) this.#own ??= new CacheFile(this.#disk);
      return (this.#own ?? sharedFile(this.#disk)).append(array);
    } catch (error) {
      throw new CacheFault(this.#disk, (error as Error).message);
    }
  }

  putAll<T extends Record<keyof T, Numbers>>(arrays: T): AllStored<T> {
    const entries = Object.entries<Numbers>(arrays).map(([key, array]) => [key, this.put(array)]);
    return Object.fromEntries(entries);
  }
}

export function loadAll<T extends Record<keyof T, Numbers>>(stored: AllStored<T>): T {
  const entries = Object.entries<Stored<Numbers>>(stored as Record<string, Stored<Numbers>>);
  return Object.fromEntries(entries.map(([key, array]) => [key, array.subarray()])) as T;
}

/**
 * Something that is on a shelf in `parts`. Code that knows this takes one part at a time. For all
 * other code, the fields that `keys` name are loaded whole when one is first read.
 */
export function inParts<Whole extends { parts?: unknown }, Key extends keyof Whole>(
  known: Omit<Whole, Key>,
  parts: Whole["parts"],
  keys: readonly Key[],
  load: () => Pick<Whole, Key>,
): Whole {
  let loaded: Pick<Whole, Key> | undefined;
  const getters = keys.map((key) => {
    const get = (): unknown => {
      loaded ??= load();
      return loaded[key];
    };
    function set(this: object, value: unknown): void {
      Object.defineProperty(this, key, { value, writable: true });
    }
    return [key, { get, set, enumerable: true, configurable: true }];
  });
  // A copy may be changed, so it has no parts.
  const hidden = { parts: { value: parts } };
  return Object.defineProperties(known, { ...Object.fromEntries(getters), ...hidden }) as Whole;
}

/** A copy with some fields changed, which loads nothing. */
export function withFields<T extends object>(original: T, fields: Partial<T>): T {
  const described = [original, fields].map(Object.getOwnPropertyDescriptors);
  return Object.defineProperties({}, { ...described[0], ...described[1] }) as T;
}
