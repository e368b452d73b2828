import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from syclspec.cpp import constraints, format_signature
from syclspec.cpp.entities import TooDeepError
from syclspec.cpp.synopsis import MAX_NESTING, read_synopsis


def entities(code):
    return [inner for entity in read_synopsis(code).entities for inner in entity.walk()]


def signatures(code):
    return [format_signature(each.declaration) for each in entities(code) if not each.hidden]


VALID = [
    "void f()",
    "static constexpr size_t f(const T& a, int b = 1) noexcept",
    "bool operator()(id<1> i) const &",
    "T& operator[](size_t i) &&",
    "lane& operator<<=(size_t n)",
    "bool operator<(const lane&) const",
    "void* operator new[](size_t n)",
    "explicit operator bool() const",
    "operator group<N>() const",
    "operator const T&() const",
    "explicit lane(int n = -1)",
    "virtual ~lane() = default",
    "virtual int f() const noexcept = 0",
    'extern "C" void f(int n)',
    "void f(void (lane::*member)(int) const)",
    "lane(const lane&) = delete",
    "friend bool operator==(lane a, lane b)",
    "[[deprecated]] void f()",
    "[[nodiscard]] int f()",
    "class lane final : base",
    "int printf(const char* format, ...)",
    "void f(void (*callback)(int), int (&data)[4])",
    "void f(const std::function<void(handler&)>& g = {})",
    "void f(range<2> r = range<2>{1, 2}, int n = g(1, 2))",
    "template <typename... Ts> void f(Ts&&... values)",
    "template <typename... Ts> void f(Ts...)",
    "template <int... Ns, typename = void, auto* F = nullptr> void f()",
    "template <template <typename> class C, typename T = C<int>> void f(T t)",
    "template <typename T> std::enable_if_t<(sizeof(T) == 4 || is_x<T>), id<1>> f()",
    "template <typename T, std::enable_if_t<is_x<T>, int> = 0> void f(T t)",
    "template <typename T> typename T::template rebind<int> f(decltype(T::x) y)",
    "template <> void f<int>(int n)",
    "template <typename T> box(T t) -> box<T>",
    "template <int N> inline constexpr key::value_t<N> width",
    "template <typename T> inline constexpr bool is_x<box<T>> = true",
    "static constexpr int bits = 1 << 5",
    "unsigned long long counts[4]",
    "using callback = void(*)(int)",
    "template <typename T> using ptr = multi_ptr<T, space::global>",
    "template <typename T> struct trait<box<T>> : std::true_type",
    "enum class mode : std::uint8_t",
    "void f(int lane::* field, T* const* p)",
    "template <typename T> concept lane = std::integral<T> && (sizeof(T) > 1)",
    "template <typename T> concept sized = requires (T t){t.size();}",
    "template <typename T> requires requires (T t){t.size();} void f(T t)",
    "template <std::integral T, std::convertible_to<int>... Us> void f(T t)",
    "template <int N> requires (N > 1) || small<N> struct box",
    "lane(const lane&) requires (N > 1) = default",
    "template <typename T> explicit(wide<T>) lane(T t) noexcept(noexcept(T(t)))",
    "static consteval int f(const auto& a, std::integral auto... b)",
    "friend auto operator<=>(const lane&, const lane&) = default",
    "void f(callback c = [](int n){return n;}, int m = g() ? 1 : 2)",
    "template <int N> requires (N != 0 && N < 4) void f(int a, int b = N >> 1)",
    "template <typename T> concept wide = size_v<T> > 1",
    "template <auto Tag = []{}> void f()",
]


@pytest.mark.parametrize("code", VALID)
def test_valid_cpp_comes_back_as_written(code):
    body = " {}" if " : " in code and "?" not in code else ""
    assert signatures(f"{code}{body};") == [code]
    assert not read_synopsis(f"{code}{body};").faults


OPEN = "__unspecified"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("/* unspecified */ f();", [f"{OPEN} f()"]),
        ("template <class T>\n/*return-type*/\nf(T t);", [f"template <typename T> {OPEN} f(T t)"]),
        ("/* ... */ operator[](int i);", [f"{OPEN} operator[](int i)"]),
        ("static constexpr /* see below */ get();", [f"static constexpr {OPEN} get()"]),
        ("/* Waits. */ void f(int /* count */);", ["void f(int)"]),
        ("void f(/* unspecified */ tag, int n);", [f"void f({OPEN} tag, int n)"]),
        ("using t = /* anything */;", [f"using t = {OPEN}"]),
        ("using t = implementation-defined;", [f"using t = {OPEN}"]),
        ("using t = [implementation defined];", [f"using t = {OPEN}"]),
        ("using t = ...;", [f"using t = {OPEN}"]),
        ("using t = box<T, /* merged */>;", [f"using t = box<T, {OPEN}>"]),
        ("constexpr __unspecified__<N> v;", [f"constexpr {OPEN} v"]),
        ("constexpr /* its class */<N> v;", [f"constexpr {OPEN} v"]),
        ("floating-point-type f();", [f"{OPEN} f()"]),
        ("enum class e : /*any*/ { a };", [f"enum class e : {OPEN}", "a"]),
        ("enum e { unspecified, b = 1, ... };", ["enum e", "unspecified", "b = 1"]),
        ("enum e {\n a\n ...\n b, // ...\n c = a }", ["enum e", "a", "b", "c = a"]),
        ("struct s {\n ...\n int n;\n [...]\n};", ["struct s", "int n"]),
        ("struct s : /* unspecified */ {};", ["struct s"]),
        (
            "void f()\nconst T& g() const\n~s()\nint h()",
            ["void f()", "const T& g() const", "~s()", "int h()"],
        ),
        ("int f()\n  const\n  noexcept;", ["int f() const noexcept"]),
        ("using a = b<c>\nusing d = e\nvoid f();", ["using a = b<c>", "using d = e", "void f()"]),
        ("struct a {}\nstruct b {}\nvoid f();", ["struct a", "struct b", "void f()"]),
        ("s(int v) : a(v), b{v} {}\nint a;", ["s(int v)", "int a"]),
        (
            "void f() noexcept(N > 1); void g() noexcept(true);",
            ["void f() noexcept(N > 1)", "void g() noexcept"],
        ),
        ("auto f() ->\n  box<T>;\nbox(int) ->\n box<int>;", ["box<T> f()", "box(int) -> box<int>"]),
        ("using f = auto(int) -> unsigned __int128;", ["using f = unsigned __int128(int)"]),
        ("using f = R (__regcall*)(A...);", ["using f = R(*)(A...)"]),
        ("int f(this const s& self, int n);", ["int f(int n) const &"]),
        ('extern "C" ACME_SYCL_EXTERNAL float f();', ['extern "C" float f()']),
        ("auto f() const -> int;", ["int f() const"]),
        (
            "template <class T>\nrequires a<T> && (N > 1)\nvoid f();",
            ["template <typename T> requires a<T> && (N > 1) void f()"],
        ),
        ("void f()\n  requires a<T> &&\n b<T>;", ["void f() requires a<T> && b<T>"]),
        ("concept c =\n a<T> &&\n b<T>;", ["concept c = a<T> && b<T>"]),
        ("ACME_EXPORT a::b<c> f();\nRESULT_T g();", ["a::b<c> f()", "RESULT_T g()"]),
        ("void f(T const& t) throw() override;", ["void f(const T& t) noexcept"]),
        ("namespace a { using sycl::target; }", ["using target = sycl::target"]),
        ('__SYCL_DEPRECATED("old")\nSYCL_EXTERNAL void f();', ["[[deprecated]] void f()"]),
        ("typedef struct { int n; } s; typedef int i;", ["struct s", "int n", "using i = int"]),
        ("struct s { union { int a; float b; }; };", ["struct s", "int a", "float b"]),
        (
            "size_t a\nunsigned int b\nbox<T> *c\nint d;",
            ["size_t a", "unsigned int b", "box<T>* c", "int d"],
        ),
        ("static const unsigned int\nf(const T\n t);", ["static const unsigned int f(const T t)"]),
        (
            "template <int N = A ? 1 : /* any */> struct s;",
            [f"template <int N = A ? 1 : {OPEN}> struct s"],
        ),
        ("void put-back(); // exposition only", []),
        ("int (*f(int id))(long);", ["auto f(int id) -> int(*)(long)"]),
        ("template <int N> if_t<N < 4> f();", ["template <int N> if_t<(N < 4)> f()"]),
        ('extern "C" { void f(); }', ['extern "C" void f()']),
        ("extern template void f<int>(int);", []),
        ("struct s { unsigned a : 1; unsigned : 0; };", ["struct s", "unsigned a"]),
        ("struct t {} inline constexpr tag;", ["struct t", "inline constexpr t tag"]),
        ("inline constexpr struct t {} tag;", ["struct t", "inline constexpr t tag"]),
        ("typedef struct s {} t;", ["struct s", "using t = s"]),
        ("struct s { struct { int n; } inner; };", ["struct s", f"{OPEN} inner"]),
        (
            "enum { a = 2, b };",
            ["static constexpr auto a = 2", "static constexpr auto b = a + 1"],
        ),
        ("int a = 1, b;", ["int a = 1", "int b"]),
        ("constexpr tag t{};", ["constexpr tag t = {}"]),
        ("class s { int a; public: int b; private: int c d e; };", ["class s", "int b"]),
        ("class s { void f(); friend class t; using base::base; };", ["class s", "void f()"]),
        ("void f(); // exposition only\nvoid g();", ["void g()"]),
        (
            "#define A(x, ...) x\n#define B()\n#define C 1",
            ["#define A(x, ...) x", "#define B()", "#define C 1"],
        ),
        ("#if 0\nvoid f();\n#else\nvoid g();\n#endif", ["void g()"]),
        ("namespace a {\nclass s {\npublic:\n void f();\n ...", ["class s", "void f()"]),
        ("void\u00a0f(int\tn);", ["void f(int n)"]),
    ],
)
def test_pseudo_code_is_read_without_complaint(code, expected):
    assert signatures(code) == expected
    assert not read_synopsis(code).faults


@pytest.mark.parametrize(
    ("code", "meant"),
    [
        ("template <typename Ts...> void f();", "template <typename... Ts> void f()"),
        ("void f(Ts&& values...);", "void f(Ts&&... values)"),
        ("void f(const T& &value);", "void f(const T& value)"),
        ("void f(box<T>, U>);", "void f(box<T>, U)"),
        ("void f(int n,);", "void f(int n)"),
        ("void f(size_t *a\n const T& b);", "void f(size_t* a, const T& b)"),
        ("void f(sycl:queue q);", "void f(sycl::queue q)"),
        ("template <typename T>> void f();", "template <typename T> void f()"),
    ],
)
def test_a_slip_is_mended_and_reported(code, meant):
    assert signatures(code) == [meant]
    assert [fault.certain for fault in read_synopsis(code).faults] == [True]


BROKEN = [
    "void f(int n;",
    "int lane-count();",
    "int int x y;",
    "template <int N void f();",
    "using t = ;",
    f"int {'*' * 3000} a[2];",
]


@pytest.mark.parametrize("broken", BROKEN)
def test_a_broken_declaration_does_not_lose_its_neighbours(broken):
    code = f"struct s {{\n  void before();\n  {broken}\n  void after();\n}};\nvoid last();"
    assert signatures(code) == ["struct s", "void before()", "void after()", "void last()"]
    assert [(fault.at.line, fault.certain) for fault in read_synopsis(code).faults] == [(2, False)]


def test_a_function_with_a_broken_parameter_is_reported_and_kept():
    code = "template <class T> T f(T a b, int n = 1) const;"
    assert signatures(code) == [f"template <typename T> T f({OPEN}, int n = 1) const"]
    assert len(read_synopsis(code).faults) == 1


def test_callouts_and_comments_go_to_their_declarations():
    code = """
    // Only for lanes.
    template <typename T>   (1)
    void f(T t)
    void f(int n,           (2)
           int m);
    void f();  // (3) The plain one.
    void f(char c); <4>
    int n = (5)
    """
    assert [(each.callouts, each.comment) for each in entities(code)] == [
        (("1",), "Only for lanes."),
        (("2",), ""),
        (("3",), "The plain one."),
        (("4",), ""),
        ((), ""),
    ]


def test_since_follows_the_tests_of_the_specs_own_macro():
    code = """
    #if SYCL_EXT_A >= 2
    int two;
    #if SYCL_EXT_A > 2 && defined(OTHER)
    int three;
    #endif
    int two_again;
    #else
    int one;
    #endif
    #if SYCL_EXT_A < 4
    int one_again;
    #else
    int four;
    #endif
    #if SYCL_EXT_AB >= 5
    int unrelated;
    #endif
    """
    found = read_synopsis(code, "SYCL_EXT_A").entities
    assert [each.declaration.since for each in found] == [2, 3, 2, 1, 1, 4, 1]


def test_inline_namespaces_are_left_out_and_qualifiers_kept():
    (entity,) = entities("namespace a::b { inline namespace v1 { void c<T>::d::f(); } }")
    assert (entity.namespace, entity.qualifier) == (("a", "b"), ("c", "d"))


@pytest.mark.parametrize("opening", ["namespace a {", "struct s {"])
def test_nesting_is_limited(opening):
    read_synopsis(opening * MAX_NESTING)
    with pytest.raises(TooDeepError):
        read_synopsis(opening * (MAX_NESTING + 1))


PIECES = (
    "template typename class struct enum namespace using typedef operator const requires friend"
)
PIECES += (
    " noexcept decltype void int T f ( ) < > { } [ ] ; : :: , = ... ~ & * -> /*a*/ /* // # 1 (1)"
)
PIECES += " concept explicit && public #if #else #endif #define \" ' $ operator() unspecified"


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*PIECES.split(), "\n"]), max_size=14).map(" ".join))
def test_any_text_is_read_and_every_line_exists(code):
    synopsis = read_synopsis(code)
    lines = [each.declaration.line for each in entities(code)]
    lines += [fault.at.line for fault in synopsis.faults]
    assert all(0 <= line <= code.count("\n") for line in lines)


@given(st.lists(st.sampled_from([code for code in VALID if "(" in code]), max_size=6), st.data())
def test_semicolons_and_broken_neighbours_make_no_difference(codes, data):
    endings = st.sampled_from([";", "", "; (1)", " // a remark", ";\nint int x y;"])
    text = "\n".join(code + data.draw(endings) for code in codes)
    assert signatures(text) == codes


def test_a_constructor_keeps_an_initialiser_list_that_is_all_of_its_definition():
    found = entities("s(int v) : a(v) {}\ns(char v) : a(v) { check(); }")
    assert [each.declaration.value for each in found] == ["a(v)", None]


@pytest.mark.parametrize(
    ("code", "standard", "device_only"),
    [
        ("void f(); // C++23", 23, False),
        ("// Available only in C++20 or later.\nvoid f();", 20, False),
        ("void f(); // Like the C++20 function of this name.", 17, False),
        ("void f(); // until C++20", 17, False),
        ("#if __cplusplus > 201703L\nvoid f();\n#endif", 20, False),
        ("#if __cplusplus >= 201703L\nvoid f();\n#endif", 17, False),
        ("#if __cplusplus < 202302L\n#else\nvoid f();\n#endif", 23, False),
        ("#if defined(__cpp_lib_mdspan) && A\nvoid f();\n#endif", 23, False),
        ("#if __has_include(<span>)\nvoid f();\n#endif", 20, False),
        ("#if __cplusplus >= 202002L || A\nvoid f();\n#endif", 17, False),
        ("#ifdef __SYCL_DEVICE_ONLY__\nvoid f();\n#endif", 17, True),
        ("#ifndef __SYCL_DEVICE_ONLY__\nvoid f();\n#endif", 17, False),
        ("#if !defined(__SYCL_DEVICE_ONLY__)\n#else\nvoid f();\n#endif", 17, True),
        ("// since C++23\nstruct s {\n void f();\n};", 23, False),
        ("void f(auto x);", 20, False),
        ("template <class T> void f() noexcept(a<T>);", 17, False),
    ],
)
def test_the_standard_and_the_side_that_have_a_declaration(code, standard, device_only):
    declaration = entities(code)[-1].declaration
    assert (declaration.standard, declaration.device_only) == (standard, device_only)


@pytest.mark.parametrize(
    ("code", "demanded"),
    [
        ("template <std::integral T> struct s;", ["std::integral<T>"]),
        ("template <Lane<4> L> void f(const L& lane);", ["Lane<L, 4>"]),
        ("template <class T> concept C = true; template <C... T> struct s;", ["(C<T> && ...)"]),
        ("template <mode M> void f(box<M> b);", []),
        ("template <class T> requires a<T> void f() requires b<T>;", ["a<T>", "b<T>"]),
    ],
)
def test_a_concept_is_told_from_the_type_of_a_value(code, demanded):
    assert constraints(entities(code)[-1].declaration) == demanded


def test_faults_and_comments_have_exact_ranges():
    synopsis = read_synopsis("// Only if N > 1.\nint f(int n,); (1) // Fast.\n  int int\tx y;")
    assert [(each.start, each.end, each.lost) for each in synopsis.faults] == [
        ((1, 11), (1, 13), False),
        ((2, 2), (2, 13), True),
    ]
    (entity,) = synopsis.entities
    assert (entity.start, entity.name_start, entity.end) == ((1, 0), (1, 4), (1, 14))
    assert [(each.text, each.start, each.end) for each in entity.comments] == [
        ("Only if N > 1.", (0, 0), (0, 17)),
        ("Fast.", (1, 15), (1, 27)),
    ]


def test_a_callout_may_stand_before_a_comment():
    code = "int f(int n)  (1) /* old */\n\ntemplate <class T>  (2) /* old */\n/* type */ f(T t)"
    assert [(each.callouts, each.comment) for each in entities(code)] == [
        (("1",), "old"),
        (("2",), "old"),
    ]


@pytest.mark.parametrize(
    "code",
    [
        "/* int f();\nint g();",
        "#if 0\nint f();",
        "struct s { int size() const { };\nint f();",
        "struct s {\n int size();\nint f();",
        "int size() {\nint f();",
        "clas s { int f(); };",
    ],
)
def test_code_that_swallows_declarations_is_a_loss(code):
    faults = read_synopsis(f"namespace a {{\n{code}\n}} // namespace a").faults
    assert [(fault.start[0], fault.lost) for fault in faults] == [(1, True)]
