"""Times the peers of text preparation. Reading the file and loading models are not timed."""

import gzip
import json
import re
import sys
import time

task, file = sys.argv[1:3]
with gzip.open(file, "rt", encoding="utf-8") as lines:
    texts = [json.loads(line)["text"] or "" for line in lines]


def timed(work):
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def count_vectorizer():
    from sklearn.feature_extraction.text import CountVectorizer

    def work():
        return CountVectorizer(stop_words="english", min_df=5).fit_transform(texts)

    return {"seconds": min(timed(work)[0] for _ in range(3))}


def nltk_bigrams():
    from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

    def work():
        documents = [re.findall(r"[a-z]{2,}", text.lower()) for text in texts]
        finder = BigramCollocationFinder.from_documents(documents)
        return finder.score_ngrams(BigramAssocMeasures.likelihood_ratio)

    seconds, scored = timed(work)
    return {"seconds": seconds, "pairs": len(scored)}


def compounds(tokens):
    """Kiwi's nouns, with those that touch joined, and with their prefixes and suffixes."""
    runs, end = [], None
    for token in tokens:
        is_suffix = token.tag == "XSN" and token.form not in ("들", "님", "씩", "쯤", "끼리", "째", "여")
        if token.tag in ("NNG", "NNP", "XPN") or is_suffix:
            if token.start != end:
                runs.append([])
            runs[-1].append(token)
            end = token.end
    return ["".join(t.form for t in run) for run in runs if any(t.tag.startswith("NN") for t in run)]


def kiwi_nouns():
    from kiwipiepy import Kiwi

    kiwi = Kiwi(num_workers=1)
    kiwi.tokenize("준비")
    sample = texts[int(sys.argv[3]) :: int(sys.argv[4])]
    seconds, analysed = timed(lambda: [kiwi.tokenize(text) for text in sample])
    return {
        "seconds": seconds,
        "whole": [compounds(tokens) for tokens in analysed],
        "split": [[t.form for t in tokens if t.tag in ("NNG", "NNP")] for tokens in analysed],
    }


print(json.dumps({"dtm": count_vectorizer, "bigrams": nltk_bigrams, "kiwi": kiwi_nouns}[task]()))
