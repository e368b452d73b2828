import os
from pathlib import Path

import pytest

import syclspec
from core_sample import HEADER, write_checkout
from syclspec.core import CORE_DECLARATIONS
from syclspec.extract.core_spec.catalogue import catalogue_text


@pytest.fixture(scope="module")
def core(tmp_path_factory):
    return syclspec.load(write_checkout(tmp_path_factory.mktemp("checkout")))


@pytest.fixture(scope="module")
def real():
    if not (checkout := os.environ.get("SYCLSPEC_SYCL_DOCS")):
        pytest.skip("SYCLSPEC_SYCL_DOCS names no checkout of KhronosGroup/SYCL-Docs")
    return syclspec.load(Path(checkout, "adoc/syclbase.adoc"))


def named(extension, name):
    return [each for each in extension.declarations if each.qualified_name == f"sycl::{name}"]


def said(extension, name):
    found = (each for each in extension.requirements if each.subject == f"sycl::{name}")
    return {each.kind: each.text for each in found}


def test_it_is_named_with_its_revision(core):
    assert (core.name, core.revision, core.findings) == ("sycl_core", "SYCL 2020 revision 7", ())


def test_only_the_interface_and_the_backends_declare(core):
    assert {each.qualified_name.removeprefix("sycl::") for each in core.declarations} == {
        *(f"crate::{name}" for name in ("crate", "weight", "mass", "fill", "lid")),
        *(f"crate::operator{symbol}" for symbol in ("+", "%", "==")),
        *("crate", "shelf", "shelf::operator==", "native::scale", "opencl::is_shared"),
        *("shelf::shelf", "info::device::platform", "info::device::platform::return_type"),
    }


def test_a_description_joins_its_declaration(core):
    (weight,) = named(core, "crate::weight")
    assert (Path(weight.file).name, weight.line) == ("crate.h", 6)
    assert weight.section == "2.2.1. Interface"
    assert said(core, "crate::weight") == {"returns": "What it weighs."}
    assert said(core, "crate::fill") == {"description": "Puts things in."}
    assert said(core, "shelf::operator==") == {"description": "Compares the two."}
    assert said(core, "crate::crate") == {}


def test_each_operator_of_a_family_has_its_own_constraints(core):
    assert said(core, "crate::operator+")["constraints"] == "- The crates are closed."
    assert said(core, "crate::operator%")["constraints"].endswith("- The crates are full.")
    assert said(core, "crate::operator+")["description"].startswith("Constructs a crate")


def test_what_is_not_cpp_is_read_as_it_was_meant(core):
    assert named(core, "info::device::platform")[0].type == "sycl::platform"
    assert said(core, "shelf::shelf") == {"constraints": "Available only when: (N == 1)"}


def test_generic_types_are_expanded(core):
    assert [(each.signature, each.condition) for each in named(core, "native::scale")] == [
        ("float scale(float x, int n)", ""),
        ("float4 scale(float4 x, int4 n)", ""),
        ("half scale(half x, int n)", "fp16"),
    ]


def test_deprecated_and_backend_api_is_marked(core):
    deprecated = [fact.declaration for fact in core.facts if fact.kind == "deprecated"]
    assert set(deprecated) == {named(core, "crate::mass")[0].id}
    (shared,) = named(core, "opencl::is_shared")
    assert (shared.availability, shared.condition) == ("backend", "opencl")


def test_a_checkout_is_a_folder_of_its_extensions(tmp_path):
    write_checkout(tmp_path)
    (lids,) = syclspec.load_specs(tmp_path).extensions
    assert [each.qualified_name for each in lids.declarations] == ["sycl::khr::lid"]


def test_a_missing_header_is_a_loss(tmp_path):
    book = write_checkout(tmp_path)
    (tmp_path / "adoc/headers/crate.h").unlink()
    assert "include-broken" in {f.rule for f in syclspec.load(book).findings if f.loses_api}


def test_two_revisions_can_be_compared(tmp_path):
    old = write_checkout(tmp_path / "old")
    new = write_checkout(tmp_path / "new", 8, HEADER.replace("__unspecified__ lid() const;", ""))
    changes = syclspec.diff_specs(old, new).changes
    assert [(each.subject, each.breaking) for each in changes] == [("sycl::crate::lid", True)]


def test_the_catalogue_has_names_and_no_words(core):
    rows = catalogue_text(core).splitlines()
    assert rows[1:3] == ["sycl::crate\tclass", "sycl::crate::crate\tconstructor"]
    assert rows[-3:-1] == ["sycl::native::scale\tfunction", "sycl::shelf\tclass\ttypename T, int N"]


def test_the_catalogue_has_the_real_ones_names(real):
    names = {row.split("\t")[0] for row in catalogue_text(real).splitlines()[1:]}
    assert names <= {each.qualified_name for each in CORE_DECLARATIONS}


def test_the_real_one_is_read_whole(real):
    assert not [each for each in real.findings if each.loses_api]
    assert len(real.declarations) > 2900
    assert all(each.section for each in real.declarations)


def test_the_real_ones_scopes(real):
    for name in ("sin", "native::sin", "half_precision::sin", "queue::parallel_for", "bit_cast"):
        assert named(real, name), name
    assert not named(real, "parallel_for")
    assert not [each for each in real.declarations if each.scope.startswith("sycl::ext")]
    assert not [each for each in real.declarations if "khr" in each.qualified_name]
    assert not [each for each in real.declarations if "operatorOP" in each.signature]
    assert named(real, "info::device::max_compute_units")[0].queried_class == "sycl::device"
