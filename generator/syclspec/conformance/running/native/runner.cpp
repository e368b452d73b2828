// The process in which SYCL code runs. It answers requests from worker.py, one at a time.
// A message is a count, then that many values, each with a kind, a width, a size and its bytes.
#include "call.hpp"

#include <dlfcn.h>
#include <map>
#include <optional>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

namespace syclex = sycl::ext::oneapi::experimental;
using syclspec::Value;

namespace {

struct Field {
  char kind, width;
  std::vector<char> bytes;
  std::string text() const { return {bytes.begin(), bytes.end()}; }
  template <typename T> T as(size_t index = 0) const {
    return reinterpret_cast<const T *>(bytes.data())[index];
  }
};
using Message = std::vector<Field>;

// What went wrong around a test's code, and says nothing of the implementation.
struct Trouble {
  std::string message;
};

FILE *requests, *replies;
Message reply;
std::optional<sycl::queue> own_queue;
std::vector<sycl::kernel_bundle<sycl::bundle_state::executable>> bundles;
std::map<std::string, sycl::kernel> kernels;

void take(void *into, size_t bytes) {
  if (fread(into, 1, bytes, requests) != bytes) _exit(0);
}

Message receive() {
  uint64_t count, size;
  take(&count, 8);
  Message message(count);
  for (Field &field : message) {
    take(&field.kind, 1);
    take(&field.width, 1);
    take(&size, 8);
    field.bytes.resize(size);
    take(field.bytes.data(), size);
  }
  return message;
}

void send(const Message &message) {
  fflush(stdout); // the runtime's trace must be complete before the answer arrives
  uint64_t count = message.size();
  fwrite(&count, 8, 1, replies);
  for (const Field &field : message) {
    uint64_t size = field.bytes.size();
    fputc(field.kind, replies);
    fputc(field.width, replies);
    fwrite(&size, 8, 1, replies);
    fwrite(field.bytes.data(), 1, size, replies);
  }
  fflush(replies);
}

void emit(Value value) {
  char *first = static_cast<char *>(value.data);
  reply.push_back({value.kind, value.width, {first, first + value.bytes}});
}

bool is_array(const Field &field) { return field.kind >= 'A' && field.kind <= 'Z'; }

void rethrow(sycl::exception_list errors) {
  for (auto &error : errors) std::rethrow_exception(error);
}

sycl::kernel &find_kernel(const std::string &name) {
  for (auto &bundle : bundles)
    if (!kernels.count(name) && bundle.ext_oneapi_has_kernel(name))
      kernels.emplace(name, bundle.ext_oneapi_get_kernel(name));
  if (!kernels.count(name)) throw Trouble{"The kernel was built, but is missing."};
  return kernels.at(name);
}

// backend, name, driver, which of the devices that are alike in those; gives the driver
void open_device(Message &request) {
  // An implementation may come with a driver of its own, and not see the one that dpctl does.
  for (bool any_driver : {false, true}) {
    auto which = request[4].as<int64_t>();
    for (const sycl::device &device : sycl::device::get_devices()) {
      std::ostringstream backend;
      backend << device.get_backend();
      std::string driver = device.get_info<sycl::info::device::driver_version>();
      if (backend.str().find(request[1].text()) != std::string::npos &&
          device.get_info<sycl::info::device::name>() == request[2].text() &&
          (any_driver || driver == request[3].text()) && which-- == 0) {
        own_queue.emplace(device, rethrow, sycl::property::queue::in_order{});
        return syclspec::give(emit, driver);
      }
    }
  }
  throw std::runtime_error("the implementation's runtime does not list it");
}

// the folder that caches the build, source, options...
void build_kernels(Message &request) {
  std::vector<std::string> options;
  for (size_t i = 3; i < request.size(); ++i) options.push_back(request[i].text());
  std::string folder = request[1].text(), home = getcwd(nullptr, 0);
  struct Return {
    std::string &home;
    ~Return() { chdir(home.c_str()); }
  } back{home};
  if (chdir(folder.c_str())) throw Trouble{"The cache has lost " + folder};
  auto source = syclex::create_kernel_bundle_from_source(
      own_queue->get_context(), syclex::source_language::sycl, request[2].text());
  syclex::properties settings{syclex::build_options{options}};
  std::vector<sycl::device> devices{own_queue->get_device()};
  bundles.push_back(syclex::build(source, devices, settings));
}

// kernel
void tell_sub_group_size(Message &request) {
  using query = sycl::info::kernel_device_specific::compile_sub_group_size;
  syclspec::give(emit, find_kernel(request[1].text()).get_info<query>(own_queue->get_device()));
}

template <int D> sycl::nd_range<D> range_of(const Field &size, const Field &group) {
  sycl::range<D> global = sycl::range<D>(), local = sycl::range<D>();
  for (int d = 0; d < D; ++d) global[d] = size.as<int64_t>(d), local[d] = group.as<int64_t>(d);
  return {global, local};
}

// which arguments to send back, kernel, global range, local range, arguments...
void launch(Message &request) {
  sycl::queue &q = *own_queue;
  sycl::kernel &kernel = find_kernel(request[2].text());
  constexpr size_t first = 5;
  std::vector<std::shared_ptr<void>> memory(request.size());
  for (size_t i = first; i < request.size(); ++i) {
    auto &bytes = request[i].bytes;
    if (!is_array(request[i])) continue;
    void *block = sycl::aligned_alloc_device(128, bytes.size() + 1, q);
    if (!block) throw Trouble{"The device has no memory for an argument."};
    memory[i].reset(block, [&](void *p) { sycl::free(p, q); });
    if (!bytes.empty()) q.memcpy(block, bytes.data(), bytes.size()).wait();
  }
  auto start = std::chrono::steady_clock::now();
  q.submit([&](sycl::handler &handler) {
    for (size_t i = first; i < request.size(); ++i) {
      Field &field = request[i];
      if (is_array(field)) handler.set_arg(i - first, memory[i].get());
      else if (field.width == 1) handler.set_arg(i - first, field.as<uint8_t>());
      else if (field.width == 2) handler.set_arg(i - first, field.as<uint16_t>());
      else if (field.width == 4) handler.set_arg(i - first, field.as<uint32_t>());
      else handler.set_arg(i - first, field.as<uint64_t>());
    }
    size_t dimensions = request[3].bytes.size() / 8;
    if (dimensions == 1) handler.parallel_for(range_of<1>(request[3], request[4]), kernel);
    if (dimensions == 2) handler.parallel_for(range_of<2>(request[3], request[4]), kernel);
    if (dimensions == 3) handler.parallel_for(range_of<3>(request[3], request[4]), kernel);
  });
  q.wait_and_throw();
  std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  syclspec::give(emit, taken.count());
  for (size_t i = first; i < request.size(); ++i) {
    auto &bytes = request[i].bytes;
    if (!request[1].as<bool>(i - first)) continue;
    if (!bytes.empty()) q.memcpy(bytes.data(), memory[i].get(), bytes.size()).wait();
    reply.push_back(std::move(request[i]));
  }
}

// which arguments to send back, library, symbol, arguments...
void call_host(Message &request) {
  constexpr size_t first = 4;
  void *library = dlopen(request[2].text().c_str(), RTLD_NOW);
  void *entry = library ? dlsym(library, request[3].text().c_str()) : nullptr;
  if (!entry) throw Trouble{dlerror()};
  std::vector<Value> values;
  for (size_t i = first; i < request.size(); ++i) {
    Field &field = request[i];
    void *data = field.kind == 'k' ? (void *)&find_kernel(field.text()) : field.bytes.data();
    values.push_back({field.kind, field.width, data, field.bytes.size()});
  }
  sycl::queue q(own_queue->get_context(), own_queue->get_device(), rethrow);
  reinterpret_cast<syclspec::Entry>(entry)(q, values.data(), emit);
  q.wait_and_throw();
  for (size_t i = first; i < request.size(); ++i)
    if (request[1].as<bool>(i - first)) reply.push_back(std::move(request[i]));
}

void refuse(std::string code, std::string message) {
  reply.clear();
  emit({'!', 1, code.data(), code.size()});
  syclspec::give(emit, message);
}

std::string name_of(const sycl::exception &error) {
#define NAME(code_) if (error.code() == sycl::errc::code_) return #code_;
  NAME(runtime) NAME(kernel) NAME(accessor) NAME(nd_range) NAME(event) NAME(kernel_argument)
  NAME(build) NAME(invalid) NAME(memory_allocation) NAME(platform) NAME(profiling)
  NAME(feature_not_supported) NAME(kernel_not_supported) NAME(backend_mismatch) NAME(success)
  return std::to_string(error.code().value());
}

} // namespace

int main(int, char **argv) {
  int input = atoi(argv[1]);
  requests = fdopen(input, "r");
  replies = fdopen(atoi(argv[2]), "w");
  rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // However the parent dies, and even in the middle of a hung kernel, this process ends with it.
  std::thread([input] {
    pollfd hang_up{input, 0, 0};
    while (poll(&hang_up, 1, -1) < 1) {}
    _exit(0);
  }).detach();
  for (;;) {
    Message request = receive();
    std::string command = request[0].text();
    reply.clear();
    try {
      if (command == "open") open_device(request);
      if (command == "build") build_kernels(request);
      if (command == "size") tell_sub_group_size(request);
      if (command == "launch") launch(request);
      if (command == "call") call_host(request);
    } catch (const Trouble &trouble) {
      refuse("trouble", trouble.message);
    } catch (const sycl::exception &error) {
      refuse(name_of(error), error.what());
    } catch (const std::exception &error) {
      refuse("", error.what());
    } catch (...) {
      refuse("", "an exception that is not a std::exception");
    }
    send(reply);
  }
}
