// A reserved range of addresses, which is unmapped and freed at the end of its scope.
#pragma once

#include <numeric>

namespace virtual_mem {

using namespace sycl::ext::oneapi::experimental;

// The least size that suits both physical memory and reservations.
inline size_t page_size(const sycl::queue &q) {
  return std::lcm(get_mem_granularity(q.get_device(), q.get_context(), granularity_mode::minimum),
                  get_mem_granularity(q.get_context(), granularity_mode::minimum));
}

class Range {
public:
  Range(sycl::queue q, size_t pages)
      : q(q), page(page_size(q)), bytes(pages * page),
        start(reserve_virtual_mem(bytes, q.get_context())) {}

  ~Range() {
    unmap_all();
    free_virtual_mem(start, bytes, q.get_context());
  }

  // Maps one page of the range to one page of the memory.
  void *map(size_t at, const physical_mem &memory, size_t from,
            address_access_mode mode = address_access_mode::read_write) {
    void *pointer = memory.map(start + at * page, page, mode, from * page);
    mapped.push_back(address(at));
    return pointer;
  }

  void unmap_all() {
    for (; !mapped.empty(); mapped.pop_back()) unmap(mapped.back(), page, q.get_context());
  }

  int *address(size_t at) const { return reinterpret_cast<int *>(start + at * page); }
  void fill(size_t at, int value) { q.fill(address(at), value, page / sizeof(int)).wait(); }

  int last_int(size_t at) {
    int value = -1;
    q.copy(address(at + 1) - 1, &value, 1).wait();
    return value;
  }

  sycl::queue q;
  const size_t page, bytes;
  const uintptr_t start;

private:
  std::vector<void *> mapped;
};

} // namespace virtual_mem
