"""The short form of tools/soak.py."""

import subprocess
import sys

import pytest
from helpers import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
SOAK = ROOT / "tools/soak.py"


@pytest.mark.parametrize("scenario", ["churn", "games-software"])
def test_memory_stays_flat(scenario):
    done = subprocess.run([sys.executable, SOAK, scenario, "--minutes=2", "--games=20"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_leak_would_be_seen():
    script = (
        f"import runpy; soak = runpy.run_path({str(SOAK)!r}); kept = []\n"
        "soak['SCENARIOS']['leak'] = lambda *_: (kept.append(b'x' * 500_000) or 0 for _ in range(20))\n"
        "soak['soak']('leak', 0, 0)"
    )
    assert "leak: GROWS" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
