#include "tables.h"

#pragma GCC target("avx2,bmi,bmi2")
#define VECTOR_BYTES 32
#define PRECISION 64
#define TABLE avx2_64
#include "target.h"
