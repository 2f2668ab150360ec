#include "tables.h"

#define VECTOR_BYTES 16
#define PRECISION 64
#define TABLE baseline_64
#include "target.h"
