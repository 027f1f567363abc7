use super::{QUAD, Vector};
use fearless_simd::f64x8;

/// Adds `factor · u·uᵀ`, for each `(u, factor)`, to consecutive rows of a lower triangle.
pub fn add_outer_products(rows: &mut [Vec<f64>], terms: &[(Vec<f64>, f64)]) {
    let Some(first) = rows.first().map(|row| row.len() - 1) else { return };
    // By row and term, what the term's vector is multiplied by. The last quad is padded with zeros.
    let mut factors = vec![[0.0; QUAD]; rows.len().div_ceil(QUAD) * terms.len()];
    for row in 0..rows.len() {
        for (quad, (u, factor)) in factors[row / QUAD * terms.len()..].iter_mut().zip(terms) {
            quad[row % QUAD] = factor * u[first + row];
        }
    }
    // The terms side by side, so that the inner loop reads straight on.
    let octets = (0..(first + rows.len()) / 8)
        .flat_map(|octet| terms.iter().map(move |(u, _)| u.as_chunks::<8>().0[octet]));
    let octets = Vec::from_iter(octets);
    with_simd!(simd => {
        for (quad, factors) in rows.chunks_mut(QUAD).zip(factors.chunks(terms.len())) {
            let whole = quad[0].len() / 8 * 8;
            for (at, octets) in (0..whole).step_by(8).zip(octets.chunks(terms.len())) {
                let mut sums = [f64x8::read(simd, &[0.0; 8], 0); QUAD];
                for (octet, factors) in octets.iter().zip(factors) {
                    let values = f64x8::read(simd, octet, 0);
                    for (sum, &factor) in sums.iter_mut().zip(factors) {
                        *sum += values * factor;
                    }
                }
                for (row, sum) in quad.iter_mut().zip(sums) {
                    (f64x8::read(simd, row, at) + sum).write(row, at);
                }
            }
            for (place, row) in quad.iter_mut().enumerate() {
                for ((u, _), factors) in terms.iter().zip(factors) {
                    row[whole..].iter_mut().zip(&u[whole..]).for_each(|(to, u)| *to += factors[place] * u);
                }
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_stretch_of_rows_gets_the_products() {
        // Whole numbers, so that the order of the sums does not matter.
        let term = |term: usize| {
            (Vec::from_iter((0..30).map(|at| (at * term % 7) as f64)), term as f64 - 2.5)
        };
        let terms = Vec::from_iter((1..6).map(term));
        for stretch in [0..30, 0..1, 7..18, 24..24] {
            let mut rows = Vec::from_iter(stretch.clone().map(|row| vec![1.0; row + 1]));
            add_outer_products(&mut rows, &terms);
            for (a, row) in stretch.zip(rows) {
                let entry = |b: usize| {
                    1.0 + terms.iter().map(|(u, f): &(Vec<f64>, f64)| f * u[a] * u[b]).sum::<f64>()
                };
                assert_eq!(row, Vec::from_iter((0..=a).map(entry)));
            }
        }
    }
}
