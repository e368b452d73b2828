from pathlib import Path

import pytest

from support import source_block

PAIR = """
```c++
namespace sycl::ext::acme {
void f(int n);    (1)
void f(char c);   (2)
void f(float x);  (3)
}
```

"""
ONE = "\n```c++\nnamespace sycl::ext::acme { int f(); }\n```\n\n"


def requirements(extension):
    return [(each.id.rpartition("::")[2], each.text) for each in extension.requirements]


@pytest.mark.parametrize(
    "clause",
    [
        "_Returns:_ One.",
        "_Returns_: One.",
        "*Returns:* One.",
        "__Returns__: One.",
        "RETURNS: One.",
        "_Returns:_\nOne.",
        "_Returns:_\n\nOne.",
        "_Returns_:: One.",
        "._Returns_:\nOne.",
        "* _Returns:_ One.",
        "===== Returns\n\nOne.",
    ],
)
def test_every_form_of_label_gives_a_requirement_at_its_line(read, clause):
    (requirement,) = read(ONE + clause).requirements
    assert (requirement.kind, requirement.text) == ("returns", "One.")
    assert requirement.id == "sycl_ext_acme_lanes/sycl::ext::acme::f()/returns"
    line = Path(requirement.file).read_text().split("\n")[requirement.line - 1]
    assert "returns" in line.lower()


@pytest.mark.parametrize(
    ("clause", "overloads"),
    [
        ("_Effects:_ Acts.", ["int", "char", "float"]),
        ("_Effects (2):_ Acts.", ["char"]),
        ("_Effects_ (1, 3): Acts.", ["int", "float"]),
        ("_Effects (2-3)_: Acts.", ["char", "float"]),
        ("_Effects (1) and (2):_ Acts.", ["int", "char"]),
        ("_Effects:_ (3) Acts.", ["float"]),
        ("===== Overload (2)\n\n_Effects:_ Acts.", ["char"]),
    ],
)
def test_numbers_choose_overloads(read, clause, overloads):
    assert requirements(read(PAIR + clause)) == [(f"f({t})/effects", "Acts.") for t in overloads]


def test_a_number_before_a_label_holds_until_the_next(read):
    text = "(1) _Effects_: One.\n\n_Throws_: Never.\n\n3._Effects_: Three."
    assert requirements(read(PAIR + text)) == [
        ("f(int)/effects", "One."),
        ("f(int)/throws", "Never."),
        ("f(float)/effects", "Three."),
    ]


def test_a_clause_runs_on_through_lists_and_around_notes(read):
    text = """_Throws:_

* An error if empty.
* Another if full.

[_Note:_ Rare.

Very rare. _end note_]

NOTE: So is this.

Nothing else.
_Throws:_ Again.

'''

Unrelated text.
"""
    assert requirements(read(ONE + text)) == [
        ("f()/throws", "- An error if empty. - Another if full. Nothing else."),
        ("f()/throws-2", "Again."),
    ]


def test_a_cell_holds_a_description_and_clauses(read):
    text = "|===\n|Function |Description\n\n|`int f()`\na|Counts.\n\n_Throws:_ Never.\n|===\n"
    assert requirements(read(ONE + text)) == [
        ("f()/description", "Counts."),
        ("f()/throws", "Never."),
    ]


def test_a_cell_that_spans_rows_describes_each(read):
    text = "|===\n|Function |Description\n\n|`void f(int n)` .2+|Acts.\n|`void f(char c)`\n|===\n"
    assert [id_ for id_, _ in requirements(read(PAIR + text))] == [
        "f(int)/description",
        "f(char)/description",
    ]


def test_comments_and_prose_describe_what_nothing_else_does(read):
    text = """
```c++
namespace sycl::ext::acme {
// Available only when T is an integer.
template <typename T> void f(T t);
// Gives the lane count.
int g();
// This loses to the paragraph.
int h();
int i(int n);
}
```

The function `h` waits.

`int i(int n)`: Doubles it.
"""
    assert requirements(read(text)) == [
        ("f(T1)/constraints", "Available only when T is an integer."),
        ("g()/description", "Gives the lane count."),
        ("h()/description", "The function `h` waits."),
        ("i(int)/description", "Doubles it."),
    ]


def test_a_clause_above_its_synopsis_is_tied_to_it(read):
    assert requirements(read("_Remarks:_ Early.\n" + ONE)) == [("f()/remarks", "Early.")]


def test_backslashes_are_kept(read):
    assert requirements(read(ONE + r"_Returns:_ `a \\ b`.")) == [("f()/returns", r"`a \\ b`.")]


def test_a_list_within_a_clause_describes_enumerators(read):
    text = "```c++\nnamespace sycl::ext::acme { enum class side { left }; int f(side s); }\n```\n"
    assert requirements(read(text + "_Returns:_\n\n* `side::left`: One.")) == [
        ("left/description", "`side::left`: One."),
        ("f(side)/returns", "- `side::left`: One."),
    ]


def test_a_section_on_errors_is_about_the_queries_beside_it(read):
    text = (
        "==== Descriptors\n\n|===\n|Descriptor |Description\n\n"
        "|`ext::acme::info::device::lanes` |Lanes.\n|===\n\n"
        "==== Aspects\n\nNone.\n\n==== Error condition\n\nThrows if there are none."
    )
    assert requirements(read(text))[1:] == [("lanes/throws", "Throws if there are none.")]


WIDEST = "template <typename T> T widest(T a);"
SCOPED = source_block(f"namespace sycl::ext::acme {{\n{WIDEST}\n}}")
INTEGRAL, FLOAT = "\n_Constraints:_ `T` is integral.\n\n", "\n_Constraints:_ `T` is `float`.\n\n"


@pytest.mark.parametrize(
    "text",
    [
        SCOPED + INTEGRAL + SCOPED + FLOAT,
        SCOPED + source_block(WIDEST) + INTEGRAL + source_block(WIDEST) + FLOAT,
        source_block(f"namespace sycl::ext::acme {{\n{WIDEST} (1)\n{WIDEST} (2)\n}}")
        + INTEGRAL.replace(":_", " (1):_")
        + FLOAT.replace(":_", " (2):_"),
    ],
)
def test_one_signature_under_two_constraints_is_two_overloads(read, text):
    first, second = read(text).requirements
    assert first.declaration != second.declaration
    assert (first.text, second.text) == ("`T` is integral.", "`T` is `float`.")


def test_a_clause_ends_where_something_new_is_added(read):
    text = SCOPED + "\n_Returns:_ One.\n\nThis extension adds the following ideas:\n\n* An idea.\n"
    assert [each.text for each in read(text).requirements] == ["One."]


@pytest.mark.parametrize("words", ["If OP is %, available only", "operator% is only available"])
def test_a_comment_may_restrict_one_operator_of_a_family(read, words):
    code = f"// OP is: +, %\n// {words} when N > 0.\ntemplate <int N> int operatorOP(c<N>, int);"
    requirements = read(source_block(f"namespace sycl::ext::acme {{\n{code}\n}}")).requirements
    assert [(each.subject[-1], each.kind) for each in requirements] == [("%", "constraints")]
