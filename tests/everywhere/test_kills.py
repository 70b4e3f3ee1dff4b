import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "kills.py"


def test_real_kills_and_eight_teachers_at_once_lose_nothing():
    done = subprocess.run([sys.executable, SCRIPT, "8"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("4 kills") == 2 and "lost 0 sentences" in done.stdout
