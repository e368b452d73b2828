"""Known failures: one file and one mechanism for `lint`, `validate` and `conform`."""

from syclspec.baseline.file import Baseline, Entry, open_baseline, read_baseline, update_baseline
from syclspec.baseline.findings import lost_api, mark_findings, record_findings
from syclspec.baseline.results import mark_results, record_results

__all__ = [
    "Baseline",
    "Entry",
    "lost_api",
    "mark_findings",
    "mark_results",
    "open_baseline",
    "read_baseline",
    "record_findings",
    "record_results",
    "update_baseline",
]
