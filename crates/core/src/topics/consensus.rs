//! Sorts the topics of many fits into as many groups as one fit has topics.
//!
//! Each topic is a direction, with its size as its length. The best grouping is the one whose groups
//! have the longest sums, as in spherical k-means.

use super::{batch::Suggestion, matching::cosines};
use crate::{parallel, simd::TopicRows};

/// Words are folded onto this many signed coordinates, which keeps cosines to about 0.02.
const COORDINATES: usize = 2048;
const MOST_ROUNDS: usize = 10;
const STARTS_FROM_FITS: usize = 7;

/// Dot products between all the topics.
type Products = Vec<Vec<f32>>;

/// The group of each topic of each fit in turn.
pub fn group_topics(fits: &[Vec<Suggestion>], topics: usize) -> Vec<usize> {
    let products = products(fits, topics);
    let from_start = |start: usize| {
        let groups = match start.checked_sub(1) {
            None => agglomerate(products.clone(), topics),
            Some(fit) => {
                let lengths: Vec<f32> =
                    (fit * topics..).take(topics).map(|at| products[at][at]).collect();
                products
                    .iter()
                    .map(|row| nearest(&row[fit * topics..][..topics], &lengths))
                    .collect()
            }
        };
        refine(&products, groups, topics)
    };
    let tries = parallel::map(1 + fits.len().min(STARTS_FROM_FITS), from_start);
    tries.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a start").0
}

fn products(fits: &[Vec<Suggestion>], topics: usize) -> Products {
    let mut sketch = TopicRows::zeros(COORDINATES + 1, fits.len() * topics);
    // Gives a topic without any word a direction too.
    sketch.row_mut(COORDINATES).fill(1e-3);
    let mut sizes = vec![1e-3; fits.len() * topics];
    for (fit, guesses) in fits.iter().enumerate() {
        for &Suggestion { word, topic, mentions } in guesses {
            let at = fit * topics + topic as usize;
            // The root keeps a topic's first few words from deciding alone.
            let weight = mentions.sqrt();
            let is_negative = (word.wrapping_mul(0x9e37_79b1) ^ (word >> 11)).count_ones() % 2 == 1;
            sketch.row_mut(word as usize % COORDINATES)[at] +=
                if is_negative { -weight } else { weight };
            sizes[at] += mentions;
        }
    }
    let total: f32 = sizes.iter().sum();
    let scaled = |(row, size): (Vec<f64>, &f32)| {
        row.iter()
            .zip(&sizes)
            .map(|(&cosine, other)| cosine as f32 * (size / total) * (other / total))
            .collect()
    };
    cosines(&sketch, &sketch).into_iter().zip(&sizes).map(scaled).collect()
}

/// The group with the highest cosine, from the products with the groups and their squared lengths.
fn nearest(products: &[f32], squared_lengths: &[f32]) -> usize {
    let cosine = |group: usize| products[group] / (squared_lengths[group].abs().sqrt() + 1e-20);
    (0..products.len()).max_by(|&a, &b| cosine(a).total_cmp(&cosine(b))).unwrap_or(0)
}

/// Joins the two groups that lose least length, until few enough are left. It keeps topics that only
/// some fits found, which k-means started from one fit would miss.
fn agglomerate(mut products: Products, wanted: usize) -> Vec<usize> {
    let mut groups: Vec<usize> = (0..products.len()).collect();
    let mut alive = groups.clone();
    let partner = |products: &Products, squares: &[f32], alive: &[usize], a: usize| {
        let loss = |b: usize| {
            squares[a].sqrt() + squares[b].sqrt()
                - (squares[a] + squares[b] + 2.0 * products[a][b]).abs().sqrt()
        };
        alive
            .iter()
            .filter(|&&b| b != a)
            .map(|&b| (loss(b), b))
            .fold((f32::INFINITY, a), |best, next| if next.0 < best.0 { next } else { best })
    };
    let mut squares: Vec<f32> = alive.iter().map(|&a| products[a][a]).collect();
    let mut partners: Vec<_> =
        alive.iter().map(|&a| partner(&products, &squares, &alive, a)).collect();
    while alive.len() > wanted {
        let kept = *alive
            .iter()
            .min_by(|&&a, &&b| partners[a].0.total_cmp(&partners[b].0))
            .expect("groups are left");
        let gone = partners[kept].1;
        alive.retain(|&group| group != gone);
        groups.iter_mut().filter(|group| **group == gone).for_each(|group| *group = kept);
        squares[kept] = (squares[kept] + squares[gone] + 2.0 * products[kept][gone]).abs();
        for &other in &alive {
            products[kept][other] += products[gone][other];
            products[other][kept] = products[kept][other];
        }
        for &other in &alive {
            if other == kept || [kept, gone].contains(&partners[other].1) {
                partners[other] = partner(&products, &squares, &alive, other);
            }
        }
    }
    groups.iter().map(|group| alive.partition_point(|other| other < group)).collect()
}

/// Moves each topic to its nearest group until none moves. Returns the groups' total length too.
fn refine(products: &Products, mut groups: Vec<usize>, count: usize) -> (Vec<usize>, f32) {
    for round in 1.. {
        let with_groups = |row: &Vec<f32>| {
            let mut sums = vec![0.0; count];
            row.iter().zip(&groups).for_each(|(product, &group)| sums[group] += product);
            sums
        };
        let sums: Vec<Vec<f32>> = products.iter().map(with_groups).collect();
        let mut squares = vec![0.0; count];
        sums.iter().zip(&groups).for_each(|(sums, &group)| squares[group] += sums[group]);
        let moved: Vec<usize> = sums.iter().map(|sums| nearest(sums, &squares)).collect();
        if moved == groups || round == MOST_ROUNDS {
            return (groups, squares.iter().map(|square| square.abs().sqrt()).sum());
        }
        groups = moved;
    }
    unreachable!("the rounds are limited")
}
