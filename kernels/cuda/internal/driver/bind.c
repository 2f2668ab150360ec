//go:build cuda

#include <cuda.h>
#include <dlfcn.h>
#include <stdio.h>

// gorgonia.org/cu calls cuInit as the program starts, and exits if it fails.
// This one takes that call. It is hidden, so the driver never sees it.
__attribute__((visibility("hidden"))) CUresult cuInit(unsigned int flags) {
  (void)flags;
  return CUDA_SUCCESS;
}

// The name that a call has in the driver: cuMemAlloc is cuMemAlloc_v2.
#define SYMBOL(call) QUOTE(call)
#define QUOTE(name) #name

// Every call that package cuda makes. One that the driver lacked would end the
// process when first made.
static const char *const needed[] = {
    SYMBOL(cuCtxCreate),        SYMBOL(cuCtxDestroy),         SYMBOL(cuCtxSetCurrent),
    SYMBOL(cuDeviceGet),        SYMBOL(cuDeviceGetAttribute), SYMBOL(cuDeviceGetCount),
    SYMBOL(cuDeviceGetName),    SYMBOL(cuDeviceTotalMem),     SYMBOL(cuDriverGetVersion),
    SYMBOL(cuEventCreate),      SYMBOL(cuEventDestroy),       SYMBOL(cuEventElapsedTime),
    SYMBOL(cuEventRecord),      SYMBOL(cuEventSynchronize),   SYMBOL(cuGetErrorString),
    SYMBOL(cuInit),             SYMBOL(cuLaunchKernel),       SYMBOL(cuMemAlloc),
    SYMBOL(cuMemFree),          SYMBOL(cuMemFreeHost),        SYMBOL(cuMemGetInfo),
    SYMBOL(cuMemHostAlloc),     SYMBOL(cuMemcpyDtoHAsync),    SYMBOL(cuMemcpyHtoDAsync),
    SYMBOL(cuModuleGetFunction), SYMBOL(cuModuleLoadData),    SYMBOL(cuModuleUnload),
    SYMBOL(cuStreamCreate),     SYMBOL(cuStreamDestroy),      SYMBOL(cuStreamSynchronize),
    SYMBOL(cuDeviceGetUuid),
};

// Returns the driver, with its symbols open to the whole program, or NULL and
// the loader's reason.
void *warpdesk_open_driver(char *reason, size_t size) {
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_GLOBAL);
  if (!driver) snprintf(reason, size, "%s", dlerror());
  return driver;
}

const char *warpdesk_missing_symbol(void *driver) {
  for (size_t i = 0; i < sizeof needed / sizeof *needed; i++)
    if (!dlsym(driver, needed[i])) return needed[i];
  return NULL;
}

CUresult warpdesk_init_driver(void *driver) {
  CUresult (*init)(unsigned int) = dlsym(driver, "cuInit");
  return init(0);
}
