// The kernel source in its CUDA dialect, compiled for the host.
#include <math.h>
#include <string.h>

#include <bit>

#include "warp.h"

#define __CUDACC__
#define __device__
#define __global__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define threadIdx (standin::place.thread)
#define blockIdx (standin::place.block)
#define blockDim (standin::place.block_size)
#define gridDim (standin::place.grid_size)

inline double __longlong_as_double(long long x) { return std::bit_cast<double>(x); }
inline long long __double_as_longlong(double x) { return std::bit_cast<long long>(x); }
inline float __int_as_float(int x) { return std::bit_cast<float>(x); }
inline int __float_as_int(float x) { return std::bit_cast<int>(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __clzll(long long x) { return std::countl_zero((unsigned long long)x); }
inline unsigned __ballot_sync(unsigned members, bool yes) { return standin::vote(members, yes); }

#include "kernels.cu"

using namespace float64;

// Probes are kernels for testing the back end and the stand-in themselves. Their
// argument block is one number, n.
#define PROBES(X) X(probe_add, 0) X(probe_vote, 1) X(probe_poke, 0) X(probe_leave, 1)
#define PROBE(name) static void name(i64 first, i64 end, const Args *args, char *shared, char *scratch)
#define N (*(const i64 *)args)
#define THREAD ((i64)blockIdx.x * blockDim.x + threadIdx.x)

// scratch[i] = shared[i] + n
PROBE(probe_add) {
  i64 item = first + THREAD;
  if (item < end) ((i64 *)scratch)[item] = ((i64 *)shared)[item] + N;
}

// scratch[i] = the low 32 bits of shared[i], each read by one thread of a warp
PROBE(probe_vote) {
  i64 item = first + THREAD / LANES;
  if (item < end) ((word *)scratch)[item] = pack(unpack(((word *)shared)[item]));
}

// Writes a word n bytes into scratch.
PROBE(probe_poke) { *(word *)(scratch + N) = 0; }

// Lane n returns while the others vote.
PROBE(probe_leave) {
  if (lane_index() != N) pack(true);
}

standin::Kernel standin::find_kernel(const char *wanted) {
#define MATCH(symbol, function) \
  if (!strcmp(wanted, symbol)) \
    return [](const Parameters &p) { function(p.first, p.end, (const Args *)p.args, p.shared, p.scratch); };
#define MATCH_KERNEL(name, wide) MATCH(#name "_64", float64::name##_64) MATCH(#name "_32", float32::name##_32)
#define MATCH_PROBE(name, wide) MATCH(#name, ::name)
  KERNELS(MATCH_KERNEL)
  PROBES(MATCH_PROBE)
  return nullptr;
}
