// Goes before the toolkit's cuda.h on the include path, and keeps the CUDA 12
// forms of the calls that CUDA 13 changed. gorgonia.org/cu is written for them,
// and every later driver still exports them.
#ifndef WARPDESK_CUDA_H
#define WARPDESK_CUDA_H

#define CUDA_ENABLE_DEPRECATED // or gorgonia.org/cu fills the build with warnings
#include_next <cuda.h>

#if CUDA_VERSION >= 13000
#undef cuCtxCreate
#undef cuDeviceGetUuid
#undef cuEventElapsedTime // its new form compiles, but needs a 12.8 driver
#undef cuGraphAddDependencies
#undef cuGraphGetEdges
#undef cuMemAdvise
#undef cuMemPrefetchAsync
#define cuCtxCreate cuCtxCreate_v2

#ifdef __cplusplus
extern "C" {
#endif
CUresult cuCtxCreate(CUcontext *context, unsigned int flags, CUdevice device);
CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device);
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end);
CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, size_t count);
CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count);
CUresult cuMemAdvise(CUdeviceptr memory, size_t size, CUmem_advise advice, CUdevice device);
CUresult cuMemPrefetchAsync(CUdeviceptr memory, size_t size, CUdevice device, CUstream stream);
#ifdef __cplusplus
}
#endif
#endif

#endif
