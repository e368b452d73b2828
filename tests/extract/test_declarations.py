"""Each case is a way in which real specs give their API. `A` is the vendor's namespace."""

import pytest

from syclspec.model.declarations import Kind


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

SCOPES = {
    "nested namespaces": (
        code("namespace cl { namespace sycl { namespace ext::acme { void f(); } } }"),
        ["A::f()"],
    ),
    "namespace without sycl": (code("namespace ext::acme { void f(); }"), ["A::f()"]),
    "qualified name": (code("int sycl::ext::acme::f(int n);"), ["A::f(int)"]),
    "core class with no namespace": (
        code("class queue {\n  // ...\n  void ext_acme_f();\n};"),
        ["sycl::queue::ext_acme_f()"],
    ),
    "member of a core class template, outside it": (
        code("template <int Dims> int nd_item<Dims>::ext_acme_f(id<Dims> i) const;"),
        ["sycl::nd_item::ext_acme_f(id<C1>)const"],
    ),
    "member repeated in its namespace, without its class": (
        SET + acme("bool any() const;"),
        SET_IDS,
    ),
    "added to a class, with a shortcut in another": (
        "This is added to `handler`:\n"
        + code("void ext_acme_f();")
        + "This shortcut is added to `queue`:\n"
        + code("event ext_acme_f();"),
        ["sycl::handler::ext_acme_f()", "sycl::queue::ext_acme_f()"],
    ),
    "descriptor below its template head": (
        table(
            "|Descriptor |Return type",
            "|`template <int N>` +\n`ext::acme::info::device::extent<N>`\n|`id<N>`",
        ),
        ["A::info::device::extent"],
    ),
    "core enum with no namespace": (
        code("enum class address_space : /* unspecified */ {\n  ...\n  ext_acme_space\n};"),
        ["sycl::access::address_space::ext_acme_space"],
    ),
    "class in the lead": (
        "The `device` class gains this method:\n" + code("int ext_acme_f()"),
        ["sycl::device::ext_acme_f()"],
    ),
    "two classes in the lead": (
        "To reach the +group+ class, a member function is added to the sub-group class:\n"
        + table(MEMBERS, "|+group<1> parent()+ |Gives it."),
        ["sycl::sub_group::parent()"],
    ),
    "descriptors added to a core enum": (
        "These are added to the `info::kernel` enumeration:\n"
        + table("|Descriptor |Return type |Description", "|`info::kernel::lanes` |`int` |Lanes."),
        ["sycl::info::kernel::lanes"],
    ),
    "core class in the overview": (
        "== Overview\n\nThis adds members to the +group+ class:\n\n"
        + "- One.\n" * 5
        + code("class group { using lane_type = int; };"),
        ["sycl::group::lane_type"],
    ),
    "class in an unmarked cell": (
        "In the +sycl::ext::acme+ namespace:\n"
        + table("|Function object |Description", "|+template <class T> struct least;+ |Picks."),
        ["A::least"],
    ),
    "code in a table's heading": (
        SET + table("|`any()` |Description", "|`bool any() const` |Tests."),
        SET_IDS,
    ),
    "template parameters for exposition": (
        acme("// Exposition only: the template arguments vary.\ntemplate <int N> struct s {};"),
        ["A::s"],
    ),
    "overloads that only constraints tell apart": (
        acme(
            "template <class Compare> void f(Compare c);\ntemplate <class Sorter> void f(Sorter s);"
        ),
        ["A::f(T1)", "A::f(T1)#2"],
    ),
    "class in the heading": (
        "==== Additions to the handler class\n" + table(MEMBERS, "|`void ext_acme_f()` |Acts."),
        ["sycl::handler::ext_acme_f()"],
    ),
    "class in the title": (
        ".[apidef]#event::ext_acme_f#\n[source,role=synopsis]\n----\nvoid ext_acme_f()\n----",
        ["sycl::event::ext_acme_f()"],
    ),
    "class in a mention elsewhere": (
        code("void ext_acme_f();") + "==== More\n\nCall `context::ext_acme_f` once.",
        ["sycl::context::ext_acme_f()"],
    ),
    "conversion added to a core class": (
        "Add this conversion to the `multi_ptr` class:\n" + code("explicit operator long() const;"),
        ["sycl::multi_ptr::operator long()const"],
    ),
    "one name on two classes": (
        "Members of the `handler` class:\n"
        + table(MEMBERS, "|`void ext_acme_f(int n)` |Acts.")
        + "Members of the `queue` class:\n"
        + table(MEMBERS, "|`event ext_acme_f(int n)` |Acts."),
        ["sycl::handler::ext_acme_f(int)", "sycl::queue::ext_acme_f(int)"],
    ),
    "class stated for the whole spec": (
        "All of the functions are member functions of the `sub_group` class.\n\n==== Loads\n"
        + code("int load(int* p);"),
        ["sycl::sub_group::load(int*)"],
    ),
    "namespace in prose": (
        "All of this is in the `sycl::ext::acme::lanes` namespace.\n\n==== Types\n"
        + code("enum class side { left };"),
        ["A::lanes::side", "A::lanes::side::left"],
    ),
    "member found only in a table": (
        SET + "Members of `lane_set`:\n" + table(MEMBERS, "|`int size()` |Counts."),
        [*SET_IDS, "A::lane_set::size()"],
    ),
    "member of the class above": (
        SET + table(MEMBERS, "|`int size()` |Counts."),
        [*SET_IDS, "A::lane_set::size()"],
    ),
    "constructor found only in a table": (
        SET + table("|Constructor |Description", "|`lane_set(int n)` |Builds."),
        [*SET_IDS, "A::lane_set::lane_set(int)"],
    ),
    "table before the synopsis": (table(MEMBERS, "|`bool any() const` |Tests.") + SET, SET_IDS),
    "signature without backticks": (SET + table(MEMBERS, "|bool any()\n const |Tests."), SET_IDS),
    "class shown twice": (acme("class lane_set {\n  ...") + SET, SET_IDS),
    "enumerators in a table": (
        acme("enum class chip {\n  // see the table\n};")
        + table(
            "|Enumerator |Description",
            "a|\n----\nfirst\nsecond = first\n----\n|Old.",
            "|`third` |New.",
        ),
        ["A::chip", "A::chip::first", "A::chip::second", "A::chip::third"],
    ),
    "aspects in a table and in prose": (
        table("|Aspect |Description", "|`ext_acme_wide` |Wide.", "|`aspect::ext_acme_deep` |Deep.")
        + "A new aspect, `ext_acme_tall`, is added. It needs `aspect::ext_other_x`.\n\n"
        + "Devices with `aspect::ext_acme_lanes` support it.",
        [f"sycl::aspect::ext_acme_{name}" for name in ("wide", "deep", "tall", "lanes")],
    ),
    "aspects that lack the prefix": (
        table("|Aspect |Description", "|`fp16` |Core.", "|`aspect::wide` |New.")
        + "It adds a new aspect, `aspect::deep`.",
        ["sycl::aspect::wide", "sycl::aspect::deep"],
    ),
    "property and its members in tables": (
        "Add a new property:\n"
        + table("|Property |Description", "|property::buffer::bank |Picks a bank.")
        + table(MEMBERS, "|int property::buffer::bank::get() const |Gives it."),
        ["sycl::property::buffer::bank", "sycl::property::buffer::bank::get()const"],
    ),
    "property in prose": (
        "This extension adds the `ext::acme::property::queue::eager` property.",
        ["A::property::queue::eager"],
    ),
    "operator family": (
        acme("struct s {\n  // OP is: *, /\nfriend s operatorOP(s, s);\ns& operator OP=(s);\n};"),
        [
            "A::s",
            "A::s::operator*(s,s)",
            "A::s::operator/(s,s)",
            "A::s::operator*=(s)",
            "A::s::operator/=(s)",
        ],
    ),
    "API under a heading of examples": (
        "=== Example\n\n==== Counting\n" + acme("int f();") + "_Returns:_ One.",
        ["A::f()"],
    ),
}

NOT_API = {
    "example in the text": "For example:\n" + code("int count_all(queue q);"),
    "statements": code("queue q;\nq.wait();"),
    "objects": code("queue q(dev);\nproperties p{wide};"),
    "calls": code("class tag;\npipe<tag>::write(0);"),
    "user's functor": code("struct Kernel { void operator()() const; };"),
    "function with a body": code("int twice(int n) { return 2 * n; }"),
    "made-up names": acme("struct foo {};\nusing foo_key = foo;"),
    "user's specialisation": "An example:\n" + acme("template <> struct is_wide<pixel> {};"),
    "user's namespace": code("namespace example_board {\nstruct port {};\n}"),
    "examples section": "== Usage examples\n" + acme("void f();"),
    "issues": "== Issues\n" + acme("void f();"),
    "future directions": "== Future directions\n\n=== More\n"
    + acme("void f();")
    + "_Effects:_ Acts.",
    "implementation notes": "== Implementation notes\n" + acme("void f();"),
    "disclaimed section": "== On chips\n\nThis section is non-normative.\n" + acme("void f();"),
    "sketch in the overview": "== Motivation\n\nOne might write:\n" + code("void f(int n);"),
    "note": "[NOTE]\n====\n" + acme("void f();") + "====",
    "shell": "```\n$ run(all);\n```\n\n[source,python]\n----\nint f(int n);\n----",
    "exposition only": acme("// Exposition only\nstruct s {};\nnamespace detail { void f(); }"),
    "core descriptor refined": table(
        "|Device descriptor |Return type |Description", "|`info::device::name` |`string` |Longer."
    ),
    "core property restated": "The table has new rows:\n"
    + table("|Property |Description", "|`property::no_init` |Discards."),
    "another extension's aspect": "sycl_ext_acme_base adds the aspect `ext_acme_base`.",
}


@pytest.mark.parametrize(("text", "expected"), SCOPES.values(), ids=SCOPES)
def test_declarations_are_found_and_placed(read, text, expected):
    extension = read(text)
    assert ids(extension) == expected
    assert extension.findings == ()


@pytest.mark.parametrize("text", NOT_API.values(), ids=NOT_API)
def test_other_code_declares_nothing(read, text):
    extension = read(text)
    assert (ids(extension), extension.findings) == ([], ())


def test_examples_are_kept_and_equivalent_bodies_are_not(read):
    extension = read(
        acme("int f();")
        + "_Effects:_ Equivalent to:\n"
        + code("return g();")
        + "== Example\n"
        + code("  int n = f();")
    )
    assert [example.code for example in extension.examples] == ["int n = f();"]
    assert [each.text for each in extension.requirements] == ["Equivalent to: `return g();`"]


def test_core_names_shown_for_context_are_left_out(read):
    extension = read(
        code("namespace sycl {\nenum class aspect { cpu, renamed_since, ext_acme_wide };")
        + code("class queue {\n  void wait();\n  void ext_acme_f();\n  bool has_lanes();\n};")
        + "Change from:\n"
        + code("void swap_all();")
        + "To these members of the `event` class:\n"
        + code("void swap_all();\nvoid ext_acme_g();")
    )
    assert ids(extension) == [
        "sycl::aspect::ext_acme_wide",
        "sycl::queue::ext_acme_f()",
        "sycl::queue::has_lanes()",
        "sycl::event::ext_acme_g()",
    ]
    assert all(each.extends_core and each.parent is None for each in extension.declarations)


def test_members_added_to_another_extensions_class(read):
    extension = read("This adds a member to the `lane_graph` class:\n" + code("void trim();"))
    assert ids(extension) == ["A::lane_graph::trim()"]
    assert (extension.declarations[0].kind, extension.declarations[0].extends_core) == (
        Kind.METHOD,
        True,
    )
    assert [finding.rule for finding in extension.findings] == ["scope-assumed"]


def test_a_class_is_not_made_a_member_of_itself(read):
    text = "These are the members of the `lane_set` class:\n" + code("class lane_set { int n; };")
    assert ids(read(text)) == ["A::lane_set", "A::lane_set::n"]


def test_sycl_kinds(read):
    extension = read(
        acme(
            """namespace info::device { struct width { using return_type = int; }; struct depth; }
            namespace info::kernel_device_specific { struct spills; }
            namespace property::queue { struct eager {}; }
            struct wide_key {};
            struct bank { static constexpr int most = 4; int value; };
            using bank_key = bank;"""
        )
        + table(
            "|Descriptor |Return type |Description",
            "|`depth` |`size_t` |Deep.",
            "|`ext::acme::info::platform::sizes<2>` |`id<2>` |Sizes.",
        )
    )
    assert [(d.name, d.kind, d.type, d.queried_class) for d in extension.declarations] == [
        ("width", Kind.INFO_DESCRIPTOR, "int", "sycl::device"),
        ("return_type", Kind.ALIAS, "int", None),
        ("depth", Kind.INFO_DESCRIPTOR, "size_t", "sycl::device"),
        ("spills", Kind.INFO_DESCRIPTOR, None, "sycl::kernel"),
        ("eager", Kind.PROPERTY, None, None),
        ("wide_key", Kind.PROPERTY, None, None),
        ("bank", Kind.PROPERTY, None, None),
        ("most", Kind.VARIABLE, "int", None),
        ("value", Kind.FIELD, "int", None),
        ("bank_key", Kind.ALIAS, "bank", None),
        ("sizes", Kind.INFO_DESCRIPTOR, "id<Dimensions>", "sycl::platform"),
    ]


def test_a_row_may_give_a_descriptors_template_parameters(read):
    row = "|`template <side Side>\n ext::acme::info::device::room` |`char` |`int` |Room."
    (room,) = read(table("|Descriptor |Input type |Return type |Description", row)).declarations
    assert (room.signature, room.type) == ("template <side Side> struct room", "int")


def test_a_placeholder_class_stands_for_each_real_one(read):
    extension = read(
        code(
            "namespace sycl {\n// T is any class with common reference semantics.\n"
            "class T { bool ext_acme_same(const T& other) const; };\n}"
        )
    )
    assert "sycl::queue::ext_acme_same(const queue&)const" in ids(extension)
    assert len(extension.declarations) == 6


def test_a_restatement_that_disagrees_is_still_the_same_overload(read):
    extension = read(
        acme("void f(int n);\nvoid f(id<1> i, int n);")
        + table(MEMBERS, "|`void f(size_t i, int n)` |Second.", "|`void f(int m)` |First.")
    )
    assert [[each.signature for each in d.restatements] for d in extension.declarations] == [
        ["void f(int m)"],
        ["void f(size_t i, int n)"],
    ]
    assert [each.text for each in extension.requirements] == ["First.", "Second."]


def test_ids_survive_respelling_and_reordering(read):
    one = "template <class T, int N> void f(const vec<T, N>& v, std::size_t n);"
    same = "template <typename U, int M>\nvoid f(sycl::vec<U,M> const &, const size_t count = 0);"
    twins = [
        "template <int N> int g();",
        "template <class T> int g();",
        "template <class T> T g();",
    ]
    before = ids(read(acme("\n".join([one, *twins]))))
    after = ids(read(acme("\n".join([*reversed(twins), same]))))
    assert before == after[::-1]
    assert before == [
        "A::f(const vec<T1,T2>&,size_t)",
        "A::g()<int>",
        "A::g()<typename>->int",
        "A::g()<typename>->T1",
    ]


def test_exposition_only_types_leave_no_trace(read):
    text = "struct token; // exposition only\n// For brevity.\nusing ids = id<2>;\ntoken f(ids i);"
    assert [each.signature for each in read(acme(text)).declarations] == [
        "__unspecified f(id<2> i)"
    ]


def test_an_operator_family_fills_in_its_result_too(read):
    text = "// OP is -, ~=, !\ntemplate <class T> auto operatorOP(T t) -> decltype(OP t);"
    assert [each.type for each in read(acme(text)).declarations] == ["decltype(-t)", "decltype(!t)"]


@pytest.mark.parametrize(
    "text",
    [
        acme("void f();\n#if SYCL_EXT_ACME_LANES >= 2\nvoid g();\n#endif"),
        acme("void f();\nvoid g(); // since version 2"),
        acme("void f(); (1)\nvoid g(); (2)") + "NOTE: (2) is available starting in revision 2.",
        acme("void f();")
        + "NOTE: What follows below was added in revision 2.\n"
        + acme("void g();"),
        acme("void f();\nvoid g();") + "`g` is available in version 2 and later.",
        table(
            "|Aspect |Since version |Description",
            "|`ext_acme_f` |1 |Old, as in SYCL 2020 revision 2 and later.",
            "|`ext_acme_g` |2 |New.",
        ),
    ],
)
def test_since(read, text):
    assert [each.since for each in read(text, versions=(1, 2)).declarations] == [1, 2]
