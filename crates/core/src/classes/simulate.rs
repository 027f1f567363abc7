use super::family::{self, Draw};
use super::{Kind, Values};
use crate::random;
use rand::distr::{Distribution, weighted::WeightedIndex};

/// Draws rows from a model. Returns the class of each row, and the values of each set of indicators.
pub fn simulate(
    kinds: &[Kind],
    parameters: &[f64],
    rows: usize,
    seed: u32,
    stream: u32,
) -> (Vec<usize>, Vec<Values>) {
    let classes = parameters.len() / (1 + kinds.iter().map(Kind::parameter_rows).sum::<usize>());
    let (shares, mut rest) = parameters.split_at(classes);
    let random = &mut random::stream(seed, stream);
    let chooser = WeightedIndex::new(shares).expect("shares are positive");
    let members: Vec<usize> = (0..rows).map(|_| chooser.sample(random)).collect();
    let values = kinds.iter().map(|kind| {
        let parameters = rest.split_off(..kind.parameter_rows() * classes).expect("in range");
        family::sample(kind, &Draw { members: &members, classes, parameters }, random)
    });
    let values = values.collect();
    (members, values)
}
