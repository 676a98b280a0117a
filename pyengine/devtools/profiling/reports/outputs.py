"""The files that `pyengine profile` writes. Those of pyengine 0.1 have no stamp, and are known by their exact form."""

import json

from pyengine.base.stamps import Output, json_output

_FIELDS_OF_FORMAT_1 = {
    "format", "platform", "renderer", "size", "frames", "fits", "host", "estimate", "counts", "worst_frame", "memory",
    "objects", "callbacks", "zones", "advice", "saturated", "notes",
}  # fmt: skip


def _is_plain_report(data: bytes) -> bool:
    try:
        report = json.loads(data)
    except (ValueError, RecursionError):
        return False
    return report.keys() - {"baseline"} == _FIELDS_OF_FORMAT_1 and data == report_bytes(report)


def _is_plain_trace(data: bytes) -> bool:
    start = b'{"traceEvents": [{"name": "process_name", "ph": "M", "pid": 1, "tid": 1000, "args": {"name": "This host'
    return data.startswith(start) and data.endswith(b'}], "displayTimeUnit": "ms"}\n') and data.count(b"\n") == 1


def _is_plain_page(data: bytes) -> bool:
    basis = b"Figures are counted, measured on this host, or estimated by a model"
    return basis in data and data.endswith(b"</section>\n</main></html>\n") and b"<!--" not in data


def report_bytes(report: object) -> bytes:
    return json.dumps(report, indent=2).encode() + b"\n"


REPORT = json_output("a profile report", _is_plain_report)
TRACE = json_output("a trace", _is_plain_trace)
PAGE = Output("a profile page", b"<!doctype html>", lambda stamp: b"<!-- %s -->\n" % stamp, len, _is_plain_page)
