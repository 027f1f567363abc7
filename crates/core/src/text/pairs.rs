//! Finds the pairs of words that go together most strongly.
//!
//! Each word in turn tallies its neighbours in one array. So no table of all pairs is ever held,
//! and memory does not depend on how many there are.

use super::lexicon::{GAP, STOP};
use super::{Corpus, Measure, Table2x2};
use crate::parallel;
use std::ops::Range;

const NO_WORD: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Nearness {
    /// The second word directly follows the first.
    Adjacent,
    /// In either order, at most this many places apart in one sentence.
    Window(usize),
    Sentence,
    Document,
}

pub struct PairQuery {
    pub nearness: Nearness,
    /// By document.
    pub weights: Vec<f64>,
    /// By term: whether it may be in a pair. The others still count in the margins.
    pub is_eligible: Vec<bool>,
    /// Only pairs with this term.
    pub partners_of: Option<u32>,
    pub min_count: f64,
    pub ranking: Measure,
    pub smoothing: f64,
    /// Pairs that occur less than chance would have it, instead of more.
    pub avoiding: bool,
    pub most: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub terms: [u32; 2],
    pub table: Table2x2,
    strength: f64,
    /// For ties.
    alphabetical: [u32; 2],
}

/// A place where a pair occurs, with its words as they are written there.
pub struct Hit<'a> {
    pub document: usize,
    pub words: [&'a str; 2],
}

/// A sentence or a document.
struct Unit {
    /// In `terms`.
    span: Range<u32>,
    document: u32,
}

pub struct PairSearch {
    query: PairQuery,
    /// Where order matters, as in the corpus. Otherwise each unit's different terms.
    terms: Vec<u32>,
    units: Vec<Unit>,
    /// The place and the unit of every mention, grouped by term. For adjacent words it is the next
    /// term and the document instead, which spares two visits to memory.
    mentions: Vec<(u32, u32)>,
    mention_starts: Vec<u32>,
    /// By term, as the first word and as the second.
    margins: [Vec<f64>; 2],
    total: f64,
    /// Each term's place in the alphabet, which unlike its number does not depend on the order of the text.
    alphabetical: Vec<u32>,
    next_term: usize,
    best: Vec<Pair>,
    /// The strength that a pair needs to join the best.
    bar: f64,
    /// How many pairs qualified.
    pub found: usize,
}

fn keep_best(pairs: &mut Vec<Pair>, most: usize) {
    if pairs.len() > most {
        pairs.select_nth_unstable_by(most, stronger_first);
        pairs.truncate(most);
    }
}

fn stronger_first(a: &Pair, b: &Pair) -> std::cmp::Ordering {
    b.strength
        .total_cmp(&a.strength)
        .then(b.table.o11.total_cmp(&a.table.o11))
        .then(a.alphabetical.cmp(&b.alphabetical))
}

fn divide(corpus: &Corpus, query: &PairQuery) -> (Vec<u32>, Vec<Unit>) {
    let of_word = Vec::from_iter(
        corpus.lexicon.term_of.iter().map(|&term| if term > GAP { term } else { NO_WORD }),
    );
    let (mut terms, mut units) = (Vec::with_capacity(corpus.tokens.len()), Vec::new());
    let mut last_unit = vec![usize::MAX; corpus.lexicon.terms.count()];
    for (tokens, document) in
        corpus.documents().zip(0..).filter(|&(_, document)| query.weights[document as usize] > 0.0)
    {
        for words in tokens.split(|&word| word == STOP && query.nearness != Nearness::Document) {
            let (start, all) = (terms.len(), words.iter().map(|&word| of_word[word as usize]));
            if let Nearness::Adjacent | Nearness::Window(_) = query.nearness {
                terms.extend(all);
            } else {
                let is_new = |&term: &u32| {
                    term != NO_WORD
                        && std::mem::replace(&mut last_unit[term as usize], units.len())
                            != units.len()
                };
                terms.extend(all.filter(is_new));
            }
            if start < terms.len() {
                units.push(Unit { span: start as u32..terms.len() as u32, document });
            }
        }
    }
    (terms, units)
}

impl PairSearch {
    pub fn new(corpus: &Corpus, query: PairQuery) -> Self {
        let ((terms, units), size) = (divide(corpus, &query), corpus.lexicon.terms.count());
        let mut search = Self {
            query,
            terms,
            units,
            mentions: Vec::new(),
            mention_starts: vec![0; size + 2],
            margins: [vec![0.0; size], vec![0.0; size]],
            total: 0.0,
            alphabetical: vec![0; size],
            next_term: 0,
            best: Vec::new(),
            bar: f64::MIN,
            found: 0,
        };
        let is_eligible = |&(_, term): &(_, usize)| search.query.is_eligible[term];
        let mut keys = Vec::from_iter(
            corpus.lexicon.terms.iter().map(|(key, _)| key).zip(0..).filter(is_eligible),
        );
        keys.sort_unstable();
        keys.into_iter().zip(0..).for_each(|((_, term), place)| search.alphabetical[term] = place);
        search.count_margins();
        search.index_mentions();
        search
    }

    fn count_margins(&mut self) {
        let [firsts, seconds] = &mut self.margins;
        for Unit { span, document } in &self.units {
            let weight = self.query.weights[*document as usize];
            let terms = &self.terms[span.start as usize..span.end as usize];
            let reach = match self.query.nearness {
                Nearness::Adjacent => 1,
                Nearness::Window(reach) => reach,
                Nearness::Sentence | Nearness::Document => {
                    terms.iter().for_each(|&term| firsts[term as usize] += weight);
                    self.total += weight;
                    continue;
                }
            };
            for distance in 1..=reach.min(terms.len() - 1) {
                for (&first, &second) in terms.iter().zip(&terms[distance..]) {
                    if first != NO_WORD && second != NO_WORD {
                        firsts[first as usize] += weight;
                        seconds[second as usize] += weight;
                        self.total += weight;
                    }
                }
            }
        }
        if self.query.nearness != Nearness::Adjacent {
            firsts.iter_mut().zip(&*seconds).for_each(|(first, second)| *first += second);
            seconds.clone_from(firsts);
        }
        if let Nearness::Window(_) = self.query.nearness {
            // Every pair counts once from each side.
            self.total *= 2.0;
        }
    }

    fn index_mentions(&mut self) {
        let (is_eligible, starts) = (&self.query.is_eligible, &mut self.mention_starts);
        for term in &mut self.terms {
            match is_eligible.get(*term as usize) {
                Some(true) => starts[*term as usize + 2] += 1,
                _ => *term = NO_WORD,
            }
        }
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        self.mentions = vec![(0, 0); starts[starts.len() - 1] as usize];
        let is_adjacent = self.query.nearness == Nearness::Adjacent;
        for (Unit { span, document }, unit) in self.units.iter().zip(0..) {
            for place in span.clone().filter(|&place| self.terms[place as usize] != NO_WORD) {
                let follower =
                    if place + 1 < span.end { self.terms[place as usize + 1] } else { NO_WORD };
                let next = &mut starts[self.terms[place as usize] as usize + 1];
                self.mentions[*next as usize] =
                    if is_adjacent { (follower, *document) } else { (place, unit) };
                *next += 1;
            }
        }
    }

    /// Each mention's document, and the terms near it.
    fn surroundings(&self, term: usize) -> impl Iterator<Item = (usize, [&[u32]; 2])> {
        let mentions = self.mention_starts[term] as usize..self.mention_starts[term + 1] as usize;
        self.mentions[mentions].iter().map(|mention| {
            let reach = match self.query.nearness {
                Nearness::Adjacent => {
                    return (mention.1 as usize, [&[], std::slice::from_ref(&mention.0)]);
                }
                Nearness::Window(reach) => reach,
                Nearness::Sentence | Nearness::Document => usize::MAX,
            };
            let (place, Unit { span, document }) =
                (mention.0 as usize, &self.units[mention.1 as usize]);
            let (before, after) = (
                &self.terms[span.start as usize..place],
                &self.terms[place + 1..span.end as usize],
            );
            (
                *document as usize,
                [&before[before.len().saturating_sub(reach)..], &after[..after.len().min(reach)]],
            )
        })
    }

    fn wants(&self, first: u32, second: u32) -> bool {
        match (self.query.partners_of, self.query.nearness) {
            (Some(word), Nearness::Adjacent) => first == word || second == word,
            (None, Nearness::Adjacent) => true,
            (Some(word), _) => first == word && second != word,
            // Once, with the more frequent word first.
            (None, _) => {
                let order =
                    |term: u32| (-self.margins[0][term as usize], self.alphabetical[term as usize]);
                order(first) < order(second)
            }
        }
    }

    fn search(&self, firsts: impl Iterator<Item = usize>) -> (Vec<Pair>, usize) {
        let PairQuery { ranking, smoothing, most, .. } = self.query;
        let (mut tallies, mut seconds) = (vec![0.0; self.margins[0].len()], Vec::new());
        let (mut best, mut found) = (Vec::new(), 0);
        for first in firsts {
            for (document, sides) in self.surroundings(first) {
                let weight = self.query.weights[document];
                sides.into_iter().flatten().for_each(|&second| {
                    let Some(tally) = tallies.get_mut(second as usize) else { return };
                    if *tally == 0.0 {
                        seconds.push(second);
                    }
                    *tally += weight;
                });
            }
            for second in seconds.drain(..) {
                let o11 = std::mem::take(&mut tallies[second as usize]);
                if o11 < self.query.min_count || !self.wants(first as u32, second) {
                    continue;
                }
                let (o10, o01) =
                    (self.margins[0][first] - o11, self.margins[1][second as usize] - o11);
                let table = Table2x2 { o11, o10, o01, o00: self.total - o11 - o10 - o01 };
                if (table.excess() < 0.0) == self.query.avoiding {
                    // An undefined value comes last.
                    let strength = table.strength(ranking, smoothing).max(f64::MIN);
                    if strength >= self.bar {
                        let terms = [first as u32, second];
                        let alphabetical = terms.map(|term| self.alphabetical[term as usize]);
                        best.push(Pair { terms, table, strength, alphabetical });
                    }
                    found += 1;
                }
            }
            if best.len() > most.saturating_mul(4) {
                keep_best(&mut best, most);
            }
        }
        (best, found)
    }

    /// Goes on for about this many mentions. Returns the share that is done, and 1 only at the end.
    pub fn advance(&mut self, mentions: usize) -> f64 {
        let (size, starts) = (self.margins[0].len(), &self.mention_starts);
        let enough = (starts[self.next_term] as usize).saturating_add(mentions);
        let end = (self.next_term + 1..size)
            .find(|&term| starts[term] as usize >= enough)
            .unwrap_or(size);
        let is_asked = |&term: &usize| {
            self.query.nearness == Nearness::Adjacent
                || self.query.partners_of.is_none_or(|word| word as usize == term)
        };
        let parts = parallel::thread_count();
        let part = |part| self.search((self.next_term + part..end).step_by(parts).filter(is_asked));
        for (best, found) in parallel::map(parts, part) {
            self.best.extend(best);
            self.found += found;
        }
        keep_best(&mut self.best, self.query.most);
        if self.best.len() == self.query.most {
            self.bar = self.best.iter().fold(f64::MAX, |least, pair| least.min(pair.strength));
        }
        self.next_term = end;
        if end == size { 1.0 } else { f64::from(starts[end]) / (self.mentions.len() + 1) as f64 }
    }

    /// The strongest first.
    pub fn best(&mut self) -> &[Pair] {
        self.best.sort_unstable_by(stronger_first);
        &self.best
    }

    /// The first few documents in which a pair occurs.
    pub fn hits<'a>(&self, corpus: &'a Corpus, terms: [u32; 2], most: usize) -> Vec<Hit<'a>> {
        let mut hits: Vec<Hit> = Vec::new();
        for (document, sides) in self.surroundings(terms[0] as usize) {
            let is_new = hits.last().is_none_or(|hit| hit.document != document);
            if is_new && sides.iter().any(|side| side.contains(&terms[1])) {
                let start = document.checked_sub(1).map_or(0, |before| corpus.ends[before]);
                let written = |term| {
                    let is_it = |&&word: &&u32| corpus.lexicon.term_of[word as usize] == term;
                    corpus.tokens[start..]
                        .iter()
                        .find(is_it)
                        .map_or("", |&word| corpus.lexicon.words.get(word).0)
                };
                hits.push(Hit { document, words: terms.map(written) });
            }
            if hits.len() == most {
                break;
            }
        }
        hits
    }
}
