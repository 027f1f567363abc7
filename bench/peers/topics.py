"""Perplexity against time for one topic model peer, or the score of one of our matrices.

    topics.py TOOLS CORPUS_FOLDER PEER K     prints a JSON list of {seconds, perplexity, npmi}
    topics.py TOOLS CORPUS_FOLDER score CSV  prints one {perplexity, npmi}

TOOLS is the folder of score_topics.py. Neither loading the corpus nor scoring is timed.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, Iterator

import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
import score_topics  # noqa: E402

ALPHA, ETA = 0.1, 0.01
SWEEPS = [25, 50, 100, 200, 400, 1000]
PASSES = [1, 2, 3, 5, 7, 10, 15, 20]

folder = Path(sys.argv[2])
vocabulary = score_topics.read_vocabulary(folder / "vocab.txt.gz")
train, test = (
    score_topics.read_ldac(folder / f"{part}.ldac.gz", len(vocabulary))
    for part in ("train", "test")
)

Checkpoints = Iterator[tuple[float, np.ndarray]]


def documents() -> list[list[str]]:
    return [[str(word) for word in np.repeat(row.indices, row.data)] for row in train]


def in_word_order(weights: np.ndarray, words: list[str]) -> np.ndarray:
    full = np.zeros((len(weights), len(vocabulary)))
    full[:, [int(word) for word in words]] = weights
    return full


def stepping(
    stops: list[int], advance: Callable[[int], object], topics: Callable[[], np.ndarray]
) -> Checkpoints:
    seconds = 0.0
    for done, stop in zip([0, *stops], stops):
        began = time.perf_counter()
        advance(stop - done)
        seconds += time.perf_counter() - began
        yield seconds, topics()


def tomotopy(k: int) -> Checkpoints:
    from tomotopy import LDAModel

    model = LDAModel(k=k, alpha=ALPHA, eta=ETA, seed=1)
    model.optim_interval = 0
    for document in documents():
        model.add_doc(document)
    return stepping(
        SWEEPS,
        lambda sweeps: model.train(sweeps, workers=1),
        lambda: in_word_order(
            np.array([model.get_topic_word_dist(topic) for topic in range(k)]),
            list(model.used_vocabs),
        ),
    )


def topica_with(sampler: str, stops: list[int]) -> Callable[[int], Checkpoints]:
    def run(k: int) -> Checkpoints:
        from topica import LDA

        texts = documents()
        for sweeps in stops:
            model = LDA(k, alpha_sum=ALPHA * k, beta=ETA, optimize_interval=0, sampler=sampler)
            began = time.perf_counter()
            model.fit(texts, iters=sweeps, num_samples=1, keep_theta_draws=False, progress=False)
            yield time.perf_counter() - began, in_word_order(model.topic_word, model.vocabulary)

    return run


def mallet(k: int) -> Checkpoints:
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "corpus.txt")
        corpus.write_text("\n".join(" ".join(document) for document in documents()))
        source = Path(__file__).with_name("Mallet.java")
        arguments = [corpus, k, len(vocabulary), ALPHA, ETA, *SWEEPS]
        command = ["java", "-cp", os.environ["MALLET_CLASSPATH"], source, *arguments]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
    for line in done.stdout.splitlines():
        seconds, *counts = map(float, line.split())
        yield seconds, np.reshape(counts, (-1, k)).T + ETA


def gensim(k: int) -> Checkpoints:
    from gensim.models import LdaModel
    from gensim.models.callbacks import Metric

    corpus = [list(zip(row.indices.tolist(), row.data.tolist())) for row in train]
    snapshots: list[tuple[float, np.ndarray]] = []

    class Snapshot(Metric):
        logger = None
        title = "snapshot"

        def get_value(self, model: LdaModel, **_: object) -> float:
            snapshots.append((time.perf_counter() - began, model.state.get_lambda()))
            return 0.0

    began = time.perf_counter()
    LdaModel(
        corpus, k, dict(enumerate(vocabulary)), passes=PASSES[-1], alpha=ALPHA, eta=ETA,
        eval_every=None, random_state=1, callbacks=[Snapshot()],
    )
    return (snapshots[passes - 1] for passes in PASSES)


def scikit_learn(k: int) -> Checkpoints:
    from sklearn.decomposition import LatentDirichletAllocation

    model = LatentDirichletAllocation(
        k, doc_topic_prior=ALPHA, topic_word_prior=ETA, total_samples=train.shape[0], random_state=1
    )
    return stepping(
        PASSES,
        lambda passes: [model.partial_fit(train) for _ in range(passes)],
        lambda: model.components_,
    )


PEERS: dict[str, Callable[[int], Checkpoints]] = {
    "tomotopy": tomotopy,
    "topica": topica_with("sparse", [50, 200, 1000]),
    "topica-cvb0": topica_with("cvb0", [25, 75, 200]),
    "MALLET": mallet,
    "gensim": gensim,
    "scikit-learn": scikit_learn,
}


def score(weights: np.ndarray) -> dict[str, float]:
    scores = score_topics.score(np.asarray(weights, dtype=np.float64), train, test)
    return {name: scores[name] for name in ("perplexity", "npmi")}


if sys.argv[3] == "score":
    print(json.dumps(score(score_topics.read_topics(Path(sys.argv[4]), vocabulary))))
else:
    checkpoints = PEERS[sys.argv[3]](int(sys.argv[4]))
    print(json.dumps([{"seconds": seconds, **score(topics)} for seconds, topics in checkpoints]))
