"""What `Workspace` tells an editor."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import syclspec
from support import source_block, spec_text, write_spec

BASE = "sycl_ext_acme_base"
BASE_TEXT = (
    source_block("""
namespace sycl { enum class aspect { ext_acme_base }; }
namespace sycl::ext::acme { enum class tier { low, high }; }
""")
    + "\n[[tiers]]\nEach `tier` needs `aspect::ext_acme_base`.\n"
)
TEXT = spec_text(
    source_block("""
namespace sycl::ext::acme {
template <typename T> class meter {
 public:
  int read(std::size_t lane, tier level) const;
};
}
""")
    + "\nA `meter` reads lanes.\n\n[[reading]]\n==== Reading\n\n"
    + source_block("int read(std::size_t lane, tier level) const;")
    + """
_Effects:_ Warms up the lane as the vendor sees fit.

_Throws:_ An `exception` with the `errc::invalid` error code if `lane` is zero.

==== Scaling

"""
    + source_block("namespace sycl::ext::acme {\ntemplate <typename N> N scale(N amount);\n}")
    + f"""
_Constraints:_ `N` is an integral type.

_Returns:_ `amount * 2`.

== More

See <<reading>>, link:{BASE}.asciidoc#tiers[the tiers], {BASE} and `acme::tier::high`.
"""
)


@pytest.fixture
def spec(tmp_path):
    write_spec(tmp_path / "supported", BASE_TEXT, BASE)
    return tmp_path / "supported/sycl_ext_acme_lanes.asciidoc"  # it is never saved


@pytest.fixture
def workspace(spec):
    workspace = syclspec.Workspace()
    workspace.update(spec, TEXT)
    return workspace


def place(text, marked):
    """The line and column of the `|` in a piece of the text."""
    before = text[: text.index(marked.replace("|", "")) + marked.index("|")]
    return before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1


def from_there(text, span):
    return text.split("\n")[span.line - 1][span.column - 1 :]


def rules(workspace, path):
    return [each.rule for each in workspace.findings(path)]


def test_findings_follow_the_buffer(workspace, spec):
    assert workspace.findings(spec) == []
    text = TEXT.replace("if `lane`", "if é😀 `lanes`")
    workspace.update(spec, text)
    [finding] = workspace.findings(spec)
    assert from_there(text, finding)[: finding.end_column - finding.column] == "lanes"
    assert "not have" in workspace.rule_file(finding.rule).read_text()


def test_an_edit_reaches_the_neighbours(workspace, spec):
    base = spec.with_stem(BASE)
    saved = base.read_text()
    workspace.update(
        base, saved.replace("[[tiers]]", "").replace("low, high };", "a }; int meter;")
    )
    assert {"xref-broken", "name-collision"} <= set(rules(workspace, spec))
    workspace.close(base)
    assert rules(workspace, spec) == []
    base.unlink()
    assert "link-broken" in rules(workspace, spec)


def test_an_included_file_has_its_own_findings(workspace, spec):
    part = spec.parent / "parts/more.adoc"
    workspace.update(spec, TEXT + "\ninclude::parts/more.adoc[]\n")
    assert rules(workspace, spec) == ["include-broken"]
    workspace.update(part, "== Part\n\nSee <<nowhere>>.\n")
    assert (rules(workspace, spec), rules(workspace, part)) == ([], ["xref-broken"])
    assert [each.name for each in workspace.outline(part)] == ["Part"]
    assert rules(workspace, spec.with_name("README.adoc")) == []


def test_the_nearest_settings_apply_and_their_faults_are_shown(workspace, spec, tmp_path):
    workspace.update(spec, TEXT + "\nSee <<nowhere>>.\n")
    assert rules(workspace, spec) == ["xref-broken"]
    (tmp_path / "syclspec.toml").write_text('[lint]\nignore = ["xref-broken"]\n')
    assert rules(workspace, spec) == []
    (tmp_path / "syclspec.toml").write_text("[lint]\nignor = []\n")
    [finding] = workspace.findings(spec)
    assert Path(finding.file) == spec and "syclspec.toml:2" in finding.message


def test_what_was_compiled_moves_with_its_line_until_that_changes(workspace, spec):
    text = TEXT.replace("(N amount)", "(N amount, qeue q)").replace(", tier level", "")
    workspace.update(spec, text)
    assert rules(workspace, spec) == []
    workspace.compile(spec)
    text = text.replace("== Notice", "\n\n== Notice")
    workspace.update(spec, text)
    [finding] = workspace.findings(spec)
    assert finding.rule == "synopsis-compile" and from_there(text, finding).startswith("qeue")
    workspace.update(spec, text.replace("qeue", "queue"))
    assert rules(workspace, spec) == []


def test_compiling_without_headers_says_so(spec, tmp_path):
    workspace = syclspec.Workspace(syclspec.Config(sycl_root=tmp_path))
    workspace.update(spec, TEXT)
    with pytest.raises(syclspec.SyclspecError, match=r"sycl\.hpp"):
        workspace.compile(spec)
    assert workspace.findings(spec) == []


@pytest.mark.parametrize(
    ("marked", "said"),
    [
        (
            "int re|ad(",
            ["sycl::ext::acme::meter::read", "throws invalid if lane == 0", "`validate`"],
        ),
        ("_Thr|ows:_", ["**Throws**", "throws invalid if lane == 0"]),
        ("is an inte|gral", ["constraint N is integral", "`validate`: a use is not viable"]),
        ("`amount |* 2`", ["returns amount * 2", "`conform`: a call does the same"]),
        ("Warms |up", ["Not understood", "hand-written test", "Equivalent to"]),
        ("acme::ti|er::high", ["enum class tier", BASE]),
    ],
)
def test_hover(workspace, spec, marked, said):
    text = workspace.hover(spec, *place(TEXT, marked)).text
    assert [each for each in said if each not in text] == [], text


def test_no_hover_on_plain_prose(workspace, spec):
    assert workspace.hover(spec, *place(TEXT, "made-|up")) is None


@pytest.mark.parametrize(
    ("marked", "file", "target"),
    [
        ("A `me|ter`", "lanes", "meter {"),
        ("if `la|ne`", "lanes", "lane, tier"),
        ("<<rea|ding>>", "lanes", "reading]]"),
        (", ti|er level", "base", "tier {"),
        ("tier::hi|gh", "base", "high }"),
        ("[the ti|ers]", "base", "tiers]]"),
        (f", {BASE}| and", "base", f"= {BASE}"),
    ],
)
def test_definitions(workspace, spec, marked, file, target):
    [span] = workspace.definitions(spec, *place(TEXT, marked))
    text = TEXT if file == "lanes" else Path(span.file).read_text()
    assert span.file.endswith(f"{file}.asciidoc") and from_there(text, span).startswith(target)


def test_the_outline(workspace, spec):
    def tree(symbols):
        return {each.name: tree(each.children) for each in symbols}

    assert tree(workspace.outline(spec))["Specification"]["Interface"] == {
        "meter": {"read": {}},
        "Reading": {"read": {}},
        "Scaling": {"scale": {}},
    }


@pytest.mark.parametrize(
    ("typed", "offered", "withheld"),
    [
        ("_Re", {"_Returns:_ ", "_Remarks:_ "}, "_Effects:_ "),
        ("Thr", {"_Throws:_ "}, "_Returns:_ "),
        ("_Remarks:_ If `", {"lane", "level", "T"}, "amount"),
        ("If é [code]#le", {"level"}, "lane"),
        ("_Remarks:_ Or `errc::", {"invalid", "kernel_not_supported"}, "lane"),
        ("Needs `sycl::aspect::", {"fp64", "ext_acme_base"}, "invalid"),
        ("At `tier::h", {"high"}, "low"),
        ("If `lane` is l", set(), "level"),
    ],
)
def test_completions(workspace, spec, typed, offered, withheld):
    text = TEXT.replace("==== Scaling", f"{typed}\n\n==== Scaling")
    workspace.update(spec, text)
    found = workspace.completions(spec, *place(text, f"{typed}|\n\n==== Scaling"))
    texts = {each.text for each in found}
    assert offered <= texts and withheld not in texts
    assert all(typed[each.span.column - 1 :].lower() in each.text.lower() for each in found)


KEYS = (
    *"(){}[]<>;,:`_*#|\\\"'=\n\t\0é😀\u2028\x0c",
    *(
        "::",
        "\n----\n",
        "\n|===\n",
        "\n== ",
        "<<",
        "link:",
        "\ninclude::",
        "\nifdef::",
        "/*",
        "\r\n",
    ),
    *("template <", "class ", "operator", "_Returns:_ ", "[code]#", "\n////\n", "enum ", "..."),
)
START = TEXT.index("=== Interface")
EDITS = st.lists(
    st.tuples(st.integers(START, len(TEXT)), st.integers(0, 30), st.sampled_from(("", *KEYS))),
    min_size=1,
    max_size=4,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_spec(tmp_path_factory.mktemp("specs"), BASE_TEXT, BASE).parent


@settings(max_examples=120)
@given(edits=EDITS, is_cut=st.booleans())
def test_half_typed_text_gets_answers_that_lie_within_it(folder, edits, is_cut):
    spec, text, workspace = folder / "sycl_ext_acme_lanes.asciidoc", TEXT, syclspec.Workspace()
    for start, length, keys in edits:
        text = text[:start] + keys + text[start + length :]
    end = start + len(keys)
    text = text[:end] if is_cut else text
    workspace.update(spec, text)
    lines, before = (
        each.replace("\r\n", "\n").replace("\r", "\n").split("\n") for each in (text, text[:end])
    )
    here = spec, len(before), len(before[-1]) + 1
    spans = [*workspace.findings(spec), *(each.span for each in workspace.completions(*here))]
    spans += [each.span for each in [workspace.hover(*here)] if each]
    spans += [each for each in workspace.definitions(*here) if Path(each.file) == spec]
    symbols = workspace.outline(spec)
    for symbol in symbols:
        symbols += symbol.children
        spans += symbol.span, symbol.name_span
    for span in spans:
        assert (1, 1) <= (span.line, span.column) <= (span.end_line, span.end_column), span
        assert span.column <= len(lines[span.line - 1]) + 1 and span.end_line <= len(lines), span
