// Device memory, pinned memory and the copies between them.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "standin.h"

namespace standin {

constexpr size_t guard_bytes = 16 << 20, alignment = 256;
constexpr char poison = char(0xff);                  // NaN as a real, -1 as an index, all true as a signal
constexpr uintptr_t device_bit = uintptr_t(1) << 54; // no host address has it

static size_t round_up(size_t n, size_t to) { return (n + to - 1) / to * to; }
static size_t in_pages(size_t size) { return round_up(size, getpagesize()); }

// The bytes end as near the upper guard as their alignment allows.
static char *first_page(const Allocation &a) { return a.bytes + round_up(a.size, alignment) - in_pages(a.size); }

Allocation::Allocation(size_t size, bool pinned) : size(size), pinned(pinned) {
  require(size > 0, "the size is 0");
  void *mapping = mmap(nullptr, in_pages(size) + 2 * guard_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw CUDA_ERROR_OUT_OF_MEMORY;
  char *pages = (char *)mapping + guard_bytes;
  mprotect(pages, in_pages(size), PROT_READ | PROT_WRITE);
  memset(pages, poison, in_pages(size));
  bytes = pages + in_pages(size) - round_up(size, alignment);
}

Allocation::~Allocation() { munmap(first_page(*this) - guard_bytes, in_pages(size) + 2 * guard_bytes); }

uintptr_t Allocation::address() const { return (uintptr_t)bytes | (pinned ? 0 : device_bit); }

bool Allocation::slack_is_intact() const {
  auto intact = [](char *from, char *to) { return std::count(from, to, poison) == to - from; };
  char *pages = first_page(*this);
  return intact(pages, bytes) && intact(bytes + size, pages + in_pages(size));
}

static Range range(uintptr_t address, size_t size, bool pinned, const char *mistake) {
  auto next = objects.upper_bound(address);
  auto a = next == objects.begin() ? nullptr : std::dynamic_pointer_cast<Allocation>(std::prev(next)->second);
  require(a && a->pinned == pinned && size <= a->size && address - a->address() <= a->size - size, mistake);
  require(a->context == current_context(), "the memory belongs to another context");
  return {a, a->bytes + (address - a->address())};
}

Range device_range(CUdeviceptr address, size_t size) {
  return range(address, size, false, "the range is not within one device allocation");
}

Range pinned_range(const void *address, size_t size) {
  return range((uintptr_t)address, size, true, "the host range is not pinned, so the copy would not be asynchronous");
}

long allocated_on(CUdevice card) {
  long bytes = 0;
  for (auto &[address, object] : objects) {
    auto a = dynamic_cast<Allocation *>(object.get());
    if (a && !a->pinned && a->context->card == card) bytes += a->size;
  }
  return bytes;
}

static size_t free_bytes() { return std::max(settings.memory - allocated_on(current_context()->card), 0L); }

static uintptr_t allocate(size_t size, bool pinned) {
  auto a = std::make_shared<Allocation>(size, pinned);
  objects[a->address()] = a;
  return a->address();
}

static void release(uintptr_t address, bool pinned) {
  auto a = find<Allocation>(address);
  require(a->pinned == pinned, "device and pinned memory are freed by different calls");
  require(a.use_count() == 2, "queued work still uses the memory"); // here, and in objects
  objects.erase(address);
}

static void copy(Range to, Range from, size_t size, CUstream stream) {
  bool corrupt = settings.corrupt && to.allocation->pinned;
  enqueue(stream, [=] {
    memcpy(to.bytes, from.bytes, size);
    // Bit 18 of each 32 is high in the fraction of a real of either size.
    for (size_t i = 2; corrupt && i < size; i += 4) to.bytes[i] ^= 4;
    return CUDA_SUCCESS;
  });
}

} // namespace standin

using namespace standin;

CUresult cuMemGetInfo(size_t *free, size_t *total) {
  return call(__func__, Needs::context, [&] { *free = free_bytes(), *total = settings.memory; });
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
  return call(__func__, Needs::context, [&] {
    if (size > free_bytes()) throw CUDA_ERROR_OUT_OF_MEMORY;
    *address = allocate(size, false);
  });
}

CUresult cuMemHostAlloc(void **address, size_t size, unsigned flags) {
  return call(__func__, Needs::context, [&] {
    require(flags == 0, "the stand-in knows no flags");
    *address = (void *)allocate(size, true);
    counts["pinned bytes"] += size;
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  return call(__func__, Needs::context, [&] { release(address, false); });
}

CUresult cuMemFreeHost(void *address) {
  return call(__func__, Needs::context, [&] { release((uintptr_t)address, true); });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream stream) {
  return call(__func__, Needs::context, [&] { copy(device_range(to, size), pinned_range(from, size), size, stream); });
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream stream) {
  return call(__func__, Needs::context, [&] { copy(pinned_range(to, size), device_range(from, size), size, stream); });
}
