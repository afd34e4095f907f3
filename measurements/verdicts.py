"""Time whole round trips to a game: python -m measurements.verdicts GAME SOLVER SOURCE...

Each is one run of the command "verify --engine bmc --certify". A SOLVER of "-" is the default.
"""

import json
import os
import subprocess
import sys

_SECONDS = 600


def measure(game: str, solver: str, source: str) -> bool:
    """Print one row, and tell whether the whole board was decided, and the verdict certified."""
    command = [sys.executable, "-m", "gadgetry", "verify", source, "--to", game, "--json"]
    command += ["--engine", "bmc", "--certify", "--timeout", str(_SECONDS)]
    if solver != "-":
        command += ["--solver", solver]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        result = json.loads(process.stdout.read())
        usage = os.wait4(process.pid, 0)[2]
    seconds = usage.ru_utime + usage.ru_stime
    facts = [result.get(name) for name in ("source", "method", "reason", "error")]
    cost = f"{seconds:.1f} CPU s, {usage.ru_maxrss >> 10:,} MiB"
    print(source, *filter(None, facts), cost, sep="\t", flush=True)
    return bool(result.get("certified") and result["equivalent"] and not result["reason"])


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    outcomes = [measure(sys.argv[1], sys.argv[2], source) for source in sys.argv[3:]]
    sys.exit(not all(outcomes))
