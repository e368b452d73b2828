from pathlib import Path

import pytest

from syclspec.asciidoc import Cell, Code, ListItem, Paragraph, Section, Table, read_document

SAMPLE = Path(__file__).parent / "samples/constructs.adoc"


def nodes(document, kind):
    return [node for node in document.walk() if isinstance(node, kind)]


def shape(document):
    return [
        (type(node).__name__, node.line, [text.plain for text in node.texts])
        for node in document.walk()
    ]


def test_sections_nest_and_blocks_keep_their_metadata(read):
    document = read(
        "[[top]]\n= Title\n\n== A\n\n=== B\n\n.Name\n[source,c++,role=synopsis,id=api:f]\n"
        "----\nvoid f();\n----\n\n== C\n"
    )
    assert (document.title.plain, document.id, document.line) == ("Title", "top", 2)
    first, last = document.blocks
    (code,) = first.blocks[0].blocks
    assert (first.heading.plain, last.heading.plain, last.line) == ("A", "C", 14)
    assert (code.kind, code.language, code.line, code.code) == ("source", "c++", 10, "void f();")
    assert (code.title.plain, code.roles, code.id) == ("Name", ("synopsis",), "api:f")
    assert [(anchor.target, anchor.line) for anchor in document.anchors] == [
        ("top", 1),
        ("api:f", 9),
    ]


def test_every_line_is_where_it_says():
    document = read_document(SAMPLE)
    lines = [line for code in nodes(document, Code) for line in code.lines]
    lines += [line for node in document.walk() for text in node.texts for line in text.lines]
    assert {Path(line.file).name for line in lines} == {"constructs.adoc", "part.adoc"}
    assert not document.problems
    for line in lines:
        source = document.sources[line.file][line.number - 1]
        if "\\" not in source and "," not in source:
            assert source[line.column - 1 :].startswith(line.text), line


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", " \t\n"),
        str.rstrip,
    ],
)
def test_how_a_file_was_saved_does_not_matter(read, save):
    text = SAMPLE.read_text().replace("include::", "// ")
    assert shape(read(save(text))) == shape(read(text))


def test_cells_have_spans_styles_and_lines(read):
    document = read('[cols="1,1m,1"]\n|===\n.2+|a 2+|b\n// note\n|c \\| d\na|* e\n|===\n')
    (table,) = document.blocks
    assert [
        [(cell.text.raw, cell.line, cell.column, cell.style) for cell in row] for row in table.rows
    ] == [[("a", 3, 0, "d"), ("b", 3, 1, "m")], [("c | d", 5, 1, "d"), ("* e", 6, 2, "a")]]
    assert [item.text.plain for item in nodes(document, ListItem)] == ["e"]
    assert [comment.number for comment in document.comments] == [4]


def test_a_scope_operator_is_no_description_list(read):
    (block,) = read("Call sycl::queue::wait first.\n").blocks
    assert isinstance(block, Paragraph)


BLOCK = "[source]\n----\nint {}();\n----\n\nThis sentence tells what it does.\n\n"
BARE = BLOCK.removeprefix("[source]\n")
FENCE = "```c++\nint {}();\n```\n\nThis sentence tells what it does.\n\n"


@pytest.mark.parametrize("form", [BLOCK, BARE, FENCE, FENCE.replace("c++", "")])
@pytest.mark.parametrize("between", ["", "== Heading\n\n"])
@pytest.mark.parametrize("broken", range(3))
def test_the_unclosed_block_is_blamed_and_the_rest_is_read(read, form, between, broken):
    parts = [form.format(name) + between for name in "abc"]
    parts[broken] = parts[broken].replace("();\n----", "();").replace("();\n```", "();")
    document = read("".join(parts))
    codes = nodes(document, Code)
    assert [code.code.strip() for code in codes] == ["int a();", "int b();", "int c();"]
    assert [(p.kind, p.line.number) for p in document.problems] == [
        ("block-unclosed", codes[broken].line)
    ]
    assert len(nodes(document, Paragraph)) == 3
    assert len(nodes(document, Section)) == (3 if between else 0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "[source]\n----\na\n\n[source]\n----\nb\n",
            [("block-unclosed", 2), ("block-unclosed", 6)],
        ),
        ("----\nint a();\n---\n\nText.\n", [("block-unclosed", 1)]),
        ("----\nint a();\n-----\n\nText.\n", [("block-unclosed", 1)]),
        ("[source]\nint a();\n----\n\n----\nb\n----\n", [("block-unclosed", 3)]),
        ("[NOTE]\n====\nText.\n\n== Next\n\n====\nMore.\n====\n", [("block-unclosed", 2)]),
        ("////\nA comment.\n", [("comment-unclosed", 1)]),
        ("|===\na|\n----\nint a();\n|===\n", [("block-unclosed", 3)]),
        ("|===\n|a\n\n== Next\n\n|===\n|b\n|===\n", [("table-unclosed", 1)]),
        ("|===\n|a\n\nText.\n\n|===\n|b\n|===\n", [("table-unclosed", 1)]),
        ("|===\n|a\n\n[%header]\n|===\n|b\n|===\n", [("table-unclosed", 1)]),
        ("|====\n|a\n|===\n\n|====\n|b\n|===\n", [("table-unclosed", 1), ("table-unclosed", 5)]),
        ("|===\n|a |b\n|c\n|===\n", [("table-shape", 3)]),
        ("|===\nstray\n|c\n|===\n", [("table-shape", 2)]),
        ('[separator="@"]\n!====\na@\n!===\n!a\n!===\n!====\n', []),
        ("----\n[1, 2]\n----\n", []),
        ("----\n\n== shown as it is\n----\n", []),
        ("Name\n----\n\n----\nint a();\n\nThe output is shown in words.\n----\n", []),
    ],
)
def test_problems(read, text, expected):
    assert [(problem.kind, problem.line.number) for problem in read(text).problems] == expected


def test_a_table_with_the_wrong_closing_line_keeps_its_cells(read):
    document = read("|====\n|a |b\n|===\n\nAfter.\n")
    assert [cell.text.raw for cell in nodes(document, Cell)] == ["a", "b"]
    assert [type(block) for block in document.blocks] == [Table, Paragraph]


def test_a_rule_within_output_is_not_taken_for_the_closing_line(read):
    document = read("----\nName\n------\nlanes\n\n== Next\n")
    assert document.problems[0].correction is None
    assert nodes(document, Code)[0].code.strip() == "Name\n------\nlanes"
