use latentkit_core::text::{Corpus, Splitting, Table2x2, keywords};

fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    text.split_whitespace()
        .for_each(|chunk| Splitting::Words.split(chunk, |word| words.push(word.to_owned())));
    words
}

#[test]
fn words_are_found_as_people_type_them() {
    assert_eq!(
        words("Dry skin.It’s AWFUL,truly (10mg/day) 3.5 x"),
        ["dry", "skin", "it", "awful", "truly", "10mg", "day"]
    );
    assert_eq!(
        words("didn`t doctor's ﬁne well-being"),
        ["didn't", "doctor", "fine", "well", "being"]
    );
    assert_eq!(words("Cafe\u{301} café"), ["café", "café"]);
}

#[test]
fn a_stem_is_one_term_shown_by_its_commonest_form() {
    let mut corpus = Corpus::new(Splitting::Words, true, &["The".to_owned()]);
    ["the aches ached", "aching aches", "the end"].iter().for_each(|text| corpus.add(text));
    let terms = corpus.terms(&[1.0, 2.0, 1.0]);
    let ache = terms.iter().find(|term| term.key == "ach").unwrap();
    assert_eq!((ache.label.as_str(), ache.count, ache.documents), ("aches", 6.0, 3.0));
    assert!(terms.iter().all(|term| term.is_stop_word == (term.key == "the")));

    let counts = corpus.counts(&["end".into(), "ach".into()], [Some(1), None, Some(2)].into_iter());
    assert_eq!((counts.ends, counts.words, counts.counts), (vec![1, 1, 2], vec![1, 0], vec![2, 1]));
}

#[test]
fn g_squared_is_dunnings() {
    // "the swiss", the first row of his table of bigrams.
    let table = Table2x2 { o11: 110.0, o10: 2442.0, o01: 111.0, o00: 29114.0 };
    assert!((table.log_likelihood() - 270.72).abs() < 0.005);
    let scores = keywords(&[vec![110.0, 2442.0], vec![111.0, 29114.0]]);
    assert!((scores[0][0] - 270.72).abs() < 0.005 && (scores[1][0] + 270.72).abs() < 0.005);
}
