import { fault, type Reading } from "./cells.js";
import { type NumberRole, readNumbers } from "./numbers.js";
import type { Column } from "./table.js";

export type WeightKind = "frequency" | "sampling";

const ROLES: Record<WeightKind, NumberRole> = {
  frequency: {
    accepts: (value) => Number.isInteger(value) && value >= 0 && value <= 1e12,
    complaint: "is not a whole number from 0 up",
    remedy: "--weights takes frequencies; for survey weights use --sampling-weights.",
  },
  sampling: {
    accepts: (value) => value >= 0 && value <= 1e12,
    complaint: "is not a weight from 0 up",
    remedy: "Correct the cell.",
  },
};

/** A missing weight comes back as NaN, which leaves its row out. */
export async function readWeights(
  reading: Reading,
  column: Column,
  kind: WeightKind,
): Promise<Float64Array> {
  const weights = await readNumbers(reading, column, ROLES[kind]);
  for (const row of reading.excluded.keys()) weights[row] = 0;
  if (!weights.some((weight) => weight > 0)) {
    throw fault(
      reading,
      column,
      undefined,
      "No row has a weight above zero. Check that this is the right column.",
    );
  }
  return weights;
}
