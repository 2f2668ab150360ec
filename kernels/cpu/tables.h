#include "args.h"

// A fused multiply-add rounds once where other devices round twice, and GCC
// ignores the standard pragma. cgo accepts no compiler flag for this.
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("fp-contract=off")
#endif

#ifdef __x86_64__
#include <immintrin.h>
#endif

typedef void (*Entry)(i64 first, i64 end, const Args *args, char *shared, char *scratch);

extern const Entry baseline_kernels[KERNEL_COUNT], avx2_kernels[KERNEL_COUNT], avx512_kernels[KERNEL_COUNT];
