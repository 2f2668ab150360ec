#include "tables.h"

#define LANES 2
#define TABLE baseline_kernels
#include "target.h"
