"""Times one Python peer: classes.py PEER JOB_JSON. Prints JSON. Reading the file is not timed."""

import json
import sys
import time
from importlib.metadata import version
from typing import Callable, TypedDict


class Job(TypedDict):
    file: str
    items: list[str]
    k: int
    starts: int
    passes: int | None


def polca(job: Job) -> Callable[[], float]:
    import polars
    import pypolca

    data = polars.read_csv(job["file"]).select(job["items"]).fill_null(0)
    formula = f"cbind({', '.join(job['items'])}) ~ 1"
    effort = {"maxiter": job["passes"], "tol": 0.0} if job["passes"] else {}
    return lambda: pypolca.fit(
        formula, data, job["k"], nrep=job["starts"], na_rm=False, calc_se=False, seed=1, **effort
    ).loglik


def stepmix(job: Job) -> Callable[[], float]:
    import pandas
    from stepmix.stepmix import StepMix

    data = pandas.read_csv(job["file"])[job["items"]] - 1
    family = "categorical_nan" if data.isna().any(axis=None) else "categorical"
    effort = {"max_iter": job["passes"], "abs_tol": 0.0} if job["passes"] else {}
    model = StepMix(
        job["k"], measurement=family, n_init=job["starts"], random_state=1, progress_bar=0, **effort
    )
    return lambda: float(model.fit(data).lower_bound_) * len(data)


if __name__ == "__main__":
    peer = sys.argv[1]
    fit = {"polca": polca, "stepmix": stepmix}[peer](json.loads(sys.argv[2]))
    began = time.perf_counter()
    log_lik = fit()
    seconds = time.perf_counter() - began
    print(json.dumps({"seconds": seconds, "logLik": log_lik, "version": version(peer)}))
