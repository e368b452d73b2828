// Every 2D operation, by every route, for each element type and kind of memory, chosen by data.
#include "../gate.hpp"

enum class Operation { memcpy2d, copy2d, memset2d, fill2d };
enum class Route { handler, queue, queue_event, queue_events };
enum class Memory { ordinary, host, shared, device };

using Byte = unsigned char;
struct Colour { Byte red, green, blue; };
struct Record { int64_t key; double weight; int32_t x, y; };

#define EACH_TYPE(DO) \
  DO(0, Byte) DO(1, int16_t) DO(2, int32_t) DO(3, int64_t) DO(4, sycl::half) DO(5, float) \
  DO(6, double) DO(7, Colour) DO(8, Record)

// Where the backend has no 2D command, DPC++ launches a kernel lambda from its header. A host
// compiler cannot build that kernel. Refusing it here saves compiling it, and a new process after
// each launch.
#if defined(__LIBSYCL_MAJOR_VERSION) && !defined(SYCL_LANGUAGE_VERSION)
#define REFUSE_FALLBACK_KERNELS(_, T)                                                          \
  template <>                                                                                  \
  void sycl::handler::commonUSMCopy2DFallbackKernel<T>(const void *, size_t, void *, size_t,   \
                                                       size_t, size_t) {                       \
    sycl::detail::refuse_nameless_kernel();                                                    \
  }                                                                                            \
  template <>                                                                                  \
  void sycl::handler::commonUSMFill2DFallbackKernel<T>(void *, size_t, const T &, size_t,      \
                                                       size_t) {                               \
    sycl::detail::refuse_nameless_kernel();                                                    \
  }
EACH_TYPE(REFUSE_FALLBACK_KERNELS)
#endif

// In elements.
struct Region {
  size_t src_offset, src_pitch, dest_offset, dest_pitch, width, height;
};

struct Call {
  Operation operation;
  Route route;
  int type;
  // `queue_event` takes the one at index 1. The routes that take none ignore them.
  std::vector<sycl::event> dependencies{2};

  // A fill's pattern is the start of `pattern`; memset2d takes an int from there.
  sycl::event operator()(sycl::queue &q, const void *src, const void *pattern, void *dest,
                         Region region) const {
#define DISPATCH(number, T) \
  if (type == number) return typed<T>(q, static_cast<const T *>(src) + region.src_offset, pattern, \
                                      static_cast<T *>(dest) + region.dest_offset, region);
    EACH_TYPE(DISPATCH)
    throw std::out_of_range("no such type");
  }

private:
  template <typename T>
  sycl::event typed(sycl::queue &q, const T *src, const void *pattern, T *dest, Region r) const {
    if (operation == Operation::copy2d)
      return routed(q, [&](auto &on, const auto &...after) {
        return on.ext_oneapi_copy2d(src, r.src_pitch, dest, r.dest_pitch, r.width, r.height,
                                    after...);
      });
    if (operation == Operation::fill2d)
      return routed(q, [&](auto &on, const auto &...after) {
        const T &value = *static_cast<const T *>(pattern);
        return on.ext_oneapi_fill2d(dest, r.dest_pitch, value, r.width, r.height, after...);
      });
    return untyped(q, src, *static_cast<const int *>(pattern), dest, r);
  }

  sycl::event untyped(sycl::queue &q, const void *src, int value, void *dest, Region r) const {
    if (operation == Operation::memcpy2d)
      return routed(q, [&](auto &on, const auto &...after) {
        return on.ext_oneapi_memcpy2d(dest, r.dest_pitch, src, r.src_pitch, r.width, r.height,
                                      after...);
      });
    return routed(q, [&](auto &on, const auto &...after) {
      return on.ext_oneapi_memset2d(dest, r.dest_pitch, value, r.width, r.height, after...);
    });
  }

  template <typename Enqueue> sycl::event routed(sycl::queue &q, Enqueue enqueue) const {
    if (route == Route::queue) return enqueue(q);
    if (route == Route::queue_event) return enqueue(q, dependencies.at(1));
    if (route == Route::queue_events) return enqueue(q, dependencies);
    return q.submit([&](sycl::handler &handler) { enqueue(handler); });
  }
};

// A copy of some bytes, in memory of the given kind.
class Block {
public:
  Block(sycl::queue q, Memory kind, const void *from, size_t bytes)
      : q(q), kind(kind), bytes(bytes) {
    using sycl::usm::alloc;
    constexpr alloc usm[] = {alloc::unknown, alloc::host, alloc::shared, alloc::device};
    data = kind == Memory::ordinary ? std::malloc(bytes) : sycl::malloc(bytes, q, usm[int(kind)]);
    if (!data) throw std::bad_alloc();
    copy(data, from);
  }
  Block(const Block &) = delete;
  ~Block() {
    q.wait();
    kind == Memory::ordinary ? std::free(data) : sycl::free(data, q);
  }
  void read(void *to) { copy(to, data); }

  void *data;

private:
  void copy(void *to, const void *from) {
    if (kind == Memory::device) q.memcpy(to, from, bytes).wait();
    else std::memcpy(to, from, bytes);
  }

  sycl::queue q;
  Memory kind;
  size_t bytes;
};
