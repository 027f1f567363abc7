use super::Corpus;

/// Documents whose words are held as bits at once.
const CHUNK: usize = 1 << 14;

/// For each list of words, the mean over its pairs of their normalised pointwise mutual information
/// in documents: −1 for a pair never together, and 1 for one never apart. `None` without a pair.
pub fn npmi(lists: &[&[u32]], corpus: &Corpus) -> Vec<Option<f64>> {
    mean_over_pairs(lists, corpus, |both, a, b| match both {
        0.0 => Some(-1.0),
        1.0 => Some(1.0),
        _ => Some(libm::log(both / (a * b)) / -libm::log(both)),
    })
}

/// TC-PMI: the same for `ln((P(a, b) + ε) / (P(a) P(b)))`, where ε is one document's share. A word
/// that is in no document has no pairs.
pub fn pmi(lists: &[&[u32]], corpus: &Corpus) -> Vec<Option<f64>> {
    let epsilon = 1.0 / corpus.documents.len() as f64;
    mean_over_pairs(lists, corpus, |both, a, b| {
        (a * b > 0.0).then(|| libm::log((both + epsilon) / (a * b)))
    })
}

/// `score` takes the shares of the documents with both words, and with each.
fn mean_over_pairs(
    lists: &[&[u32]],
    corpus: &Corpus,
    score: impl Fn(f64, f64, f64) -> Option<f64>,
) -> Vec<Option<f64>> {
    let of_list = |(list, together): (&&[u32], Vec<u32>)| {
        let share = |a: usize, b: usize| {
            f64::from(together[a * list.len() + b]) / corpus.documents.len() as f64
        };
        let pairs = (0..list.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let scores: Vec<f64> =
            pairs.filter_map(|(a, b)| score(share(a, b), share(a, a), share(b, b))).collect();
        (!scores.is_empty()).then(|| scores.iter().sum::<f64>() / scores.len() as f64)
    };
    lists.iter().zip(co_occurrences(lists, corpus)).map(of_list).collect()
}

/// For each list, the lower triangle of how many documents have both of two words.
fn co_occurrences(lists: &[&[u32]], corpus: &Corpus) -> Vec<Vec<u32>> {
    // Row 0 takes the words that are on no list.
    let (mut rows, mut row_count) = (vec![0; corpus.words], 1);
    for &word in lists.iter().copied().flatten() {
        if rows[word as usize] == 0 {
            rows[word as usize] = row_count;
            row_count += 1;
        }
    }
    let mut together: Vec<Vec<u32>> =
        lists.iter().map(|list| vec![0; list.len() * list.len()]).collect();
    for chunk in corpus.documents.chunks(CHUNK) {
        let width = chunk.len().div_ceil(32);
        let mut bits = vec![0u32; row_count * width];
        for (at, &document) in chunk.iter().enumerate() {
            corpus
                .counts
                .row(document as usize)
                .for_each(|(word, _)| bits[rows[word] * width + at / 32] |= 1 << (at % 32));
        }
        for (list, together) in lists.iter().zip(&mut together) {
            let of = |a: usize| &bits[rows[list[a] as usize] * width..][..width];
            for (a, b) in (0..list.len()).flat_map(|a| (0..=a).map(move |b| (a, b))) {
                together[a * list.len() + b] +=
                    of(a).iter().zip(of(b)).map(|(x, y)| (x & y).count_ones()).sum::<u32>();
            }
        }
    }
    together
}
