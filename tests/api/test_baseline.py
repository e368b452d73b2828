from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from syclspec import SyclspecError
from syclspec.baseline import (
    Baseline,
    Entry,
    mark_findings,
    mark_results,
    read_baseline,
    record_findings,
    record_results,
    update_baseline,
)
from syclspec.model import (
    DeviceInfo,
    Finding,
    ImplementationInfo,
    LintReport,
    Outcome,
    Result,
    Run,
    Severity,
)

CPU = DeviceInfo(name="Acme Quad", filter="opencl:cpu:0")
HEADER = Result(id="x/f(int)", extension="x", subject="f", outcome=Outcome.PASS)
TEST = replace(
    HEADER,
    id="x/f(int)/test_f/4",
    outcome=Outcome.FAIL,
    device=CPU.filter,
    requirements=("x/f(int)/returns",),
    reason="wrong-value",
    faults=("wrong-value",),
    message="Got 3.\nMore.",
)
PASSED = replace(TEST, outcome=Outcome.PASS)
SIBLING = replace(TEST, id="x/f(int)/test_f/8")


def run_of(*results):
    implementation = ImplementationInfo(name="Acme", version="2026.2.1", root="impl")
    devices = (CPU,) if any(result.device for result in results) else ()
    return Run(implementation=implementation, devices=devices, results=results)


def known(id, **conditions):
    return Baseline(results=(Entry(id=id, reason="Reported.", **conditions),))


@pytest.mark.parametrize(
    ("baseline", "is_known"),
    [
        (known(TEST.id), True),
        (known("x/f(int)/returns"), True),
        (known("x/f(int)/test_f"), True),
        (known("x"), True),
        (known("x/f(int)/throws"), False),
        (known(TEST.id, version="2026.2"), True),
        (known(TEST.id, version="2026.2.11"), False),
        (known(TEST.id, version="202"), False),
        (known(TEST.id, version=("2025.3.2", "2026.2.1")), True),
        (known(TEST.id, version=("2025.3.2", "2026.2.0")), False),
        (known(TEST.id, implementation="acme"), True),
        (known(TEST.id, implementation="Other"), False),
        (known(TEST.id, faults=("crash", "wrong-value")), True),
        (known(TEST.id, faults=("crash",)), False),
        (known(TEST.id, backend="OpenCL"), True),
        (known(TEST.id, backend="level_zero"), False),
        (known(TEST.id, device="opencl:cpu"), True),
        (known(TEST.id, device="acme quad"), True),
        (known(TEST.id, device="opencl:cpu:1"), False),
    ],
)
def test_what_an_entry_covers(baseline, is_known):
    marked = mark_results(run_of(HEADER, TEST), baseline)
    assert [result.known for result in marked.results] == [False, is_known]
    assert marked.stale_baseline == ()


@pytest.mark.parametrize(
    ("results", "entry", "stale"),
    [
        ((HEADER, replace(TEST, outcome=Outcome.PASS)), TEST.id, True),
        ((HEADER, replace(TEST, outcome=Outcome.INCONCLUSIVE)), TEST.id, False),
        ((HEADER, replace(TEST, outcome=Outcome.UNSUPPORTED)), TEST.id, False),
        ((HEADER,), TEST.id, False),
        ((HEADER,), "x/gone()", False),
        ((replace(HEADER, outcome=Outcome.NOT_IMPLEMENTED),), HEADER.id, False),
        ((HEADER, PASSED), "x/f(int)/test_f", True),
        ((HEADER, PASSED, replace(SIBLING, outcome=Outcome.UNSUPPORTED)), "x/f(int)/test_f", False),
        # `validate` passing a derived check says nothing of the requirement's tests.
        ((HEADER, replace(PASSED, device=None)), "x/f(int)/returns", False),
        ((HEADER,), "other/f(int)", False),
    ],
)
def test_an_entry_is_stale_only_if_the_run_could_tell(results, entry, stale):
    assert bool(mark_results(run_of(*results), known(entry)).stale_baseline) == stale


def test_a_declarations_entry_does_not_excuse_its_tests():
    marked = mark_results(run_of(replace(HEADER, outcome=Outcome.FAIL), TEST), known(HEADER.id))
    assert [result.known for result in marked.results] == [True, False]


def test_a_further_fault_of_a_known_declaration_is_new():
    wrong = replace(HEADER, outcome=Outcome.FAIL, faults=("return-type",))
    baseline = record_results(run_of(wrong), Baseline())
    later = [
        wrong,
        replace(wrong, faults=("missing",)),
        replace(wrong, faults=("return-type", "x")),
    ]
    marked = [mark_results(run_of(each), baseline).results[0] for each in later]
    assert [each.known for each in marked] == [True, False, False]


def test_an_entry_for_nothing_is_pointed_out_unless_the_run_was_a_selection():
    assert "x/g()" in mark_results(run_of(HEADER), known("x/g()")).notes[0]
    assert not mark_results(run_of(HEADER), known("x/g()"), partial=True).notes


def test_a_selection_cannot_drop_an_entry_for_several_tests():
    baseline = known("x/f(int)/test_f")
    assert record_results(run_of(PASSED), baseline, partial=True) == baseline


def test_updates_at_once_lose_nothing_and_say_what_they_drop(tmp_path):
    path = tmp_path / "known.json"
    path.touch()

    def add(number):
        entry = Entry(id=f"x/f{number}()", reason="")
        return update_baseline(path, lambda old: Baseline(results=(*old.results, entry)))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(16)))
    _, dropped = update_baseline(path, lambda old: Baseline())
    assert sorted(dropped) == sorted(f"x/f{number}()" for number in range(16))
    assert list(tmp_path.iterdir()) == [path]


def test_updating_keeps_reasons_and_other_runs_entries():
    elsewhere = Entry(id=HEADER.id, reason="Old release.", version="2025")
    finding = Entry(id="x/rule/f", reason="Later.")
    gone, mended = Entry(id="x/gone()", reason=""), Entry(id=HEADER.id, reason="")
    before = Baseline(results=(gone, mended, elsewhere), findings=(finding,))
    after = record_results(run_of(HEADER, TEST), before)
    new = Entry(
        id=TEST.id, reason="Got 3.", faults=TEST.faults, implementation="Acme", device=CPU.filter
    )
    assert after.results == (gone, elsewhere, new)
    assert after.findings == (finding,)
    assert record_results(run_of(HEADER, TEST), after, "Another reason.") == after


def test_findings_use_the_same_file(tmp_path):
    finding = Finding(
        id="x/rule/f", rule="rule", severity=Severity.ERROR, file="x.adoc", line=3, message="Bad."
    )
    report = LintReport(findings=(finding,), extensions=("x",), rules=("rule",))
    update_baseline(tmp_path / "known.json", lambda old: record_findings(report, old, "Old spec."))
    baseline = read_baseline(tmp_path / "known.json")
    assert mark_findings(report, baseline).findings[0].known_reason == "Old spec."
    mended = replace(report, findings=())
    assert mark_findings(mended, baseline).stale_baseline == (finding.id,)
    assert mark_findings(replace(mended, rules=()), baseline).stale_baseline == ()
    lost = replace(finding, id="x/include-missing/api.adoc", loses_api=True)
    assert mark_findings(replace(mended, findings=(lost,)), baseline).stale_baseline == ()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ('{\n"results": [\n{"id": "x",}]}', r"known.json:3: This is not a baseline"),
        ('{"results": [{"id": "x"}]}', "missing required field `reason`"),
        ('{"results": [{"id": "x", "reason": "", "vesion": "1"}]}', "unknown field `vesion`"),
        ('{"schema_version": 2}', "Upgrade syclspec"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, content, said):
    (tmp_path / "known.json").write_text(content)
    with pytest.raises(SyclspecError, match=said):
        read_baseline(tmp_path / "known.json")
