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
            "_Constraints:_ `sizeof...(Ts) < 3`.",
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
        entry("void mistyped(device d);", equivalent("touch(d);")),
        entry("void constant(const queue& q);", equivalent("q.wait();")),
        entry("int textual();", equivalent('return "four";')),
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

GRID = """
template <typename T, int N = 2> class grid {
public:
  using pointer = T*;
  static constexpr int rank = N;
  enum class side { left, right };
  class iterator { public: friend iterator operator+(iterator a, ptrdiff_t n); };
  template <typename U> explicit operator U() const;
  T& operator[](size_t i);
  const T& operator[](size_t i) const;
  static grid zero();
  size_t size() const noexcept;
  T& front();
  template <int D> range<1> row() const;
  friend void swap(grid&, grid&) noexcept;
  friend grid operator<<(grid g, side s);
  friend pointer data(grid& g);
  friend std::array<T, rank> corners(const grid& g);
  template <int M> friend bool same(const grid<T, M>& a, const grid& b);
  friend grid operator-(const grid& g);
};
template <typename... Ts> struct pack { template <typename F> friend void visit(F&& f, pack p); };
template <typename T> struct box;
template <typename T> struct box<T*> { friend bool operator==(box a, box b); };
struct plain {
  template <typename T> friend plain operator+(plain a, T b);
  template <typename T> friend plain operator-(plain a, T b);
};
"""
_ONE_DIMENSION = ("_Constraints:_ `N` is 1.", "_Mandates:_ `T` is not `bool`.")
_IN_QUEUE = "namespace sycl {{ class queue {{ template <typename T> event {}; }}; }}"
# Each kind of declaration that needs its own form.
AWKWARD = "\n".join(
    [
        entry(GRID),
        member("template <typename U> explicit operator U() const;", "_Mandates:_ `U` is `int`."),
        member("T& operator[](size_t i);", *_ONE_DIMENSION),
        member("const T& operator[](size_t i) const;", *_ONE_DIMENSION),
        member("static grid zero();", equivalent("return grid{};")),
        member("T& front();", "_Constraints:_ `rank == 1`.", equivalent("return (*this)[0];")),
        member(
            "template <int D> range<1> row() const;",
            "_Mandates:_ `D < N`.",
            equivalent("return range<1>{size() >> D};"),
        ),
        member("friend grid operator-(const grid& g);", "_Constraints:_ `T` is an integral type."),
        member(
            "template <typename T> friend plain operator+(plain a, T b);",
            "_Constraints:_ `T` is an integral type.",
        ),
        member(
            "template <typename T> friend plain operator-(plain a, T b);",
            "_Mandates:_ `T` is an integral type.",
        ),
        entry(
            "template <typename T> using four = vec<T, 4>;",
            "_Constraints:_ `T` is an arithmetic type.",
        ),
        entry(
            "template <int N> inline constexpr int bits = N * 8;",
            "_Mandates:_ `N` is a power of two.",
        ),
        entry("template <typename G> int from(G g, typename G::id_type i);"),
        entry(
            "template <typename G> int from(G g);",
            equivalent("G::id_type first{};\nreturn from(g, first);"),
        ),
        entry(
            "template <typename T, size_t N> void each(T (&all)[N], void (*f)(int), T v = T{});",
            "_Mandates:_ `N <= 16`.",
        ),
        entry(
            "template <typename T> constexpr auto twice(T x);",
            "_Mandates:_ `T` is an arithmetic type.",
            equivalent("return std::max(x, x) + x;"),
        ),
        entry(
            "event zero(queue q, void* p);",
            equivalent("return q.submit([&](handler& h) {\n  h.memset(p, 0, 1);\n});"),
        ),
        entry(
            "size_t units(const device& d);",
            equivalent("return d.get_info<info::device::max_compute_units>();"),
        ),
        member(_IN_QUEUE.format("ext_acme_put(T* p)"), "_Mandates:_ `T` is trivially copyable."),
        member(_IN_QUEUE.format("ext_acme_set(T* p, T v)"), equivalent("return fill(p, v, 1);")),
    ]
)
