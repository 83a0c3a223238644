"""A small external simulator, run as `python programs.py LOG RUN X SEED [BEHAVIOUR]`."""

import os
import random
import subprocess
import sys
import time


def result(x, seed):
    return x + random.Random(seed).gauss(0, 0.1)


def main(log, run, x, seed, behaviour=""):
    """Rows from 4 on misbehave as asked, until a file called `release` appears beside the log."""
    awkward = int(run) >= 4
    pids = [os.getpid()]
    if awkward and behaviour == "hang":
        pids.append(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], start_new_session=True).pid)
    with open(log, "a") as file:
        file.write(" ".join(map(str, [run, *pids])) + "\n")
    deadline = time.monotonic() + 60
    while awkward and behaviour and not os.path.exists(os.path.join(os.path.dirname(log), "release")):
        if behaviour == "fail" or time.monotonic() > deadline:
            sys.exit("the mesh is tangled")
        time.sleep(0.02)
    print("solving...")
    print(f"stress = {result(float(x), int(seed))}")


if __name__ == "__main__":
    main(*sys.argv[1:])
