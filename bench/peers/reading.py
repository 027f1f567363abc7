"""Times pandas on a CSV file, with every column of few values read as categorical."""

import json
import resource
import sys
import time

import pandas

sample = pandas.read_csv(sys.argv[1], nrows=1000)
types = {name: "category" for name in sample if sample[name].nunique() <= 20}
began = time.perf_counter()
pandas.read_csv(sys.argv[1], dtype=types)
seconds = time.perf_counter() - began
megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1.024e-3
print(json.dumps({"seconds": seconds, "megabytes": megabytes}))
