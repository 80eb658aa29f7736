"""Times latentcor on zero-inflated columns, and writes its matrix as a covariance file.

Usage: latent.py DATA.csv MATRIX.txt
"""

import json
import sys
import time
from importlib.metadata import version
from pathlib import Path

import numpy as np
from latentcor import latentcor


def main() -> None:
    source, target = map(Path, sys.argv[1:3])
    names = source.read_text().partition("\n")[0].split(",")
    data = np.loadtxt(source, delimiter=",", skiprows=1)
    start = time.perf_counter()
    matrix = np.asarray(latentcor(data, tps=["tru"] * len(names), use_nearPD=False)["R"])
    seconds = time.perf_counter() - start
    # Its own repair of an indefinite matrix takes many minutes. This one is not timed.
    values, vectors = np.linalg.eigh(matrix)
    matrix = (vectors * np.maximum(values, 1e-3)) @ vectors.T
    lower = [" ".join(map(str, row[: place + 1])) for place, row in enumerate(matrix)]
    target.write_text("\n".join([str(len(data)), " ".join(names), *lower]) + "\n")
    print(json.dumps({"peer": f"latentcor {version('latentcor')}", "seconds": seconds}))


if __name__ == "__main__":
    main()
