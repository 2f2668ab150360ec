#include "tables.h"

#pragma GCC target("avx2,bmi,bmi2")
#define LANES 4
#define TABLE avx2_kernels
#include "target.h"
