"""How many of 40 ordinary slips, each planted alone in a clean spec, `lint --compile` reports."""

import json
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Figure, main, syclspec

CLEAN = Path(__file__).with_suffix(".asciidoc").read_text()
FILE = "experimental/sycl_ext_acme_stream_buffer.asciidoc"


class Slip(NamedTuple):
    name: str
    old: str  # the last place where this stands is changed
    new: str
    evidence: str  # a finding counts only if its message or remedy has this


SLIPS = [
    Slip("label misspelt", "_Postconditions:_", "_Postcondtions:_", "Postcondtions"),
    Slip("label with two letters swapped", "_Mandates:_", "_Mandaets:_", "Mandaets"),
    Slip("label without its colon", "_Effects:_ Frees", "_Effects_ Frees", "Effects"),
    Slip("label of an overload that does not exist", "_Effects (2):_", "_Effects (3):_", "(3)"),
    Slip(
        "Throws on noexcept",
        "the first slot.\n",
        "the first slot.\n\n_Throws:_ An `exception` with `errc::invalid` if there is none.\n",
        "noexcept",
    ),
    Slip(
        "Returns on void",
        "Frees every slot.\n",
        "Frees every slot.\n\n_Returns:_ The number of slots that were in use.\n",
        "void",
    ),
    Slip(
        "Returns on a constructor",
        "follows `policy`.\n",
        "follows `policy`.\n\n_Returns:_ An event for the allocation.\n",
        "constructor",
    ),
    Slip(
        "Returns a truth value from a pointer function",
        "A pointer to the first slot.",
        "`true` if the ring is allocated, and `false` otherwise.",
        "data",
    ),
    Slip(
        "Returns an event from a function that counts",
        "The number of values that were moved.",
        "An event that completes when the values have been moved.",
        "event",
    ),
    Slip(
        "Returns a count from a predicate",
        "`true` if no value was dropped.",
        "The number of values that were dropped.",
        "bool",
    ),
    Slip("parameter renamed in the synopsis", "std::size_t offset", "std::size_t start", "offset"),
    Slip("parameter misspelt in a clause", "Waits for `deps`", "Waits for `dep`", "dep"),
    Slip("parameter of another function", "if `slots` is zero", "if `count` is zero", "count"),
    Slip("template parameter renamed", "is_group_v<Group>", "is_group_v<GroupT>", "GroupT"),
    Slip("template parameter that is gone", "`Width <= 16`", "`N <= 16`", "`N`"),
    Slip("standard trait misspelt", "trivially_copyable_v", "trivialy_copyable_v", "trivialy"),
    Slip("SYCL trait that does not exist", "sycl::is_group_v", "sycl::is_work_group_v", "is_work"),
    Slip("trait with an argument too few", "is_trivially_copyable_v<T>", "is_same_v<T>", "is_same"),
    Slip("constraint with an open bracket", "`Width <= 16`", "`(Width <= 16`", "("),
    Slip("errc that does not exist", "errc::invalid`", "errc::invalid_value`", "invalid_value"),
    Slip(
        "aspect misspelt",
        "have `aspect::ext_acme_stream_buffer`",
        "have `aspect::ext_acme_stream_buffers`",
        "stream_buffers",
    ),
    Slip("Equivalent to calls a renamed function", "return drain(", "return flush(", "flush"),
    Slip("Equivalent to lacks an argument", "dest, buf.capacity());", "dest);", "drain"),
    Slip("Equivalent to block calls no member", "buf.clear();", "buf.erase();", "erase"),
    Slip("Equivalent to block lacks a semicolon", "buf.clear();", "buf.clear()", ";"),
    Slip(
        "overload repeated",
        "count,   // (2)\n                  const std::vector<event>& deps);",
        "count);  // (2)",
        "twice",
    ),
    Slip("overloads ambiguous by a default", "<event>& deps)", "<event>& deps = {})", "ambiguous"),
    Slip("attribute misspelt", "{max-slots}", "{max-slot}", "max-slot"),
    Slip("row for an enumerator that is gone", "  drop_newest,\n", "", "drop_newest"),
    Slip("default names no enumerator", "overflow_policy::block", "overflow_policy::wait", "wait"),
    Slip("member restated without const", "bool empty() const;", "bool empty();", "empty"),
    Slip("member restated with another result", "event reserve(", "void reserve(", "reserve"),
    Slip("type misspelt in a synopsis", "vector<event>", "vector<evnet>", "evnet"),
    Slip("synopsis lacks a semicolon", "  void clear();", "  void clear()", ";"),
    Slip("core member without the prefix", "ext_acme_stream_count", "stream_count", "stream_count"),
    Slip("macro misspelt", "`SYCL_EXT_ACME_STREAM_BUFFER`", "`SYCL_EXT_ACME_STREAMBUFFER`", "ACME"),
    Slip("anchor renamed", "[[drain]]", "[[draining]]", "drain"),
    Slip("example leaves out a template argument", "peek<4>(buf", "peek(buf", "peek"),
    Slip(
        "example deduces two types for T", "get_group(), buf, 7)", "get_group(), buf, 7.5)", "app"
    ),
    Slip(
        "example names an old enumerator", "policy::drop_oldest}", "policy::overwrite}", "overwrite"
    ),
]


def planted(slip):
    before, old, after = CLEAN.rpartition(slip.old)
    assert old, slip.name
    return before + slip.new + after


def findings(texts):
    """Those of each text. Each has a tree of its own, so that none is another's neighbour."""
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(texts):
            path = Path(folder, str(number), FILE)
            path.parent.mkdir(parents=True)
            path.write_text(text)
        run = syclspec("lint", ".", "--compile", "--format", "json", cwd=folder)
    found = json.loads(run.stdout)["findings"]
    return [[f for f in found if f["file"] == f"{number}/{FILE}"] for number in range(len(texts))]


def is_reported(slip, found):
    return any(slip.evidence in f"{each['message']} {each['remedy']}" for each in found)


def figures():
    clean, *found = findings([CLEAN, *map(planted, SLIPS)])
    yield Figure("findings in the clean spec", len(clean), at_most=0)
    missed = [
        slip.name for slip, own in zip(SLIPS, found, strict=True) if not is_reported(slip, own)
    ]
    yield Figure(
        f"of {len(SLIPS)} slips, those reported, per cent",
        100 - 100 * len(missed) / len(SLIPS),
        at_least=85,
        detail=f"missed: {'; '.join(missed)}" if missed else "",
    )


if __name__ == "__main__":
    main(figures)
