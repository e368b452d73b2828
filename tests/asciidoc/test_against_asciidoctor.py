"""The reader finds what Asciidoctor finds. Only text is compared: its line numbers drift."""

import json
import subprocess
from difflib import SequenceMatcher
from pathlib import Path

import pytest

from syclspec.asciidoc import Code, ListItem, Paragraph, Section, Table, read_document

pytestmark = pytest.mark.external

HERE = Path(__file__).parent
KINDS = ("section", "source", "verbatim", "cell", "paragraph", "item")


def their_outlines(paths, attributes):
    command = ["ruby", "-EUTF-8", HERE / "outline.rb", json.dumps(attributes), *paths]
    outlines = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return [[(kind, text) for kind, text in outline] for outline in outlines]


def our_outline(node):
    match node:
        case Section():
            yield "section", f"{node.level} {node.heading.raw}"
        case Code() if node.kind != "pass":
            yield "source" if node.kind == "source" else "verbatim", node.code
        case Paragraph():
            yield "paragraph", node.text.raw
        case ListItem():
            yield from (("item", term.raw) for term in node.terms)
            yield "item", node.text.raw
        case Table():
            for index, row in enumerate(node.rows):
                for cell in row:
                    yield "cell", f"{index} {cell.text.raw}"
                    for block in cell.blocks if cell.style == "a" else ():
                        yield from our_outline(block)
            return
    for child in node.children:
        yield from our_outline(child)


def texts(outline, wanted):
    """Code must match exactly; in prose, the amount of white space means nothing."""
    exact = wanted in ("source", "verbatim")
    found = (text if exact else " ".join(text.split()) for kind, text in outline if kind == wanted)
    return [text for text in found if text]


def agreement(paths, **attributes):
    """For each kind: how many texts are the same, how many there are, and the others."""
    scores = {kind: [0, 0, []] for kind in KINDS}
    for path, theirs in zip(paths, their_outlines(paths, attributes), strict=True):
        ours = list(our_outline(read_document(path, attributes=attributes)))
        for kind, score in scores.items():
            expected, found = texts(theirs, kind), texts(ours, kind)
            for tag, i, j, k, m in SequenceMatcher(None, expected, found, False).get_opcodes():
                score[1] += max(j - i, m - k)
                if tag == "equal":
                    score[0] += j - i
                else:
                    score[2].append((path, expected[i:j], found[k:m]))
    return scores


def test_corpus(shared):
    scores = agreement(sorted((shared / "corpus/specs").rglob("sycl_*")))
    named = [scores[kind] for kind in ("section", "source", "cell")]
    assert sum(same for same, _, _ in named) / sum(total for _, total, _ in named) >= 0.995
    # Only past an unclosed block may we differ: Asciidoctor reads the rest inside out.
    for kind, (_, total, differences) in scores.items():
        assert total > 0, kind
        for path, theirs, ours in differences:
            problems = {problem.kind for problem in read_document(path).problems}
            assert "block-unclosed" in problems, (path, theirs, ours)


def test_every_construct():
    for kind, (_, total, differences) in agreement([HERE / "samples/constructs.adoc"]).items():
        assert total > 0 and not differences, kind


TAGGED = """before
// tag::outer[]
outer
// tag::a[]
inner a
// end::a[]
// tag::b[]
inner b
// end::b[]
// end::outer[]
// tag::a[]
second a
// end::a[]
after
"""
TAGS = ("a", "outer", "a;gone", "gone", "*;!a", "**;!a", "!a", "!*", "outer;!b", "outer;!*", "**")
CONDITIONS = (
    *(f'ifeval::["{{{name}}}" == "main"]' for name in ("docname", "unset")),
    *(f'ifeval::["{{doctype}}" == "{kind}"]' for kind in ("article", "book")),
    *(f"ifeval::[{{unset}} {test}]" for test in ("> 1", "< 1", "== 0", "!= 1")),
    'ifeval::["{unset}" == ""]',
    *(f"ifdef::{name}[]" for name in ("docdir", "docname", "doctype-book", "doctype-article")),
    *(f"ifdef::{name}[]" for name in ("soft", "hard", "off", "soft-off")),
    *(f'ifeval::["{{{name}}}" == "own"]' for name in ("soft", "hard", "soft-key")),
)
CONFIGURED = {"soft": "set@", "soft-key@": "set", "hard": "set", "off!": "", "soft-off!": "@"}


@pytest.mark.parametrize("header", ["", ":doctype: book\n"])
@pytest.mark.parametrize("attributes", [{}, CONFIGURED])
def test_directives(tmp_path, header, attributes):
    entries = "".join(f":{name.strip('!@')}: own\n" for name in CONFIGURED)
    parts = [f"= Title\n{header}{entries}\nStart."]
    parts += [f"----\n{tags}:\ninclude::part.txt[tags={tags}]\n----" for tags in TAGS]
    parts += [f"{test}\nHolds {number}.\nendif::[]" for number, test in enumerate(CONDITIONS)]
    parts += ["include::{docdir}/{docname}-more.adoc[]"]
    (tmp_path / "part.txt").write_text(TAGGED)
    (tmp_path / "main-more.adoc").write_text("More.\n")
    (tmp_path / "main.adoc").write_text("\n\n".join(parts) + "\n")
    scores = agreement([tmp_path / "main.adoc"], **attributes)
    assert scores["verbatim"][1] == len(TAGS) and scores["paragraph"][1] > 5
    assert not [differences for _, _, differences in scores.values() if differences]
