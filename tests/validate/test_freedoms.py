"""What an implementation is free to do is no failure, and nor is a spec's own fault."""
# ruff: noqa: E501

import pytest

from made_up import Case, check_case, run_cases


def member(name, spec, implementation):
    return Case(name, *(f"struct c {{\n{each}\n}};" for each in (spec, implementation)))


def as_written(name, code):
    return Case(name, code, code)


def undecided(name, spec, implementation, says, prose=""):
    return Case(name, spec, implementation, {"f": "inconclusive"}, says, prose)


T = "template <typename T>"
HERE = "const sycl::detail::location& = sycl::detail::location::here()"

# fmt: off
CASES = [
    as_written("unnamed_enum", "struct c { enum { a = 4, b }; };"),
    as_written("unnamed_struct", "struct c { struct { int n; } inner; };"),
    as_written("array_of_open_length", 'inline constexpr char name[] = "abc";'),
    as_written("enumerator_from_sibling", "enum class e : unsigned { a = 2, b = a | 1 };"),
    as_written("result_from_parameters", f"{T} auto f(T a, T b) -> decltype(a + b);"),
    as_written("sample_is_specialised", f"{T} constexpr bool v = false; template <> constexpr bool v<int> = true;"),
    as_written("type_of_a_value", "template <typename T, T V = T{}> struct c {};"),
    as_written("unary_template", "template <template <typename> class C> struct c {};"),
    as_written("function_as_argument", "template <auto* Func> void f();"),
    as_written("outside_its_class", f"{T} struct c {{ T get(); }}; template <typename V> V c<V>::get() {{ return {{}}; }}"),
    Case("initial_value_at_run_time", "struct c { int n = 3; };", "struct c { c(); int n; };"),
    Case("pack_of_other_things", "template <typename... P> void f(P... p);",
         "template <typename... P> auto f(P... p) -> decltype((p.apply(), ...));"),
    Case("abstract", *["struct c { c(); virtual int f() = 0; };"] * 2, {"c::c": "inconclusive"}, "abstract"),
    Case("inline_namespace", "void f();", "inline namespace v2 { void f(); }"),
    Case("using_declaration", "void f(int);", "namespace detail { void f(int); } using detail::f;"),
    Case("using_directive", "struct c {};", "namespace v1 { struct c {}; } using namespace v1;"),
    Case("namespace_alias", "namespace a { void f(); }", "namespace b { void f(); } namespace a = b;"),
    Case("extra_default", "void f(int n) noexcept;", f"void f(int count, {HERE}) noexcept;"),
    Case("by_reference", "void f(context c);", "void f(const context& c);"),
    Case("by_value", "void f(const int& n);", "void f(const int n);"),
    Case("more_const", "void f(void* p, context& c);", "void f(const void* const p, const context& c);"),
    Case("restrict", "void f(int* p, const int* q);", "void f(int* __restrict p, const int* __restrict q);"),
    Case("array", "void f(int a[4], const int (&b)[2]);", "void f(int* a, const int (&b)[2]);"),
    Case("function_pointer", "void f(void (*g)(int));", "using t = void(int); void f(t g);"),
    Case("typedefs", "size_t f(uint32_t n);", "using u = unsigned; auto f(u) -> decltype(sizeof 0);"),
    Case("stronger", "int f();", "[[nodiscard]] constexpr int f() noexcept { return 0; }"),
    Case("deprecated", "void f();", '[[deprecated("no")]] void f();'),
    Case("default_as_overload", "void f(int a, int b = 0);", "void f(int); void f(int, int);"),
    Case("overloads_as_default", "void f(int a); void f(int a, int b);", "void f(int, int = 0);"),
    Case("one_for_copy_and_move", "void f(const context&); void f(context&&);", "void f(context);"),
    Case("more_overloads", "void f(int);", "void f(int); void f(long); void f(char) = delete;"),
    Case("template_for_overloads", "int f(int); float f(float);", f"{T} T f(T x) {{ return x; }}"),
    Case("forwarding", "void f(context c, int n);",
         "void g(context, int); template <class... A> void f(A&&... a) { g(a...); }"),
    Case("deduced_result", "int f();", "inline auto f() { return 0; }"),
    Case("function_object", "int f(int);", "inline constexpr struct { int operator()(int) const; } f;"),
    Case("private_adapter", "void f(context c);",
         "namespace detail { struct any { any(context); }; } void f(detail::any);"),
    Case("hidden_friend", "struct c {}; int f(c x);", "struct c { friend int f(c) { return 0; } };"),
    Case("hidden_friend_template", f"struct c {{}}; {T} T f(c x);",
         f"struct c {{ {T} friend T f(c) {{ return {{}}; }} }};"),
    Case("friend_as_free", "struct c { friend int f(c x); };", "struct c {}; int f(c);"),
    Case("operator_as_friend", "struct c { bool operator==(const c&) const; };",
         "struct c { friend bool operator==(c, c) { return true; } };"),
    Case("operator_as_member", "struct c {}; c operator&(const c& a, const c& b);",
         "struct c { c operator&(const c&) const; };"),
    Case("operator_in_base", "struct c { friend bool operator==(const c&, const c&); };",
         "struct base { friend bool operator==(const base&, const base&); }; struct c : base {};"),
    member("copied_but_not_moved", *["c(const c&); c(const c&&) = delete; c& operator=(const c&); c& operator=(const c&&) = delete;"] * 2),
    Case("overloads_by_enable_if", *["enum class m { a, b, c }; template <m M> std::enable_if_t<M == m::a, int> f(); template <m M> std::enable_if_t<M == m::c, long> f();"] * 2),
    Case("class_alias", "class c { public: c(int); c next() const; };",
         f"namespace detail {{ {T} struct d {{ d(T); d next() const; }}; }} using c = detail::d<int>;"),
    Case("inherited", "struct c { using type = int; explicit constexpr c(int); static int f() noexcept; };",
         "struct b { using type = int; explicit constexpr b(int) {} static int f() noexcept; };"
         "struct c final : b { using b::b; };"),
    Case("sfinae", f"{T} T* f(T* p);", "template <class U> std::enable_if_t<std::is_object_v<U>, U*> f(U*);"),
    Case("sfinae_parameter", f"{T} T f(T x);", "template <class U, class = std::void_t<U>> U f(U);"),
    Case("constrained", f"{T} void f(T x);", f"{T} std::enable_if_t<std::is_floating_point_v<T>> f(T);",
         prose="_Constraints:_ `T` is a floating-point type."),
    Case("constrained_in_prose", f"{T} void f(T x);", f"{T} std::enable_if_t<std::is_pointer_v<T>> f(T);",
         prose="Here `T` must be an address."),
    Case("constrained_in_comment", f"// Available only for integers.\n{T} void f(T x);",
         f"{T} void f(T) {{ static_assert(std::is_integral_v<T>); }}"),
    Case("constrained_as_overloads", f"{T} T f(T x);", "float f(float); double f(double);",
         prose="_Constraints:_ `T` is `float` or `double`."),
    Case("enable_if_in_spec", "template <int Dimensions> std::enable_if_t<Dimensions == 2, int> f();",
         "template <int D> std::enable_if_t<D == 2, int> f();"),
    Case("groups", "template <typename Group> void f(Group g);", "template <int D> void f(group<D>);"),
    Case("own_class_as_argument", f"struct c {{ int n; }}; {T} void f(T x);",
         f"struct c {{ int n; }}; {T} auto f(T x) -> decltype(void(x.n));", prose="_Constraints:_ `T` has a count."),
    Case("packs", "template <typename... Args> void f(int n, Args&&... args);",
         "template <class... A> void f(int, A&&...);"),
    Case("pack_size", "template <int... Ns> struct c { using t = range<1 + sizeof...(Ns)>; };",
         "template <int... Ns> struct c { using t = range<1 + sizeof...(Ns)>; };"),
    Case("explicit_pack", "struct c { c(); template <typename... Args> explicit c(Args... args); };",
         "struct c { c(); template <class... A> explicit c(A...); };"),
    Case("converting_constructor", f"{T} struct c {{ template <typename U> explicit c(const c<U>& other); }};",
         f"{T} struct c {{ template <class U> explicit c(const c<U>&); }};"),
    Case("callable_named_t", f"{T} void f(T cgf);", f"{T} void f(T x) {{ x(); }}"),
    Case("member_for_one_size", "template <int N> struct c { void f(int); };",
         "template <int N> struct c { template <int M = N> std::enable_if_t<M == 1> f(int); };"),
    Case("enum_argument", "enum class e { a, b }; template <e E> int f();",
         "enum class e { a, b }; template <e E> int f() { static_assert(E == e::b); return 0; }",
         prose="_Mandates:_ `E` is not the first."),
    Case("class_more_defaults", f"{T} struct c {{ T f(const c& other) const; }};",
         "template <class U, class = void> struct c { U f(const c&) const; };"),
    Case("conditional_member", f"{T} struct c {{\n// Available only when T is a pointer.\nvoid f();\n}};",
         f"{T} struct c {{}}; {T} struct c<T*> {{ void f(); }};"),
    Case("nested", f"{T} struct c {{ enum class e {{ a }}; struct d {{ e f(T) const; }}; d g(); }};",
         f"{T} struct c {{ enum class e {{ a }}; struct d {{ e f(T) const; }}; d g(); }};"),
    Case("shadowed_core_name", "void f(sub_group g);", "struct sub_group {}; void f(sycl::sub_group);"),
    Case("immovable", "struct c { c(c&&) = delete; }; void f(c x);", "struct c { c(c&&) = delete; }; void f(c&);"),
    Case("move_only", "struct c { c(c&&); }; void f(c x) noexcept;", "struct c { c(c&&); }; void f(c) noexcept;"),
    Case("throwing_copy", "struct c { c(const c&); }; void f(const c& x) noexcept;",
         "struct c { c(const c&); }; void f(c) noexcept;"),
    Case("conditional_noexcept", f"{T} void f(T x) noexcept(sizeof(T) == 1);", f"{T} void f(T x);"),
    Case("unspecified", "using t = /* unspecified */; /* unspecified */ f(t x);", "using t = char; long f(char);"),
    Case("standard_library", "std::vector<int> f();", "}}}\n#include <vector>\nnamespace sycl { inline "
         "namespace _V1 { namespace ext::acme::n_standard_library { std::vector<int> f();"),
    Case("enum_freedoms", "enum class e : /* unspecified */ { a, b };", "enum class e : char { z, b = 9, a };"),
    Case("enum_alias", "enum class e { a = 1 };", "namespace detail { enum class d { a = 1 }; } using e = detail::d;"),
    Case("variable_reference", "inline constexpr int v = 2;", "constexpr int w = 2; inline constexpr const int& v = w;"),
    member("const_added", "int f();", "int f() const;"),
    member("static_added", "int f() const;", "static int f();"),
    member("both_references", "int f() const;", "int f() const&; int f() &&;"),
    member("implicit_members", "constexpr c() noexcept; c(const c&); c(c&&); c& operator=(const c&); ~c();", ""),
    member("defaulted_move", "c(const c&) = default; c(c&&) = default;", "c(const c&) = default;"),
    member("deleted_by_a_member", "c(const c&) = delete;", "struct m { m(m&&); } x;"),
    member("private_for_deleted", "c() = delete;", "private: c();"),
    member("explicit_beside_implicit", "explicit c(int); c(long);", "explicit c(int); c(long);"),
    member("explicit_conversion", "explicit operator bool() const; operator float() const;",
           "explicit operator bool() const; operator float() const;"),
    member("constructor_default", "c(); c(int n);", "c(int n = 0);"),
    member("constant_const", "static constexpr int v = 4;", "static const int v = 4;"),
    member("all_operators", "int operator()(int, int) const; c* operator->(); c operator-() const; c& operator--();",
           "int operator()(int, int) const; c* operator->(); c operator-() const; c& operator--();"),
    undecided("spec_names_nothing", "void f(no_such_type x);", "void f(int);", "The fault is the spec's"),
    undecided("spec_result_names_nothing", "no_such_type f();", "int f();", "The fault is the spec's"),
    undecided("spec_leaves_open", "void f(/* unspecified */ x);", "void f(int);", "leaves a type open"),
    Case("keyword_as_name", "void g(); enum class e { a, register };", "void g(); enum class e { a };",
         {"e::register": "inconclusive"}),
    Case("asserted_enum_argument", "enum class e { a, b }; template <e E> auto f();",
         "enum class e { a, b }; template <e E> auto f() { static_assert(E != e::a); }"),
    Case("namespace_with_attribute", "namespace a { void f(); }",
         "#define OLD(why)\nnamespace OLD(1) a {\n#if __cpp_lib_span\nvoid f();\n#endif\n}", {"a::f": "inconclusive"}),
    undecided("no_sample", "template <typename Thing> void f(Thing x);",
              f"{T} auto f(T x) -> decltype(x.rare());", "[samples]"),
    undecided("later_standard", "void f();", "#if __cplusplus >= 202002L\nvoid f();\n#endif", "later C++"),
    Case("switched_off", "void f(); void g();", "void g();\n#if 0\nvoid f();\n#endif", {"f": "fail"}),
    Case("reserved_name", "void count__lanes_used();", "void count_lanes_used();", {"count__lanes_used": "inconclusive"}, "reserves"),
]
# fmt: on


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return run_cases(tmp_path_factory.mktemp("freedoms"), CASES)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_no_false_alarm(case, results):
    check_case(case, results[case.name])
