import subprocess
import sys

from helpers import ROOT


def test_the_bench_prints_its_table():
    options = [
        "particles",
        "python",
        "--no-gl",
        "--rounds",
        "1",
        "--seconds",
        "0.01",
        "--scale",
        "0.01",
        "--size",
        "16",
        "8",
    ]
    done = subprocess.run([sys.executable, "-m", "tools.bench", *options], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in done.stdout.splitlines() if line[:2] == "| "]
    assert (rows[1][0], rows[1][2]) == ("particles of 1,000", "NumPy, in place")
    assert len(rows) == 5
    assert all(float(row[1].split()[0]) > 0 for row in rows[1:])
