//! Fisher's exact test, two-sided as in R: the total probability of the tables with the same
//! margins that are no more likely than the one observed.

use super::Table2x2;

/// R's allowance for rounding, when it compares two probabilities.
const TIE: f64 = 1e-7;

/// `ln n! − n ln n + n`. The large parts of the factorials add up to G², and would swamp the rest.
fn factorial_remainder(n: f64) -> f64 {
    match n {
        0.0 => 0.0,
        _ if n < 100.0 => libm::lgamma(n + 1.0) - n * libm::log(n) + n,
        _ => 0.5 * libm::log(std::f64::consts::TAU * n) + (1.0 - 1.0 / (30.0 * n * n)) / (12.0 * n),
    }
}

fn log_probability(table: &Table2x2) -> f64 {
    let sum = |counts: [f64; 4]| counts.into_iter().map(factorial_remainder).sum::<f64>();
    sum(table.margins())
        - sum(table.observed())
        - factorial_remainder(table.total())
        - table.log_likelihood() / 2.0
}

/// The table with the same margins and this many more joint occurrences.
fn shifted(&Table2x2 { o11, o10, o01, o00 }: &Table2x2, by: f64) -> Table2x2 {
    Table2x2 { o11: o11 + by, o10: o10 - by, o01: o01 - by, o00: o00 + by }
}

fn mirrored(&Table2x2 { o11, o10, o01, o00 }: &Table2x2) -> Table2x2 {
    Table2x2 { o11: o10, o10: o11, o01: o00, o00: o01 }
}

/// The probability of as many joint occurrences or more, over that of exactly as many.
fn upper_tail_ratio(mut table: Table2x2) -> f64 {
    let (mut term, mut sum) = (1.0, 0.0);
    while term > 1e-17 * sum {
        sum += term;
        term *= table.o10 * table.o01 / ((table.o11 + 1.0) * (table.o00 + 1.0));
        table = shifted(&table, 1.0);
    }
    sum
}

/// The natural logarithm of the p-value. NaN unless the counts are whole numbers.
pub fn log_p(given: &Table2x2) -> f64 {
    if given.observed().iter().any(|count| count.fract() != 0.0) {
        return f64::NAN;
    }
    let [row, _, column, _] = given.margins();
    let mode = ((row + 1.0) * (column + 1.0) / (given.total() + 2.0)).floor();
    // From here on, the observed table is in the upper tail.
    let (table, to_mode) =
        (if given.o11 < mode { mirrored(given) } else { *given }, (given.o11 - mode).abs());
    let (observed, other_way) = (log_probability(&table), mirrored(&table));
    let is_as_rare = |steps: f64| log_probability(&shifted(&other_way, steps)) <= observed + TIE;
    if is_as_rare(to_mode) {
        return 0.0;
    }
    let mut ratio = upper_tail_ratio(table);
    let (mut likelier, mut rarer) = (to_mode, table.o11.min(table.o00));
    if is_as_rare(rarer) {
        while rarer - likelier > 1.0 {
            let middle = ((likelier + rarer) / 2.0).floor();
            *(if is_as_rare(middle) { &mut rarer } else { &mut likelier }) = middle;
        }
        let start = shifted(&other_way, rarer);
        ratio += libm::exp(log_probability(&start) - observed) * upper_tail_ratio(start);
    }
    (observed + libm::log(ratio)).min(0.0)
}
