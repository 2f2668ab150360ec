// The kernel source compiled for one instruction set. The file that includes
// this one defines VECTOR_BYTES, PRECISION, and TABLE as the name of its table of kernels.

#include "kernels.h"

#define TABLE_ENTRY(name, wide) NAMED(name),
const Entry TABLE[KERNEL_COUNT] = {KERNELS(TABLE_ENTRY)};
