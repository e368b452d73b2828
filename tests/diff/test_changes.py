import json

import pytest

import syclspec
from support import run_syclspec, source_block, write_spec


def in_namespace(code):
    return source_block(f"namespace sycl::ext::acme {{\n{code}\n}}")


def changes(tmp_path, old, new, status="supported", versions=(1,)):
    before = write_spec(tmp_path / "old" / status, old)
    after = write_spec(tmp_path / "new" / status, new, versions=versions)
    return syclspec.diff_specs(before, after).changes


def declaration_changes(tmp_path, old, new):
    found = changes(tmp_path, in_namespace(old), in_namespace(new))
    return [(change.kind, change.breaking) for change in found if change.what == "declaration"]


PLAIN = "template <class T> void f(T);"
HAS_A = "template <class T> concept c = requires(T t) { t.a(); };"
SAME = [
    ("constexpr int n = 1'000, m = 010;", "constexpr const int n = 1000, m = 8;"),
    ("static constexpr float x = 1.f;", "inline constexpr float x = 1.0F;"),
    ("static int f();", "int f();"),
    ("enum class e : int { a = 1 << 2, b };", "enum class e { a = 4, b = 5 };"),
    ("void f(property_list p = {});", "void f(property_list p = property_list{});"),
    ("void f(std::function<void(int lane)> g);", "void f(std::function<void(int)> g);"),
    (
        "template <class T> concept c = requires(T t) { t.a(); t.b(); };",
        "template <class T> concept c = requires(T u) { u.b(); u.a(); };",
    ),
    (
        "template <class T> concept c = a<T>; template <class T> requires a<T> void f(T);",
        "template <class T> concept c = a<T>; template <c T> void f(T);",
    ),
    (
        "template <class T> typename std::enable_if<a<T>, T>::type f(T);",
        "template <class T, std::enable_if_t<a<T>>* = nullptr> T f(T);",
    ),
    ("void f(int count);", "void f(int n);"),
    ("void f(int count);", "void  f( const int count );"),
    ("std::size_t f(const sycl::device& d);", "size_t f(device const &d);"),
    ("template <class T> T f(T* p);", "template <typename Item> Item f(Item* p);"),
    ("void f(int); void f(float);", "void f(float); void f(int);"),
    ("struct s { int f(); };", "class s { public: int f(); };"),
    ("enum class e { a = 1, b };", "enum class e { a = 0x1, b = 2 };"),
    ("template <class T> struct s { T f(T); };", "template <class U> struct s { U f(U); };"),
    ("using t = int;", "typedef int t;"),
    ("struct s { operator size_t(); };", "struct s { operator std::size_t(); };"),
    ("constexpr int n = 4;", "constexpr int n{4};"),
    ("void f(int a[]);", "void f(int* a);"),
    ("void f(sycl::ext::oneapi::mode m);", "void f(oneapi::mode m);"),
    ("struct s {}; void f(s);", "struct s {}; void f(::sycl::ext::acme::s);"),
    ("using p = int*; void f(const p&);", "using p = int*; void f(int* const&);"),
    (
        "template <class T> using v = std::vector<T>; v<int> f();",
        "template <class T> using v = std::vector<T>; std::vector<int> f();",
    ),
    ("struct s { using t = int; t f(); };", "struct s { using t = int; int f(); };"),
    ("template <class T> struct s { s f(); };", "template <class T> struct s { s<T> f(); };"),
    ("void f(std::integral auto n);", "template <class T> requires std::integral<T> void f(T n);"),
]
COMPATIBLE = [
    ("void f(int a);", "void f(int a, int b = 0);"),
    ("void f(int a);", "void f(int a = 1);"),
    ("void f(int* a);", "void f(const int* a);"),
    ("void f(device d);", "void f(const device& d);"),
    ("void f();", "int f();"),
    ("void f();", "void f() noexcept;"),
    ("void f();", "[[deprecated]] void f();"),
    ("struct s { int f(); };", "struct s { int f() const; };"),
    ("struct s { explicit s(int); };", "struct s { s(int); };"),
    ("void f(int); void f(char*);", "void f(int, int b = 0); void f(char*);"),
    ("template <class T> void f(T);", "template <class T, int N = 1> void f(T);"),
    ("using t = /* unspecified */;", "using t = int;"),
    ("void f(int n);", "template <class T> void f(const T& n);"),
    ("template <class T> void f();", "template <class T> void f() noexcept(a<T>);"),
    ("template <class T> void f() noexcept(a<T>);", "template <class T> void f() noexcept(b<T>);"),
    ("consteval int f();", "constexpr int f();"),
    (
        "template <class T> requires a<T> && b<T> void f();",
        "template <class T> requires b<T> void f();",
    ),
    ("template <class T> concept c = a<T>;", "template <class T> concept c = a<T> || b<T>;"),
    ("struct s { s operator+(s) const; };", "struct s { friend s operator+(const s&, s); };"),
    ("struct s {}; bool operator<(s, s);", "struct s { friend bool operator<(s, s); };"),
    ("struct s { friend void f(s); };", "struct s {}; void f(s);"),
]
BREAKING = [
    ("void f(sycl::sub_group g);", "void f(sycl::khr::sub_group g);"),
    ("using t = int; void f(t);", "using t = long; void f(t);"),
    ("void f(int& n);", "template <class T> void f(T n);"),
    ("template <class T> void f() noexcept;", "template <class T> void f() noexcept(a<T>);"),
    ("template <class T> void f() noexcept(a<T>);", "template <class T> void f();"),
    ("struct s { s(int); };", "struct s { explicit(N > 1) s(int); };"),
    ("consteval int f(); constexpr int g();", "consteval int f(); consteval int g();"),
    ("template <a T> void f(T);", "template <a T> void f(T) requires b<T>;"),
    ("template <class T> concept c = a<T>;", "template <class T> concept c = a<T> && b<T>;"),
    ("void f();", "void f(); // C++23"),
    ("void f();", "#ifdef __SYCL_DEVICE_ONLY__\nvoid f();\n#endif"),
    ("struct s { int a; int b; };", "struct s { int b; int a; };"),
    ("struct s {}; void f(s);", "struct s { friend void f(s); };"),
    (
        "struct s { s(int); friend s operator+(s, s); };",
        "struct s { s(int); s operator+(s) const; };",
    ),
    ("void f(int a);", "void f(int a, int b);"),
    ("void f(int a, int b = 0);", "void f(int a);"),
    ("void f(int a = 1);", "void f(int a);"),
    ("void f(int a = 1);", "void f(int a = 2);"),
    ("void f(const int* a);", "void f(int* a);"),
    ("void f(int& a);", "void f(int a);"),
    ("void f(int a, float b);", "void f(float b, int a);"),
    ("int f();", "float f();"),
    ("void f() noexcept;", "void f();"),
    ("constexpr int f();", "int f();"),
    ("struct s { int f() const; };", "struct s { int f(); };"),
    ("struct s { static int f(); };", "struct s { int f(); };"),
    ("struct s { s(int); };", "struct s { explicit s(int); };"),
    ("struct s { s(const s&); };", "struct s { s(const s&) = delete; };"),
    ("struct s : device {};", "struct s {};"),
    ("struct s {};", "struct s final {};"),
    ("enum class e { a = 1 };", "enum class e { a = 2 };"),
    ("template <class T> void f();", "template <int T> void f();"),
    ("using t = int;", "using t = long;"),
]


@pytest.mark.parametrize(("old", "new"), SAME)
def test_another_spelling_is_no_change(tmp_path, old, new):
    assert syclspec.load(write_spec(tmp_path, in_namespace(old))).declarations
    assert changes(tmp_path, in_namespace(old), in_namespace(new)) == ()


@pytest.mark.parametrize(("old", "new"), COMPATIBLE)
def test_compatible_change(tmp_path, old, new):
    assert declaration_changes(tmp_path, old, new) == [("changed", False)]


@pytest.mark.parametrize(("old", "new"), BREAKING)
def test_breaking_change(tmp_path, old, new):
    assert declaration_changes(tmp_path, old, new) == [("changed", True)]


def test_overloads_come_and_go_by_themselves(tmp_path):
    one, two = "void f(int);", "void f(int); void f(char*);"
    assert declaration_changes(tmp_path / "a", one, two) == [("added", False)]
    assert declaration_changes(tmp_path / "b", two, one) == [("removed", True)]


@pytest.mark.parametrize(
    ("old", "new", "breaks"),
    [
        ("void f(int); void f(int, int);", "void f(int, int b = 0);", False),
        ("void f(int, int b = 0);", "void f(int); void f(int, int);", False),
        ("void f(int, int b = 0);", "long f(char*); void f(int, int);", True),
        ("int f(int); int f(int, int);", "long f(int, int b = 0);", True),
        ("struct s { int f(); int f() const; };", "struct s { int f(); };", True),
        ("struct s {};", "struct s { s(const s&) = delete; };", True),
        ("struct s { s(); };", "struct s { s(); s(char*) = delete; };", False),
        ("struct s {};", "struct s { s(int); };", True),
        ("struct s {};", "struct s { s(int n = 0); };", False),
        ("struct s { s(); s(const s&); ~s(); };", "struct s { s(); };", False),
        ("struct s { s(); s(int); };", "struct s { s(int); };", True),
        ("struct s { s(); };", "struct s { s(); s(s&&); };", True),
        ("struct s { s(); };", "struct s { s(); s(s&&) = delete; };", True),
        ("struct s { int a; };", "struct s { int a; std::unique_ptr<int> p; };", True),
        ("struct s { int a; };", "struct s { int a; const int b = 1; };", True),
        ("struct b { b(int); }; struct s {};", "struct b { b(int); }; struct s : b {};", True),
        ("struct s { int a; };", "struct s { int a; int b; };", False),
        ("struct s { int a; };", "struct s { int b; int a; };", True),
        ("struct s { int a; };", "struct s { s(); int a; };", True),
        ("struct s { int a; };", "struct s { s(); s(int a); int a; };", False),
        ("struct s { int f(); };", "struct b { int f(); }; struct s : b {};", False),
        ("struct s { int f(); };", "struct b { long f(); }; struct s : b {};", True),
        ("struct s : device {};", "struct b : device {}; struct s : b {};", False),
        ("struct s { int f(); };", "struct s { friend int f(s); };", True),
        ("int f(int);", "using n = int; n f(n);", False),
        ("struct a { a(int); }; a f();", "struct b { b(int); }; using a = b; b f();", False),
        ("struct a { int f(); };", "struct b {}; using a = b;", True),
        ("using a = b; using b = a; a f();", "using a = b; using b = a; a f(); b g();", False),
        ("struct s {};", "struct s { virtual void f() = 0; };", True),
        ("struct s { s(); };", "struct s { s(); private: s(const s&); };", True),
        ("void f(int a);", "void f(int a); void f(int a, int b = 0);", True),
        ("void f(int a, int b = 0);", "void f(int a, int b = 0); void f(int a);", True),
        ("void f(int a);", "void f(int a); void f(int a, int b);", False),
        (
            "void f(int); void f(char*, int);",
            "template <class T> void f(T); template <class T> void f(char*, T);",
            False,
        ),
        (
            "template <std::integral T> void f(T);",
            "template <class T> requires std::is_arithmetic_v<T> void f(T);",
            False,
        ),
        ("void f();", "void f(); struct s { virtual void g() = 0; };", False),
        (PLAIN, "template <class T, class = std::enable_if_t<a<T>>> void f(T);", True),
        (PLAIN, "template <class T, std::enable_if_t<a<T>, int> = 0> void f(T);", True),
        (PLAIN, "template <class T> std::enable_if_t<a<T>> f(T);", True),
        ("template <class T, class = std::enable_if_t<a<T>>> void f(T);", PLAIN, False),
        ("template <class T> std::enable_if_t<a<T>> f(T);", PLAIN, False),
        (HAS_A, HAS_A.replace("t.a();", "t.a(); t.b();"), True),
        (HAS_A.replace("t.a();", "t.a(); t.b();"), HAS_A, False),
        (
            "template <class T> requires std::is_integral<T>::value void f(T);",
            "template <std::integral T> void f(T);",
            False,
        ),
        (
            "template <class T> concept c = c<T> && c<T*>;",
            "template <class T> concept c = c<T> && c<T*>; template <c T> void f(T);",
            False,
        ),
        ("struct s {};", "template <class T = int> struct s {};", True),
        ("using t = int;", "template <class T = int> using t = T;", True),
        ("void f(int, int);", "template <class T> void f(T, T);", True),
        ("void f(int n = 0);", "template <class T> void f(T n = 0);", True),
        ("const int n = 4;", "constexpr int n = 4;", False),
        ("int n = 4;", "constexpr int n = 4;", True),
        ("struct s { static int f(); };", "struct s { int f(); };", True),
        ("void f(std::string&&);", "void f(std::string);", False),
        ("void f(std::string&&);", "void f(const std::string&);", False),
        ("template <class T> void f(T&&);", PLAIN, True),
        ("void f(const std::unique_ptr<int>&);", "void f(std::unique_ptr<int>);", True),
        ("struct s { s(s&&); }; void f(const s&);", "struct s { s(s&&); }; void f(s);", True),
        ("void f(device);", "void f(device); void f(const device&);", True),
        ("void f(const device&);", "void f(const device&); void f(device&&);", False),
        ("void f(int*);", "void f(int*); void f(const int*);", False),
        ("void f(const device&);", "void f(const device&); void f(device&&) = delete;", True),
        ("void f(long);", "void f(long); void f(float) = delete;", True),
        ("void f(long);", "void f(long); void f(queue) = delete;", False),
        ("struct s {};", "struct s { ~s() = delete; };", True),
        ("struct s { void f(); };", "struct s { void f() &; void f() &&; };", False),
        ("struct s { void f(); };", "struct s { void f() &; void f() && = delete; };", True),
        ("struct s { void f() const; };", "struct s { void f() const&; };", False),
        ("struct s { int f(); int f() const; };", "struct s { int f() const; };", False),
        ("struct s { int f(); int f() const; };", "struct s { long f(); int f() const; };", True),
        ("struct s { virtual void f(); };", "struct s { virtual void f() const; };", True),
        ("struct s { virtual void f(); };", "struct s { virtual void f() noexcept; };", True),
        ("struct s { virtual void f(); };", "struct s { virtual void f(int n = 0); };", True),
        ("struct s { virtual void f(int); };", "struct s { virtual void f(int n = 0); };", False),
        ("struct b {}; struct s { int a; };", "struct b {}; struct s : b { int a; };", True),
    ],
)
def test_what_counts_is_whether_programs_still_compile(tmp_path, old, new, breaks):
    found = declaration_changes(tmp_path, old, new)
    assert found
    assert any(breaking for _, breaking in found) == breaks


def test_an_inserted_enumerator_moves_only_values_that_were_promised(tmp_path):
    stated = declaration_changes(tmp_path / "a", "enum e { a = 1, c };", "enum e { a = 1, b, c };")
    assert stated == [("added", False), ("changed", True)]
    free = declaration_changes(tmp_path / "b", "enum e { a, c };", "enum e { a, b, c };")
    assert free == [("added", False)]


def test_layout_and_parameter_names_in_a_clause_are_no_change(tmp_path):
    old = in_namespace("int f(int count);") + "\n_Returns:_ Twice `count`.\n"
    new = in_namespace("int f(int n);") + "\n_Returns_: twice\n`n`\n"
    assert changes(tmp_path, old, new) == ()


@pytest.mark.parametrize(
    ("clauses", "expected"),
    [
        ("_Returns:_ A number of lanes.", [("changed", False)]),
        ("", [("removed", False)]),
        ("_Returns:_ The lanes.\n\n_Throws:_ Nothing.", [("added", False)]),
        ("_Preconditions:_ `n` is even.\n\n_Returns:_ The lanes.", [("added", True)]),
    ],
)
def test_requirements(tmp_path, clauses, expected):
    code = in_namespace("int f(int n);")
    found = changes(tmp_path, f"{code}\n_Returns:_ The lanes.\n", f"{code}\n{clauses}\n")
    assert [(c.kind, c.breaking) for c in found if c.what == "requirement"] == expected


@pytest.mark.parametrize(
    ("status", "versions", "flagged"),
    [("supported", (1,), True), ("supported", (1, 2), False), ("experimental", (1,), False)],
)
def test_new_api_needs_a_new_version(tmp_path, status, versions, flagged):
    old, new = in_namespace("void f();"), in_namespace("void f(); void g();")
    found = changes(tmp_path, old, new, status, versions)
    assert any(change.kind == "unversioned" for change in found) == flagged


@pytest.mark.parametrize(
    ("status", "code"), [("supported", 1), ("experimental", 0), ("proposed", 0)]
)
def test_only_a_stable_extension_fails_by_a_break(tmp_path, status, code):
    write_spec(tmp_path / "old" / status, in_namespace("void f(); void g();"))
    write_spec(tmp_path / "new" / status, in_namespace("void f();"))
    run = run_syclspec("diff", "old", "new", "--format", "json", cwd=tmp_path)
    (change,) = json.loads(run.stdout)["changes"]
    assert (change["subject"], change["breaking"]) == ("sycl::ext::acme::g", True)
    assert run.returncode == code


def test_folders_pair_by_name_and_an_unreadable_spec_is_not_called_removed(tmp_path):
    code = in_namespace("void f();")
    write_spec(tmp_path / "old/proposed", code)
    write_spec(tmp_path / "new/supported", code)
    write_spec(tmp_path / "old/supported", code, "sycl_ext_acme_gone")
    write_spec(tmp_path / "old/supported", code, "sycl_ext_acme_bad")
    write_spec(tmp_path / "new/supported", code, "sycl_ext_acme_bad").write_bytes(b"\xff\xfe")
    report = syclspec.diff_specs(tmp_path / "old", tmp_path / "new")
    assert [(c.subject, c.what, c.breaking) for c in report.changes] == [
        ("sycl_ext_acme_lanes", "status", False),
        ("sycl_ext_acme_gone", "extension", True),
    ]
    assert syclspec.exit_status(report) == 2


def test_version_2_of_the_mask_only_adds(shared, corpus_spec):
    name = "sycl_ext_oneapi_sub_group_mask"
    report = syclspec.diff_specs(shared / f"corpus/history/{name}.asciidoc", corpus_spec(name))
    constructors = [c for c in report.changes if c.subject.endswith("mask::sub_group_mask")]
    assert [(c.kind, c.breaking) for c in constructors] == [("added", False)] * 4
    assert syclspec.exit_status(report) == 0
