// The root of the kernel source for nvcc. `make ptx` turns it into kernels.ptx.
#include "args.h"

namespace float64 {
#define PRECISION 64
#include "kernels.h"
#undef PRECISION
} // namespace float64

namespace float32 {
#define PRECISION 32
#include "kernels.h"
} // namespace float32
