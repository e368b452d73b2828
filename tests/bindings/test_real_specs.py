"""Each declaration of the real specs that DPC++ has and host code can call, on dpctl objects."""

from collections import Counter

from benchmarks.python_coverage import coverage


def test_nine_in_ten_host_declarations_are_called(shared, tmp_path):
    found = coverage(shared / "corpus/specs", tmp_path)
    reasons = Counter(filter(None, found.values()))
    assert len(found) > 300
    assert reasons.total() <= len(found) / 10, reasons
