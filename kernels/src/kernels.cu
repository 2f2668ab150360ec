// The root of the kernel source for nvcc. `make ptx` turns it into kernels.ptx.
#include "kernels.h"
