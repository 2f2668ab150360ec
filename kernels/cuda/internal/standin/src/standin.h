// A stand-in for libcuda.so.1 that runs kernels on the host, for tests. It
// refuses what a driver would refuse, and also what a driver would let through
// to go wrong or slow only now and then.
#pragma once

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace standin {

// What tests can set. Package standin documents each.
struct Settings {
  long cards = 1, memory = 2L << 30, version = 12000, capability = 86;
  long hidden = 0, watchdog = 0, corrupt = 0, nvml = 0;
  std::string fail;
  long after = 0, code = CUDA_ERROR_UNKNOWN, again = 0, forever = 0, hold = 0;
  bool held = false; // a wait is being held, until the next settings come
};

// The lock guards all state. A call drops it only to run queued work.
extern std::mutex lock;
extern std::condition_variable_any changed;
extern Settings settings;
extern std::map<std::string, long> counts;
extern CUresult lost; // if not success, what every call returns

// call is the body of every entry point. It makes the call fail if a test asked
// for that, checks what the call needs, and returns the code that body throws.
enum class Needs { nothing, init, context };
CUresult call(const char *name, Needs needs, const std::function<void()> &body);
void mark_initialised();

// report records a mistake of the caller's; require also fails the call.
void report(const std::string &mistake);
void require(bool ok, const char *mistake, CUresult code = CUDA_ERROR_INVALID_VALUE);

struct Context {
  CUdevice card; // its place among all the cards, hidden or not
  unsigned flags;
};
Context *current_context();
long contexts_on(CUdevice card);
long allocated_on(CUdevice card);
double busy_seconds(CUdevice card);

// An Object is anything that belongs to a context.
struct Object {
  Context *context = current_context();
  virtual ~Object() = default;
};

// Objects by handle or address. No handle is used twice, so a stale one is caught.
extern std::map<uintptr_t, std::shared_ptr<Object>> objects;
uintptr_t new_handle();

template <class Handle> Handle add(std::shared_ptr<Object> object) {
  uintptr_t handle = new_handle();
  objects[handle] = std::move(object);
  return (Handle)handle;
}

template <class T, class Handle> std::shared_ptr<T> find(Handle handle) {
  auto it = objects.find((uintptr_t)handle);
  auto object = it == objects.end() ? nullptr : std::dynamic_pointer_cast<T>(it->second);
  require(object != nullptr, "the handle is null, stale or of another kind", CUDA_ERROR_INVALID_HANDLE);
  require(object->context == current_context(), "the handle belongs to another context", CUDA_ERROR_INVALID_HANDLE);
  return object;
}

// An Allocation is device or pinned memory, poisoned, between guard pages.
struct Allocation : Object {
  Allocation(size_t size, bool pinned);
  ~Allocation() override;
  uintptr_t address() const; // as the caller knows it
  bool slack_is_intact() const;

  const size_t size;
  const bool pinned;
  char *bytes;
};

// A Range is host memory behind an address that the caller gave.
struct Range {
  std::shared_ptr<Allocation> allocation;
  char *bytes;
};
Range device_range(CUdeviceptr address, size_t size);
Range pinned_range(const void *address, size_t size);

// enqueue defers work until someone waits for it.
void enqueue(CUstream stream, std::function<CUresult()> work);

} // namespace standin
