#include "tables.h"

#pragma GCC target("avx512f,avx512dq,avx512vl,bmi,bmi2")
#define VECTOR_BYTES 64
#define PRECISION 32
#define TABLE avx512_32
#include "target.h"
