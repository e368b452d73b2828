"""Which snippets are compiled together, with a stand-in for the compiler."""

import pytest

from syclspec.conformance.building.batches import Batches, batches_of
from syclspec.conformance.building.sources import Opening, Unit, file_of
from syclspec.conformance.verdicts import DoesNotBuild
from syclspec.toolchain.cache import cached, digest


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SYCLSPEC_CACHE_DIR", str(tmp_path))


def unit(name, prelude="", shared=True):
    return Unit(Opening((), prelude, shared), name, f"{name};")


class Compiler:
    def __init__(self, complaint="{}:1:1: error: no"):
        self.builds, self.complaint = [], complaint

    def __call__(self, units):
        names = [each.name for each in units if each.source]
        self.builds.append(names)
        if bad := [name for name in names if "bad" in name]:
            raise DoesNotBuild("\n".join(map(self.complaint.format, bad)))
        if "namespace" in file_of(units) and "global" in file_of(units):
            raise DoesNotBuild("error: not in a namespace")
        return cached("built", digest(names), lambda folder: (folder / "code").write_text("code"))

    def failures(self, units):
        """In a run of its own."""
        batches, failed = Batches(digest("key"), self, ill_formed=False), {}
        for each in units:
            try:
                batches.built(each, lambda: tuple(units))
            except DoesNotBuild as error:
                failed[each.name] = error.log
        return failed


@pytest.mark.parametrize("complaint", ["{}:1:1: error: no", "error: no\n{}:1:1: note", "error: no"])
@pytest.mark.parametrize("preludes", ["aaaaaa", "aabbcc"])
def test_only_the_broken_are_lost_and_only_the_new_are_built_again(complaint, preludes):
    compiler = Compiler(complaint)
    units = [*map(unit, ["u1", "bad1", "u2", "u3", "bad2", "u4"], preludes)]
    expected = {name: complaint.format(name) for name in ("bad1", "bad2")}
    assert compiler.failures(units) == expected
    compiler.builds.clear()
    assert compiler.failures([*units, unit("u5")]) == expected
    assert compiler.builds == [["u5"]]


@pytest.mark.parametrize(
    "complaint",
    [
        "{}:1:1: error: no",
        "a.hpp: In instantiation of 'f':\n{}:1:1:   required from here\na.hpp:2:1: error: no",
        "a.hpp:2:1: error: no\n{}:1:1: note: in instantiation of 'f' requested here",
    ],
)
def test_many_errors_cost_one_more_compile(complaint):
    compiler, names = Compiler(complaint), [f"bad{n}_" for n in range(30)]
    failures = compiler.failures([unit("u"), *map(unit, names)])
    assert failures == {name: complaint.format(name) for name in names}
    assert len([built for built in compiler.builds if built]) == 2


def test_errors_that_were_expected_are_believed_across_preludes():
    compiler, units = Compiler(), (unit("u", "a"), unit("bad1", "b"), unit("bad2", "c"))
    Batches(digest("key"), compiler, ill_formed=False).settle(units, doubtful=True)
    assert compiler.builds[1:] == [["u"]]


def test_a_prelude_that_cannot_share_a_file_gets_its_own():
    assert not Compiler().failures([unit("u1", "a"), unit("u2", "global"), unit("u3", "b")])


def test_a_damaged_build_or_an_edited_header_is_noticed(tmp_path):
    (header := tmp_path / "own.hpp").write_text("")
    compiler, units = Compiler(), [unit("u", f'#include "{header}"')]
    compiler.failures(units)
    for file in (next(tmp_path.glob("built/*/code")), header, *tmp_path.glob("batches/*/*.json")):
        compiler.builds.clear()
        for each in tmp_path.glob("batches/*/*.json") if file.suffix == ".json" else [file]:
            each.write_text("//")
        compiler.failures(units)
        assert compiler.builds == [["u"]]


@pytest.mark.parametrize(
    ("other", "count"),
    [
        (unit("u", "#include <map>\nusing T = int;"), 1),
        (unit("u", "using T = int;", shared=False), 2),
        (unit("u", "#define T int"), 2),
        (unit("u", "namespace sycl::ext { int n; }"), 2),
        (unit("u", "#if 0\n#include <map>\n#endif"), 2),
    ],
)
def test_a_prelude_that_could_change_another_is_kept_apart(other, count):
    assert len(batches_of([unit("first", "using T = float;"), other])) == count
