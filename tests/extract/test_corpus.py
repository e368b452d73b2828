"""Real specs: names against the labels, and the details of some against their text."""

import functools
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from syclspec.extract import read_spec

_read = functools.cache(read_spec)
CLAUSE = re.compile(
    r"\.?[_*]+(Constraints|Mandates|Preconditions|Effects|Returns|Throws|Synchronization|Remarks)"
)


@pytest.fixture(scope="module")
def extensions(shared):
    return [_read(path).extension for path in sorted((shared / "corpus/specs").rglob("sycl_*"))]


def test_names_and_macros_match_the_labels(shared):
    command = [sys.executable, shared / "tools/score_model.py", shared / "corpus", "0.98", "0.98"]
    program = str(Path(sys.executable).with_name("syclspec"))
    run = subprocess.run(
        command, env=os.environ | {"SYCLSPEC": program}, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.search(r"macros (\d+)/\1$", run.stdout)


def test_status_and_versions_match_the_labels(shared, extensions):
    for extension in extensions:
        label = json.loads((shared / f"corpus/labels/{extension.name}.json").read_text())
        macro = extension.feature_macro
        assert extension.status == (label["status"] or "unknown"), extension.name
        assert list(macro.values if macro else ()) == (label["macro_values"] or []), extension.name


def test_labelled_clauses_become_requirements_at_their_lines(extensions):
    labelled, found = set(), set()
    for extension in extensions:
        lines = Path(extension.file).read_text(encoding="utf-8").split("\n")
        for number, line in enumerate(lines, 1):
            if label := CLAUSE.match(line.strip()):
                labelled.add((extension.name, number, label[1].lower()))
        found |= {(extension.name, each.line, each.kind) for each in extension.requirements}
    assert len(labelled) > 300
    assert len(labelled & found) >= 0.99 * len(labelled), sorted(labelled - found)


def test_findings_are_only_the_specs_real_faults(extensions):
    assert sorted(
        (extension.short_name, finding.line, finding.rule)
        for extension in extensions
        for finding in extension.findings
    ) == [
        ("barrier", 429, "scope-assumed"),
        *(("enqueue_functions", line, "cpp-invalid") for line in (297, 300, 409, 415, 527, 533)),
        ("properties", 166, "block-unclosed"),
        *(("properties", line, "table-unclosed") for line in (272, 324, 420, 435, 478)),
        ("root_group", 420, "scope-assumed"),
        ("sub_group_mask", 89, "scope-assumed"),
        ("sub_group_mask", 128, "cpp-invalid"),
    ]


def test_no_spec_loses_api(extensions):
    assert not [f.id for extension in extensions for f in extension.findings if f.loses_api]


# For a name: each overload's signature, `since` and requirements, in the spec's order.
PINNED = {
    ("ext_oneapi_sub_group_mask", "sub_group_mask::sub_group_mask"): [
        ("sub_group_mask()", 2, "description"),
        ("sub_group_mask(unsigned long long val)", 2, "description"),
        (
            "template <typename T, std::size_t K> sub_group_mask(const sycl::marray<T, K>& val)",
            2,
            "description",
        ),
        ("sub_group_mask(const sub_group_mask& other) = default", 2, "description"),
    ],
    ("ext_oneapi_sub_group_mask", "sub_group_mask::operator[]"): [
        ("bool operator[](id<1> id) const", 1, "description"),
        ("reference operator[](id<1> id)", 1, "description"),
    ],
    ("ext_oneapi_bfloat16_math_functions", "experimental::fmax"): [
        ("bfloat16 fmax(bfloat16 x, bfloat16 y)", 1, "description"),
        (
            "template <typename NonScalar1, typename NonScalar2> "
            "__unspecified fmax(NonScalar1 x, NonScalar2 y)",
            1,
            "constraints returns",
        ),
        (
            "template <typename NonScalar> __unspecified fmax(NonScalar x, bfloat16 y)",
            1,
            "constraints returns",
        ),
    ],
    ("ext_oneapi_bfloat16", "bfloat16::operator++"): [
        ("friend bfloat16& operator++(bfloat16& bf)", 1, "description"),
        ("friend bfloat16 operator++(bfloat16& bf, int)", 1, "description"),
    ],
    ("ext_oneapi_barrier", "barrier::barrier"): [
        (
            "constexpr explicit barrier(std::ptrdiff_t expected, "
            "CompletionFunction f = CompletionFunction())",
            1,
            "preconditions effects",
        ),
        ("barrier(const barrier&) = delete", 1, ""),
    ],
    ("ext_oneapi_enqueue_barrier", "sycl::queue::ext_oneapi_submit_barrier"): [
        ("event ext_oneapi_submit_barrier()", 1, "description"),
        ("event ext_oneapi_submit_barrier(const std::vector<event>& waitList)", 1, "description"),
    ],
    ("ext_oneapi_cache_size", "info::device::cache_size"): [
        ("template <cache_level CacheLevel> struct cache_size", 1, "remarks returns"),
    ],
    ("ext_intel_device_info", "info::device::free_memory"): [
        ("struct free_memory", 4, "description throws")
    ],
    ("ext_intel_device_info", "aspect::ext_intel_fan_speed"): [
        ("ext_intel_fan_speed", 7, "description")
    ],
    ("ext_oneapi_properties", "properties::get_property"): [
        (
            "template <typename PropertyT> constexpr PropertyT get_property() const",
            1,
            "constraints description",
        ),
        (
            "template <typename PropertyKeyT> static constexpr auto get_property()",
            1,
            "constraints description",
        ),
    ],
    ("ext_oneapi_reusable_events", "enable_profiling::enable_profiling"): [
        ("enable_profiling(bool enable)", 1, "effects")
    ],
    ("ext_oneapi_work_group_static", "work_group_static::operator="): [
        ("work_group_static& operator=(const work_group_static&) = delete", 1, ""),
        (
            "const work_group_static& operator=(const T& value) const noexcept",
            1,
            "constraints effects returns",
        ),
    ],
    ("ext_oneapi_weak_object", "weak_object::owner_before"): [
        ("bool owner_before(const weak_object& Other) const noexcept", 1, "description"),
        ("bool owner_before(const SyclObject& Other) const noexcept", 1, "description"),
    ],
    ("ext_oneapi_platform_device_index", "sycl::platform::ext_oneapi_device_at_index"): [
        ("device ext_oneapi_device_at_index(size_t index) const", 1, "returns throws")
    ],
    ("khr_group_interface", "khr::sub_group::max_size"): [
        ("size_type max_size() const noexcept", 1, "returns remarks")
    ],
    ("khr_queue_empty_query", "sycl::queue::khr_empty"): [
        ("bool khr_empty() const", 1, "synchronization returns")
    ],
}


@pytest.mark.parametrize(("spec", "name"), PINNED)
def test_overloads_signatures_versions_and_requirements(corpus_spec, spec, name):
    extension = _read(corpus_spec(f"sycl_{spec}")).extension
    assert [
        (
            each.signature,
            each.since,
            " ".join(r.kind for r in extension.requirements if r.declaration == each.id),
        )
        for each in extension.declarations
        if f"::{each.qualified_name}".endswith(f"::{name}")
    ] == PINNED[spec, name]


@pytest.mark.parametrize(
    ("spec", "name", "count"),
    [
        ("ext_oneapi_prefetch", "prefetch", 10),
        ("ext_oneapi_prefetch", "joint_prefetch", 10),
        ("ext_oneapi_enqueue_functions", "parallel_for", 8),
        ("ext_oneapi_memcpy2d", "ext_oneapi_copy2d", 4),
        ("ext_oneapi_root_group", "get_id", 2),
        ("ext_oneapi_virtual_mem", "unmap", 1),
    ],
)
def test_restatements_add_no_overloads(corpus_spec, spec, name, count):
    declarations = _read(corpus_spec(f"sycl_{spec}")).extension.declarations
    assert sum(each.name == name for each in declarations) == count


def test_numbered_clauses_go_to_their_own_overloads(corpus_spec):
    requirements = _read(corpus_spec("sycl_khr_prefetch_host")).extension.requirements
    assert [
        (each.id.rpartition("khr_prefetch_host")[2], each.line)
        for each in requirements
        if each.subject.startswith("sycl::queue")
    ] == [
        ("(void*,size_t)/effects", 72),
        ("(void*,size_t)/returns", 83),
        ("(void*,size_t,event)/effects", 75),
        ("(void*,size_t,event)/returns", 83),
        ("(void*,size_t,const std::vector<event>&)/effects", 79),
        ("(void*,size_t,const std::vector<event>&)/returns", 83),
    ]
