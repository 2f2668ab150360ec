#include "tables.h"

#define VECTOR_BYTES 16
#define PRECISION 32
#define TABLE baseline_32
#include "target.h"
