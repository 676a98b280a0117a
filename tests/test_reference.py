"""docs/reference.md is what tools/reference.py makes of today's source."""

import builtins
import collections.abc
import re
import subprocess
import sys
import typing

from helpers import ROOT

PAGE = (ROOT / "docs/reference.md").read_text(encoding="utf-8")


def test_the_page_is_up_to_date():
    script = "import sys; from tools.reference import page; sys.stdout.buffer.write(page().encode())"
    made = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True)
    assert made.returncode == 0, made.stderr.decode()
    assert made.stdout.decode().splitlines() == PAGE.splitlines(), "run `make reference`"


def test_each_type_in_a_signature_is_explained_or_is_pythons_own():
    signatures = " ".join(re.findall(r"^- `([^`]+)`", PAGE, re.MULTILINE))
    used = set(re.findall(r"(?<![\w.\"-])(_\w+|[A-Z][a-z]\w+)", signatures))
    headed = re.findall(r"^(?:### `[\w.]*?|- `pe\.)(\w+)[`(]", PAGE, re.MULTILINE)
    in_words = re.findall(r"`(\w+)`", PAGE.partition("\n## Types in signatures")[2].partition("\n## ")[0])
    assert {"Game", "Point", "Voice"} <= used
    assert used - {*headed, *in_words, *dir(builtins), *dir(typing), *dir(collections.abc), "Path"} == set()
