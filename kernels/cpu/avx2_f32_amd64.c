#include "tables.h"

#pragma GCC target("avx2,bmi,bmi2")
#define VECTOR_BYTES 32
#define PRECISION 32
#define TABLE avx2_32
#include "target.h"
