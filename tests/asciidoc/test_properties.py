"""Properties that hold for any input."""

import tempfile
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from syclspec.asciidoc import Cell, Code, read_document

# fmt: off
LINES = [
    "", "", "----", "....", "====", "--", "////", "```", "```c++", "|===", "!===", ",===", "+",
    "[source]", "[NOTE]", "[cols=2]", "[[a]]", "[discrete]", ".Title", "== H", "= T", "* a", "** b",
    ". c", "t::", "t:: u", "|x", "a|", "2+|y |z", ".2+!w", " indented", "text", "// c", ":a: b",
    "ifdef::a[]", "endif::[]", "> q", "NOTE: n", "'''", "<1> c", '"',
]
MARKS = [
    *"`*_#+[]{}<>\\&;, \n\"ab", "[code]#", "pass:[", "link:a[", "<<", ">>", "[[", "]]", "{cpp}",
    "&#10;", "https://a", "\ue000", "0\ue001", "&#xe000;", " +\n",
]
# fmt: on
WORDS = st.text("abc ()*&<>|!", min_size=1).map(lambda text: f"x{text}y")


def read(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "spec.adoc")
        path.write_bytes(text.encode())
        return read_document(path)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(LINES), max_size=30))
def test_any_lines_give_nodes_within_the_file(lines):
    document = read("\n".join(lines))
    assert all(1 <= problem.line.number <= len(lines) for problem in document.problems)
    for node in document.walk():
        assert 1 <= node.line <= max(len(lines), 1)
        for line in node.lines if isinstance(node, Code) else ():
            assert line.text in lines[line.number - 1]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(MARKS), max_size=30))
@example(["<<a", "\n", "b,c>>"])
def test_any_markup_keeps_its_lines(marks):
    for node in read("x " + "".join(marks)).walk():
        for text in filter(None, node.texts):
            assert len(text.plain_lines) == len(text.lines)
            assert {found.line for found in text.references} <= {at.number for at in text.lines}


@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=5), st.sampled_from([" ", "\n"]))
def test_cells_come_back_as_written(rows, gap):
    cells = [cell for row in rows for cell in row]
    body = gap.join("|" + cell.replace("|", "\\|") for cell in cells)
    document = read(f"[cols=2]\n|===\n{body}\n|===\n")
    assert [node.text.raw for node in document.walk() if isinstance(node, Cell)] == cells
