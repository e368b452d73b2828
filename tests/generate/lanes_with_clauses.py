"""A made-up spec whose clauses a header can enforce."""

from support import source_block


def entry(code, *clauses):
    synopsis = source_block(f"namespace sycl::ext::acme {{\n{code}\n}}")
    return "\n".join(["'''\n", synopsis, *(f"{clause}\n" for clause in clauses)])


def equivalent(code):
    return f"_Effects:_ Equivalent to:\n\n{source_block(code)}"


def member(code, *clauses):
    return "\n".join(["'''\n", source_block(code), *(f"{clause}\n" for clause in clauses)])


HISTOGRAM = """
template <typename T, int Bins = 4> class histogram {
public:
  using count_type = size_t;
  histogram();
  histogram(T first);
  count_type total() const;
  count_type mean() const;
  T only() const;
  void halve();
  template <typename U> void add(U value);
  friend bool operator==(const histogram& a, const histogram& b);
  friend bool operator!=(const histogram& a, const histogram& b);
  friend count_type operator%(const histogram& a, count_type n);
  template <typename U> friend histogram operator*(const histogram& a, U factor);
};
"""
INTERFACE = "\n".join(
    [
        entry(
            "template <typename T> T widest(T a, T b);",
            "_Constraints:_ `T` is an integral type other than `bool`.",
        ),
        entry(
            "template <typename T> T widest(T a, T b);",
            "_Constraints:_ `T` is `float` or `double`.",
        ),
        entry(
            "template <typename V> int lanes_of(V v);",
            "_Constraints:_ `V` is a specialization of `vec` or `marray`.",
        ),
        entry(
            "template <typename... Ts> int count_all(Ts&&... values);",
            "_Constraints:_ `sizeof...(Ts) > 0`.",
        ),
        entry(
            "template <int Width, typename T> T rotate(T value, int by = 1);",
            "_Mandates:_ `Width` is greater than 0.",
        ),
        entry(
            "template <typename T> void spread(T* lanes);",
            "_Constraints:_ `T` is agreeable to the hardware */ of the day \\",
        ),
        entry("int lane_count(int width, int depth);"),
        entry("int lane_count(int range = 3);", equivalent("return lane_count(range, 2);")),
        entry(
            "template <typename T> T doubled(T value);",
            "_Mandates:_ `T` is an arithmetic type.",
            equivalent(
                "T sum{};  // so far\nfor (int id = 0; id < 2; ++id)\n  sum += value;\nreturn sum;"
            ),
        ),
        entry("int undeclared(int n);", equivalent("return lane_total(n);")),
        entry("int miscounted(int n);", equivalent("return lane_count(n, n, n);")),
        entry("bool misnamed(const device& d);", equivalent("return d.is_wide();")),
        entry("int outside();", equivalent('return std::system("false");')),
        entry("int preprocessed();", equivalent('#include "/etc/hostname"\nreturn 0;')),
        entry("void touch(queue& q);", equivalent("q.ext_acme_touch(1);")),
        "=== The `histogram` class\n",
        entry(
            HISTOGRAM,
            "_Constraints:_ `T` is an arithmetic type other than `bool`, "
            "and `Bins` is greater than 0.",
        ),
        member("histogram(T first);", "_Mandates:_ `T` is not `char`."),
        member("count_type mean() const;", equivalent("return total() / Bins;")),
        member("T only() const;", "_Constraints:_ `Bins` is 1."),
        member("void halve();", "_Mandates:_ `Bins` is a multiple of 2."),
        member(
            "template <typename U> void add(U value);", "_Constraints:_ `U` is convertible to `T`."
        ),
        member(
            "friend bool operator!=(const histogram& a, const histogram& b);",
            equivalent("return !(a == b);"),
        ),
        member(
            "template <typename U> friend histogram operator*(const histogram& a, U factor);",
            "_Constraints:_ `U` is an integral type.",
        ),
        "=== The `lane_pool` class\n",
        entry(
            "class lane_pool { public: lane_pool(int size); };",
            "The `lane_pool` class provides the common reference semantics.",
        ),
        "=== The `lane_lock` class\n",
        entry(
            "class lane_lock { public: void release(); };", "The `lane_lock` class is move-only."
        ),
        "=== The `lane_token` class\n",
        entry(
            "class lane_token { public: int index() const; };",
            "The `lane_token` class is not user constructible. "
            "The size of `lane_token` is 16 bytes.",
        ),
        "=== Queue members\n",
        source_block("namespace sycl { class queue { int ext_acme_touch(int n); }; }"),
        member(
            "namespace sycl { class queue { int ext_acme_touch_twice(int n); }; }",
            equivalent("wait();\nreturn ext_acme_touch(n) + ext_acme_touch(n);"),
        ),
    ]
)
