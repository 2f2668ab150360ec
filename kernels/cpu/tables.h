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

typedef const Entry Table[KERNEL_COUNT];
extern Table baseline_64, baseline_32, avx2_64, avx2_32, avx512_64, avx512_32;
