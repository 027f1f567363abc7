function cosine(a: number[], b: number[]): number {
  const dot = (x: number[], y: number[]): number =>
    x.reduce((sum, value, i) => sum + value * y[i], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/**
 * The cosines of the one-to-one pairing of two sets of topics with the highest total. It shares
 * nothing with the core, and tries every subset, so it suits 20 topics at most.
 */
export function matchedCosines(ours: number[][], theirs: number[][]): number[] {
  const cosines = ours.map((a) => theirs.map((b) => cosine(a, b)));
  // For each subset of theirs: the best total for as many of ours, and the partner of the last.
  const [totals, partners, sizes] = [
    new Float64Array(2 ** ours.length),
    new Uint8Array(2 ** ours.length),
    new Uint8Array(2 ** ours.length),
  ];
  for (let taken = 1; taken < totals.length; taken++) {
    sizes[taken] = sizes[taken >> 1] + (taken & 1);
    for (let partner = 0; partner < ours.length; partner++) {
      const total =
        taken & (1 << partner)
          ? totals[taken ^ (1 << partner)] + cosines[sizes[taken] - 1][partner]
          : -1;
      if (total >= totals[taken]) [totals[taken], partners[taken]] = [total, partner];
    }
  }
  const matched: number[] = [];
  for (let taken = totals.length - 1; taken > 0; taken ^= 1 << partners[taken])
    matched.unshift(cosines[sizes[taken] - 1][partners[taken]]);
  return matched;
}
