#include "tables.h"

#pragma GCC target("avx512f,avx512dq,avx512vl,bmi,bmi2")
#define VECTOR_BYTES 64
#define PRECISION 64
#define TABLE avx512_64
#include "target.h"
