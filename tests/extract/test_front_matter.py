import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import source_block, spec_text
from syclspec.errors import SyclspecError
from syclspec.extract import read_spec

SUPPORTED = "This extension is implemented and fully supported."


def spec_in(folder, text, name="sycl_ext_acme_lanes.asciidoc"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(text.encode())
    return read_spec(folder / name)


@pytest.mark.parametrize(
    ("wording", "status"),
    [
        (SUPPORTED, "supported"),
        ("This is an experimental extension specification.", "experimental"),
        ("This is a proposed extension. It is not yet fully supported.", "proposed"),
        ("This extension has been deprecated, but it is supported still.", "deprecated"),
        ("This extension is no longer implemented.", "removed"),
        ("Experimental. It may change.", "experimental"),
        ("* Proposed extension", "proposed"),
        ("It is no longer experimental and is supported.", "supported"),
        ("Working Draft", "unknown"),
    ],
)
def test_status_is_the_folders_and_else_the_texts(tmp_path, wording, status):
    text = spec_text("").replace(SUPPORTED, wording)
    assert spec_in(tmp_path, text).extension.status == status
    moved = spec_in(tmp_path / "Removed" / "sycl_ext_group", text)
    assert (moved.extension.status, moved.stated_status) == ("removed", status)


def test_a_title_gives_way_to_a_file_name_and_a_macro_that_agree(tmp_path):
    text = spec_text("").replace("= sycl_ext_acme_lanes", "= sycl_ext_lanes")
    assert spec_in(tmp_path, text).extension.name == "sycl_ext_acme_lanes"
    assert spec_in(tmp_path, text, "sycl_ext_acme_old.adoc").extension.name == "sycl_ext_lanes"


def test_the_macro_is_the_one_that_is_defined_not_the_first_named(tmp_path):
    text = spec_text("").replace("An implementation", "Unlike `SYCL_EXT_ACME_OLD`, a compiler")
    assert "ACME_OLD" in text
    assert spec_in(tmp_path, text).extension.feature_macro.name == "SYCL_EXT_ACME_LANES"


def test_macro_dependencies_and_summary(tmp_path):
    needs = "It needs link:../a/sycl_ext_acme_base.asciidoc[this] and `sycl_khr_wide`."
    text = spec_text("", versions=(1, 2)).replace("revision 9.", f"revision 9.\n{needs}")
    extension = spec_in(tmp_path, text).extension
    macro = extension.feature_macro
    assert (macro.name, macro.values) == ("SYCL_EXT_ACME_LANES", (1, 2))
    assert macro.name in text.split("\n")[macro.line - 1]
    assert [(each.name, each.target) for each in extension.dependencies] == [
        ("sycl_ext_acme_base", "../a/sycl_ext_acme_base.asciidoc"),
        ("sycl_khr_wide", None),
    ]
    assert extension.summary == "A small addition to SYCL."


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("= Lanes\n\n== Use\n\nThis defines the macro `SYCL_EXT_ACME_LANES` to `3`.", (3,)),
        (
            "# Lanes\n\n## Feature Test Macro ##\n\nSYCL\\_EXT\\_ACME\\_LANES is one of:\n\n"
            "| Value | Description |\n| --- | --- |\n| 1 | First |\n| 2 | Second |",
            (1, 2),
        ),
    ],
)
def test_older_specs_are_named_by_their_macro(tmp_path, text, values):
    extension = spec_in(tmp_path, text, "old.adoc").extension
    assert (extension.name, extension.feature_macro.values) == ("sycl_ext_acme_lanes", values)


@pytest.mark.parametrize("text", ["", "int main() {}", "= Shopping\n\nMilk."])
@pytest.mark.parametrize("name", ["notes.adoc", "sycl_ext_acme_lanes.adoc"])
def test_a_file_that_is_no_spec_is_called_so(tmp_path, text, name):
    with pytest.raises(SyclspecError, match=f"{name}: This is not a SYCL extension spec"):
        spec_in(tmp_path, text, name)


def test_deep_nesting_is_refused_at_its_line(tmp_path):
    text = spec_text(source_block("namespace a {\n" * 100_000))
    with pytest.raises(SyclspecError, match="limit of 64") as refusal:
        spec_in(tmp_path, text)
    assert refusal.value.line == text.split("\n").index("namespace a {") + 65


PLAIN = spec_text(
    source_block("namespace sycl::ext::acme {\n  int f(int n);  (1)\n}")
    + "\n_Returns (1):_ Twice `n`.\n\n|===\n|Aspect |Description\n\n|`ext_acme_wide`\n|Wide.\n|==="
)


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.replace("\n", "\r\n"),
        "\ufeff" + PLAIN,
        PLAIN.replace("\n", " \t\n"),
        PLAIN.replace("  ", "\t"),
        PLAIN.replace("= sycl_ext_acme_lanes", "= SYCL_EXT_ACME_LANES"),
    ],
)
def test_the_way_a_file_is_saved_makes_no_difference(tmp_path, saved):
    plain = spec_in(tmp_path, PLAIN).extension
    assert len(plain.requirements) == 2
    assert spec_in(tmp_path, saved).extension == plain


LINES = [
    *PLAIN.split("\n")[-18:],
    *("=== Example", "== The `queue` class", "'''", "a|", ".queue::f", "* `int g()`: Acts.", "```"),
    *(
        "class queue {",
        "enum class e { a };",
        "void f(",
        "_Effects:_",
        "|`e` |`int`",
        "To:",
        "From:",
    ),
]


@given(st.lists(st.sampled_from(LINES), max_size=30).map("\n".join))
def test_any_mixture_of_lines_gives_a_sound_model(tmp_path_factory, interface):
    extension = spec_in(tmp_path_factory.getbasetemp(), spec_text(interface)).extension
    ids = [each.id for each in (*extension.declarations, *extension.requirements)]
    assert len(ids) == len(set(ids))
    assert {each.declaration for each in extension.requirements} <= set(ids)
    assert {each.parent for each in extension.declarations} <= {None, *ids}
