"""Rules that look beyond one file say the same of a file alone as of its whole tree."""

import pytest

import syclspec
from support import source_block, write_spec

BASE = "sycl_ext_acme_base"
RULES = syclspec.LintConfig(ignore=("status-mismatch", "description-missing", "macro-table"))


def findings(path, spec):
    """Those of one spec, after checking that linting it alone gives the same."""
    config = syclspec.Config(lint=RULES)
    whole = [f for f in syclspec.lint_specs(path, config).findings if f.file == str(spec)]
    assert list(syclspec.lint_specs(spec, config).findings) == whole
    return whole


def rules(path, spec):
    return [finding.rule for finding in findings(path, spec)]


@pytest.mark.parametrize(
    "link",
    [
        f"link:../proposed/{BASE}.asciidoc[it]",
        f"link:{BASE}.asciidoc#overview[it]",
        f"link:../experimental/{BASE}.md[it]",
        f"link:../experimental/{BASE.upper()}.asciidoc[it]",
        f"xref:../proposed/{BASE}.asciidoc[it]",
        f"<<../proposed/{BASE}.asciidoc#overview,it>>",
        f"|===\n|Cell link:../proposed/{BASE}.asciidoc[\nit]\n|===",
        f":base: ../proposed/{BASE}.asciidoc\n\nSee link:{{base}}[it].",
    ],
)
def test_a_moved_file_is_found(tmp_path, link):
    write_spec(tmp_path / "experimental", "", BASE)
    (finding,) = findings(tmp_path, write_spec(tmp_path / "supported", link))
    assert finding.rule == "link-moved" and f"experimental/{BASE}.asciidoc" in finding.message
    assert (finding.fix is None) == ("{base}" in link)


def test_a_target_that_is_nowhere(tmp_path):
    links = [f"link:../proposed/sycl_ext_acme_{name}.asciidoc[it]" for name in ("x", "yy", "zzz")]
    folder = tmp_path / "supported"
    assert rules(tmp_path, write_spec(folder, links[0])) == ["link-unchecked"]  # a lone copy
    write_spec(folder, "", BASE)
    assert rules(tmp_path, write_spec(folder, links[0])) == ["link-broken"]
    assert rules(tmp_path, write_spec(folder, " ".join(links))) == ["link-unchecked"] * 3
    typo = " ".join([*links, "link:sycl_ext_acme_bsae.asciidoc[it]"])
    last = findings(tmp_path, write_spec(folder, typo))[-1]
    assert last.rule == "link-broken" and BASE in last.remedy


def test_dependencies(tmp_path):
    spec = write_spec(tmp_path / "supported", "")
    spec.write_text(spec.read_text().replace("revision 9.", f"revision 9 and {BASE}."))
    base = write_spec(tmp_path / "supported", "", BASE)
    assert rules(tmp_path, spec) == []
    base.rename(base.with_name("sycl_ext_acme_bases.asciidoc"))
    assert "sycl_ext_acme_bases" in findings(tmp_path, spec)[0].remedy
    write_spec(tmp_path / "removed", "", BASE)
    assert "has been removed" in findings(tmp_path, spec)[0].message


def test_a_copy_left_behind(tmp_path):
    write_spec(tmp_path / "proposed", "")
    assert rules(tmp_path, write_spec(tmp_path / "supported", "")) == ["extension-duplicate"]


def declaring(code):
    return source_block(
        code if "namespace" in code else f"namespace sycl::ext::acme {{\n{code}\n}}"
    )


MEMBER = "namespace sycl {{\nclass queue {{\npublic:\n {} ext_acme_tier();\n}};\n}}"


@pytest.mark.parametrize(
    ("ours", "theirs", "collides"),
    [
        ("enum class tier { low = 1 };", "enum class tier { low = 0 };", True),
        ("enum class tier { low, high };", "enum class tier { high, low };", True),
        ("enum class tier { low };", "enum class tier { top };", True),
        ("enum class tier : int { low };", "enum class tier : char { low };", True),
        ("enum class tier { low };", "struct tier { int low; };", True),
        ("struct tier { int low; };", "struct tier { long low; };", True),
        ("struct tier { int low; };", "struct tier { int top; };", True),
        ("template <int N> struct tier {};", "struct tier {};", True),
        ("using tier = int;", "using tier = long;", True),
        ("inline constexpr int tier = 1;", "inline constexpr int tier = 2;", True),
        ("int tier(device d);", "long tier(sycl::device other);", True),
        (MEMBER.format("int"), MEMBER.format("long"), True),
        ("enum class tier { low, high };", "enum class tier { low = 0, high = 1 };", False),
        ("enum class tier {\n // ...\n low\n};", "enum class tier { ..., top };", False),
        ("int tier(device d);", "long tier(queue q);", False),
        ("size_t tier(device d);", "std::size_t tier(device e);", False),
        ("class tier;", "class tier { public: int low(); };", False),
        ("using tier = int;", "namespace sycl::ext::acme::two {\nusing tier = long;\n}", False),
    ],
)
def test_collisions(tmp_path, ours, theirs, collides):
    write_spec(tmp_path / "proposed", declaring(theirs), BASE)
    spec = write_spec(tmp_path / "supported", declaring(ours))
    assert rules(tmp_path, spec) == ["name-collision"] * collides


def test_adding_to_a_named_extension_or_replacing_a_removed_one_is_no_collision(tmp_path):
    write_spec(tmp_path / "supported", declaring("enum class tier { low };"), BASE)
    write_spec(tmp_path / "removed", declaring("using tier = int;"), "sycl_ext_acme_old")
    text = f"This adds to {BASE}.\n\n" + declaring("enum class tier { top };")
    assert rules(tmp_path, write_spec(tmp_path / "supported", text)) == []
