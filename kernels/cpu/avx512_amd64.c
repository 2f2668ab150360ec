#include "tables.h"

#pragma GCC target("avx512f,avx512dq,avx512vl,bmi,bmi2")
#define LANES 8
#define TABLE avx512_kernels
#include "target.h"
