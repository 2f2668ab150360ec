// Runs a kernel's threads on the host.
#pragma once

#include <cstdint>

namespace standin {

constexpr unsigned warp_threads = 32;

// The parameters that every kernel takes, with addresses that the host can use.
struct Parameters {
  long long first, end;
  char *args, *shared, *scratch;
};
using Kernel = void (*)(const Parameters &);

// find_kernel returns the host's build of a kernel, or null.
Kernel find_kernel(const char *name);

enum class Fault { none, address, alignment, division, divergence };

// run_grid stops at the first fault.
Fault run_grid(Kernel kernel, const Parameters &parameters, unsigned blocks, unsigned block_threads);

// Where the running thread is in its grid.
struct Place {
  struct {
    unsigned x;
  } thread, block, block_size, grid_size;
};
extern __thread Place place;

// vote waits for the rest of the warp, and returns a bit for each thread.
uint32_t vote(uint32_t members, bool yes);

} // namespace standin
