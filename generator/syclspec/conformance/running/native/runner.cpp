// The process in which SYCL code runs. It answers requests from process.py, one at a time.
// A message is a count, then that many values, each with a kind, a width, a size and its bytes.
// program.py defines SYCLSPEC_BACKEND, and SYCLSPEC_RUNTIME_COMPILER if there is one.
#include "call.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <map>
#include <optional>
#include <poll.h>
#include <sstream>
#include <sys/resource.h>
#include <unistd.h>

namespace syclspec {

// The implementation's profile defines these for its run-time compiler.
void build_kernels(sycl::queue &q, const std::string &source, std::vector<std::string> options);
sycl::kernel &find_kernel(const std::string &name);
void launch_kernel(sycl::queue &q, const std::string &name, const std::vector<Value> &values);

constexpr size_t alignment = 128; // that of the widest vec

struct Field {
  Field(char kind, char width, size_t bytes)
      : kind(kind), width(width), bytes(bytes), room((bytes / alignment + 1) * alignment),
        data(static_cast<char *>(aligned_alloc(alignment, room)), free) {
    if (!data) throw Trouble{"There is no memory for a value."};
  }
  std::string text() const { return {data.get(), bytes}; }
  Value value() const { return {kind, width, data.get(), bytes}; }

  char kind, width;
  size_t bytes, room;
  std::shared_ptr<char> data;
};
using Message = std::vector<Field>;

FILE *requests, *replies;
Message reply;
sycl::queue *own_queue; // never destroyed, since a runtime may be gone by then

void take(void *into, size_t bytes) {
  if (fread(into, 1, bytes, requests) != bytes) _exit(0);
}

Message receive() {
  uint64_t count, size;
  take(&count, 8);
  Message message;
  for (char head[2]; count--;) {
    take(head, 2);
    take(&size, 8);
    take(message.emplace_back(head[0], head[1], size).data.get(), size);
  }
  return message;
}

void send(const Message &message) {
  fflush(stdout); // the runtime's trace must be complete before the answer arrives
  uint64_t count = message.size();
  fwrite(&count, 8, 1, replies);
  for (const Field &field : message) {
    fputc(field.kind, replies);
    fputc(field.width, replies);
    fwrite(&field.bytes, 8, 1, replies);
    fwrite(field.data.get(), 1, field.bytes, replies);
  }
  fflush(replies);
}

void emit(Value value) {
  Field &field = reply.emplace_back(value.kind, value.width, value.bytes);
  if (value.bytes) std::memcpy(field.data.get(), value.data, value.bytes);
}

void rethrow(sycl::exception_list errors) {
  for (auto &error : errors) std::rethrow_exception(error);
}

std::string backend_of(const sycl::device &device) { return SYCLSPEC_BACKEND; }

// Gives each device's backend, type, name, driver and sub-group sizes.
void list_devices() {
  for (const sycl::device &device : sycl::device::get_devices()) {
    give(emit, backend_of(device));
    const char *other = device.is_accelerator() ? "accelerator" : "custom";
    give(emit, device.is_cpu() ? "cpu" : device.is_gpu() ? "gpu" : other);
    give(emit, device.get_info<sycl::info::device::name>());
    give(emit, device.get_info<sycl::info::device::driver_version>());
    give(emit, device.get_info<sycl::info::device::sub_group_sizes>());
  }
}

// Takes a backend, a name, a driver, and which of the devices that are alike in those.
// Gives the driver.
void open_device(Message &request) {
  // An implementation may come with a driver of its own, and not see the one that was listed.
  for (bool any_driver : {false, true}) {
    auto which = Argument<int64_t>::from(request[4].value());
    for (const sycl::device &device : sycl::device::get_devices()) {
      std::string driver = device.get_info<sycl::info::device::driver_version>();
      if (backend_of(device).find(request[1].text()) != std::string::npos &&
          device.get_info<sycl::info::device::name>() == request[2].text() &&
          (any_driver || driver == request[3].text()) && which-- == 0) {
        sycl::property_list in_order{sycl::property::queue::in_order{}};
        own_queue = new sycl::queue(device, sycl::async_handler(rethrow), in_order);
        return give(emit, driver);
      }
    }
  }
  throw std::runtime_error("the implementation's runtime does not list it");
}

// Takes the name of an aspect. Answering for those that tests usually need saves them a compile.
void tell_aspect(Message &request) {
#define ASPECT(name)                                                                               \
  if (request[1].text() == #name) give(emit, own_queue->get_device().has(sycl::aspect::name));
  ASPECT(cpu) ASPECT(gpu) ASPECT(accelerator) ASPECT(custom) ASPECT(fp16) ASPECT(fp64)
  ASPECT(atomic64) ASPECT(image) ASPECT(queue_profiling) ASPECT(usm_device_allocations)
  ASPECT(usm_host_allocations) ASPECT(usm_atomic_host_allocations) ASPECT(usm_shared_allocations)
  ASPECT(usm_atomic_shared_allocations) ASPECT(usm_system_allocations)
}

Entry find_entry(const Field &path, const Field &name) {
  void *library = dlopen(path.text().c_str(), RTLD_NOW);
  void *entry = library ? dlsym(library, name.text().c_str()) : nullptr;
  if (!entry) throw Trouble{dlerror()};
  return reinterpret_cast<Entry>(entry);
}

// A call and a launch take: which values to send back, a library, a symbol, and the values.
constexpr size_t first_value = 4;

std::vector<Value> values_of(const Message &request) {
  std::vector<Value> values;
  for (size_t i = first_value; i < request.size(); ++i) {
    values.push_back(request[i].value());
#ifdef SYCLSPEC_RUNTIME_COMPILER
    if (request[i].kind == 'k') values.back().data = &find_kernel(request[i].text());
#endif
  }
  return values;
}

bool is_wanted_back(const Message &request, size_t i) {
  return request[1].data.get()[i - first_value];
}

void call_host(Message &request) {
  Entry entry = find_entry(request[2], request[3]);
  sycl::queue q(own_queue->get_context(), own_queue->get_device(), sycl::async_handler(rethrow));
  entry(q, values_of(request).data(), emit);
  q.wait_and_throw();
  for (size_t i = first_value; i < request.size(); ++i)
    if (is_wanted_back(request, i)) reply.push_back(request[i]);
}

// A kernel with no library is the run-time compiler's. Gives the seconds that it took.
void launch(Message &request) {
  sycl::queue &q = *own_queue;
  Entry entry = request[2].bytes ? find_entry(request[2], request[3]) : nullptr;
  std::vector<Value> values = values_of(request);
  std::vector<std::shared_ptr<void>> memory;
  for (size_t n = first_argument; n < values.size(); ++n) {
    Value &value = values[n];
    if (!is_array(value.kind)) continue;
    void *block = sycl::aligned_alloc_device(alignment, request[first_value + n].room, q);
    if (!block) throw Trouble{"The device has no memory for an argument."};
    memory.emplace_back(block, [&](void *p) { sycl::free(p, q); });
    if (value.bytes) q.memcpy(block, value.data, value.bytes);
    value.data = block;
  }
  q.wait_and_throw();
  auto start = std::chrono::steady_clock::now();
  if (entry) entry(q, values.data(), emit);
#ifdef SYCLSPEC_RUNTIME_COMPILER
  else launch_kernel(q, request[3].text(), values);
#endif
  q.wait_and_throw();
  give(emit, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  for (size_t i = first_value; i < request.size(); ++i) {
    if (!is_wanted_back(request, i)) continue;
    const Field &field = reply.emplace_back(request[i]);
    if (field.bytes) q.memcpy(field.data.get(), values[i - first_value].data, field.bytes);
  }
  q.wait_and_throw();
}

#ifdef SYCLSPEC_RUNTIME_COMPILER
// Takes the folder that caches the build, a source, and options.
void build(Message &request) {
  std::vector<std::string> options;
  for (size_t i = 3; i < request.size(); ++i) options.push_back(request[i].text());
  std::shared_ptr<char> home(getcwd(nullptr, 0), [](char *path) { chdir(path), free(path); });
  if (chdir(request[1].text().c_str())) throw Trouble{"The cache has lost " + request[1].text()};
  build_kernels(*own_queue, request[2].text(), options);
}
#endif

void refuse(std::string code, std::string message) {
  reply.clear();
  emit({'!', 1, code.data(), code.size()});
  give(emit, message);
}

std::string name_of(const sycl::exception &error) {
#define NAME(code_) if (error.code() == sycl::errc::code_) return #code_;
  NAME(runtime) NAME(kernel) NAME(accessor) NAME(nd_range) NAME(event) NAME(kernel_argument)
  NAME(build) NAME(invalid) NAME(memory_allocation) NAME(platform) NAME(profiling)
  NAME(feature_not_supported) NAME(kernel_not_supported) NAME(backend_mismatch) NAME(success)
  return std::to_string(error.code().value());
}

void answer(Message request) {
  std::string command = request[0].text();
  reply.clear();
  try {
    if (command == "list") list_devices();
    if (command == "open") open_device(request);
    if (command == "has") tell_aspect(request);
    if (command == "call") call_host(request);
    if (command == "launch") launch(request);
#ifdef SYCLSPEC_RUNTIME_COMPILER
    if (command == "build") build(request);
#endif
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

// A library that takes a static runtime from this program shows what it lacks only when loaded.
void print_missing_symbol(const char *library) {
  if (dlopen(library, RTLD_NOW)) return;
  std::string error = dlerror(), symbol = error.substr(error.rfind(' ') + 1);
  const char *plain = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  if (error.find("undefined symbol") != std::string::npos)
    printf("undefined reference to `%s'\n", plain ? plain : symbol.c_str());
  fflush(stdout);
}

} // namespace syclspec

// Takes the descriptors of its two pipes, or else a library to try loading.
int main(int count, char **argv) {
  using namespace syclspec;
  if (count == 2) print_missing_symbol(argv[1]), _exit(0);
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
  for (;;) answer(receive());
}
