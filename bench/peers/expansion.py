"""Times River's infinite-vocabulary LDA and gensim's word2vec, on a file with a tokenised document per line."""

import json
import sys
import time
from collections import Counter

task, file = sys.argv[1:3]


def river_lda():
    from river.preprocessing import LDA

    with open(file, encoding="utf-8") as lines:
        documents = [dict(Counter(line.split())) for line in lines][:600]
    model = LDA(n_components=30, number_of_documents=len(documents), seed=1)
    began = time.perf_counter()
    for document in documents:
        model.learn_one(document)
    return {"perSecond": len(documents) / (time.perf_counter() - began)}


def plurals_found(vectors):
    """Of the words whose form with -s is there too, both with 20 mentions or more, the share that
    have that form among their ten nearest neighbours."""
    with open(file, encoding="utf-8") as text:
        counts = Counter(text.read().split())
    words = [word for word in counts if min(counts[word], counts[word + "s"]) >= 20]
    found = [word + "s" in dict(vectors.most_similar(word, topn=10)) for word in words]
    return sum(found) / len(found)


def word2vec():
    from gensim.models import KeyedVectors, Word2Vec

    settings = {"sg": 1, "vector_size": 160, "window": 5, "negative": 5, "sample": 1e-3, "epochs": 5}
    model = Word2Vec(min_count=1, workers=1, seed=1, **settings)
    model.build_vocab(corpus_file=file)
    began = time.perf_counter()
    model.train(corpus_file=file, total_words=model.corpus_total_words, epochs=5)
    return {
        "perSecond": 5 * model.corpus_total_words / (time.perf_counter() - began),
        "theirs": plurals_found(model.wv),
        "ours": plurals_found(KeyedVectors.load_word2vec_format(sys.argv[3])),
    }


print(json.dumps({"river": river_lda, "word2vec": word2vec}[task]()))
