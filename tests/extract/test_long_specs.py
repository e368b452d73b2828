"""What long specs do, with their many classes and tables. `A` is the vendor's namespace."""

import pytest


def code(text):
    return f"\n```c++\n{text}\n```\n\n"


def acme(text):
    return code(f"namespace sycl::ext::acme {{\n{text}\n}}")


def table(heading, *rows):
    return "\n|===\n" + "\n\n".join([heading, *rows]) + "\n|===\n\n"


def ids(extension):
    names = (each.id.partition("/")[2] for each in extension.declarations)
    return [name.replace("sycl::ext::acme", "A") for name in names]


SET = acme("class lane_set {\npublic:\n  bool any() const;\n};")
SET_IDS = ["A::lane_set", "A::lane_set::any()const"]
MEMBERS = "|Member function |Description"

CASES = {
    "table of functions after an example": (
        "==== Example\n" + code("g(1);") + table("|Function |Description", "|`int f()` |One."),
        ["A::f()"],
    ),
    "a compiler's name for the language": (
        "[source,dpcpp]\n----\nint sycl::ext::acme::f(int n);\n----",
        ["A::f(int)"],
    ),
    "any language, if it opens SYCL's namespace": (
        "[source,java]\n----\nnamespace sycl::ext::acme { void f(); }\n----",
        ["A::f()"],
    ),
    "descriptor in a namespace of its own": (
        table("|Descriptor |Return type", "|`ext::acme::info::device::lanes::count` |`int`"),
        ["A::info::device::lanes::count"],
    ),
    "one name in two core classes": (
        code("class queue {\n  event ext_acme_f(int n);\n};")
        + "Member functions of the `handler` class:\n"
        + table(MEMBERS, "|`void ext_acme_f(int n)` |Acts."),
        ["sycl::queue::ext_acme_f(int)", "sycl::handler::ext_acme_f(int)"],
    ),
    "class after talk of another's members": (
        SET
        + "The `lane_set` class has few members. A further class has more.\n"
        + code("class lane_map {};"),
        [*SET_IDS, "A::lane_map"],
    ),
    "member of a class that the lead names": (
        acme("struct width_key {};")
        + "The `lane_value` struct has this member:\n"
        + table("|Member |Description", "|`static constexpr int lanes = 4` |How many."),
        ["A::width_key", "A::lane_value::lanes"],
    ),
    "namespace in a note": (
        "NOTE: All of these are in the `sycl::ext::acme::wide` namespace.\n"
        + table("|Function |Description", "|`int f()` |One."),
        ["A::wide::f()"],
    ),
    "another vendor's enum": (
        code("namespace sycl::ext::other { enum class order { ext_acme_zigzag }; }"),
        ["sycl::ext::other::order::ext_acme_zigzag"],
    ),
    "the section's class, likened to a core one": (
        SET
        + "=== Lane Set\n\nIts other members behave like those of the `range` class.\n"
        + table(MEMBERS, "|`int count() const` |How many."),
        [*SET_IDS, "A::lane_set::count()const"],
    ),
    "a core class that is added to in the section of another": (
        SET
        + "=== Lane Set\n\nThis member is added to the `sub_group` class.\n"
        + table(MEMBERS, "|`lane_set lanes() const` |All of them."),
        [*SET_IDS, "sycl::sub_group::lanes()const"],
    ),
    "specialisation of an exposition-only template": (
        acme(
            "// Exposition only\ntemplate <int N> struct traits;\n\n"
            "template <> struct traits<1> { int n; };\nvoid f();"
        ),
        ["A::f()"],
    ),
    "a call in a clause": (
        acme("int f(int n);")
        + "_Returns:_ What this gives:\n"
        + code("sycl::f(n, width())")
        + "_Throws:_ Nothing.",
        ["A::f(int)"],
    ),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_declarations_are_found_and_placed(read, text, expected):
    extension = read(text)
    assert ids(extension) == expected
    assumed = [each.name for each in extension.declarations if each.scope_source == "assumed"]
    found = [(each.rule, each.subject) for each in extension.findings]
    assert found == [("scope-assumed", name) for name in assumed]


def restated(extension):
    return [
        name
        for name, d in zip(ids(extension), extension.declarations, strict=True)
        if d.restatements
    ]


def test_an_exact_repetition_outweighs_a_class_that_is_only_mentioned(read):
    extension = read(
        acme("struct cursor { cursor next(int); };\nstruct lane { int next(int); };")
        + "The `lane` class comes later.\n"
        + table("|Function |Description", "|`cursor next(int)` |Steps.")
    )
    assert restated(extension) == ["A::cursor::next(int)"]


def test_a_described_overload_is_not_taken_for_a_deleted_one(read):
    extension = read(
        acme("struct s { s(const s&) = delete; s(const options&); };")
        + table("|Constructor |Description", "|`s(const option_list&)` |Makes one.")
    )
    assert restated(extension) == ["A::s::s(const options&)"]


def test_a_class_shown_twice_has_one_name_for_each_parameter(read):
    extension = read(
        acme("template <int Rows> struct tile { void clear(); };")
        + acme("template <int Height> struct tile { vec<int, Height> column(); };")
    )
    assert extension.declarations[-1].signature == "vec<int, Rows> column()"


def test_an_alias_template_may_be_repeated_by_name(read):
    extension = read(
        acme("struct s { template <int N> using wide = vec<int, N>; };")
        + table(MEMBERS, "a|" + code("template <int N>\nusing wide") + "|A vector.")
    )
    assert [each.subject for each in extension.requirements] == ["sycl::ext::acme::s::wide"]
    assert not extension.findings


def test_a_colon_for_a_semicolon_leaves_the_next_template_whole(read):
    extension = read(acme("void f(int n):\n\ntemplate <int N>\nstruct s {};"))
    signatures = [each.signature for each in extension.declarations]
    assert signatures == ["void f(int n)", "template <int N> struct s"]


@pytest.mark.parametrize("name", ["ext_acme_f", "submit"])
def test_a_member_with_no_result_is_kept_and_reported(read, name):
    extension = read(code(f"namespace sycl {{ class queue {{\n  {name}();\n}}; }}"))
    assert ids(extension) == [f"sycl::queue::{name}()"]
    assert [each.rule for each in extension.findings] == ["cpp-unread"]


def test_overloads_may_be_numbered_on_the_left(read):
    extension = read(
        acme("(1) int f();\n\ntemplate <class T>\n(2) T f(T n);") + "_Returns (2):_ `n`."
    )
    assert ids(extension) == ["A::f()", "A::f(T1)"]
    assert [each.id.rpartition("::")[2] for each in extension.requirements] == ["f(T1)/returns"]


def test_a_template_parameter_may_refer_to_a_variadic_function(read):
    [declaration] = read(acme("template <class... A, int (&F)(A...)> struct s {};")).declarations
    assert declaration.signature == "template <typename... A, int (&F)(A...)> struct s"


def test_a_comment_above_the_namespace_dates_the_whole_synopsis(read):
    text = code("// Added in version 2.\nnamespace sycl::ext::acme {\nvoid f();\nvoid g();\n}")
    assert [each.since for each in read(text, versions=(1, 2)).declarations] == [2, 2]
