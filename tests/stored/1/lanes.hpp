#define SYCL_EXT_ACME_LANES 1

namespace sycl::ext::acme::experimental {
inline int count_lanes(const device&) { return 8; }
}
