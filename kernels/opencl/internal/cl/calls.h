// The calls of OpenCL 1.2 that the back end makes, so that it builds with no SDK.
#include <stddef.h>
#include <stdint.h>

// Some drivers' handles are small numbers, which Go must not take for pointers.
typedef uintptr_t handle;

#define INFO_PARAMETERS uint32_t name, size_t size, void *value, size_t *needed
#define INFO_ARGUMENTS name, size, value, needed
#define EVENT_PARAMETERS uint32_t waits, const handle *after, handle *event
#define EVENT_ARGUMENTS waits, after, event

// Each call's result, name, parameters and arguments.
#define CALLS(X) \
  X(int32_t, GetPlatformIDs, (uint32_t room, handle *found, uint32_t *count), (room, found, count)) \
  X(int32_t, GetPlatformInfo, (handle platform, INFO_PARAMETERS), (platform, INFO_ARGUMENTS)) \
  X(int32_t, GetDeviceIDs, (handle platform, uint64_t kinds, uint32_t room, handle *found, uint32_t *count), \
    (platform, kinds, room, found, count)) \
  X(int32_t, GetDeviceInfo, (handle device, INFO_PARAMETERS), (device, INFO_ARGUMENTS)) \
  X(handle, CreateContext, (const handle *properties, uint32_t count, const handle *devices, void *notify, void *data, int32_t *code), \
    (properties, count, devices, notify, data, code)) \
  X(handle, CreateBuffer, (handle context, uint64_t flags, size_t size, void *host, int32_t *code), (context, flags, size, host, code)) \
  X(handle, CreateCommandQueue, (handle context, handle device, uint64_t flags, int32_t *code), (context, device, flags, code)) \
  X(handle, CreateProgramWithSource, (handle context, uint32_t count, const char **texts, const size_t *sizes, int32_t *code), \
    (context, count, texts, sizes, code)) \
  X(int32_t, BuildProgram, (handle program, uint32_t count, const handle *devices, const char *options, void *notify, void *data), \
    (program, count, devices, options, notify, data)) \
  X(int32_t, GetProgramBuildInfo, (handle program, handle device, INFO_PARAMETERS), (program, device, INFO_ARGUMENTS)) \
  X(handle, CreateKernel, (handle program, const char *name, int32_t *code), (program, name, code)) \
  X(int32_t, GetKernelWorkGroupInfo, (handle kernel, handle device, INFO_PARAMETERS), (kernel, device, INFO_ARGUMENTS)) \
  X(int32_t, SetKernelArg, (handle kernel, uint32_t index, size_t size, const void *value), (kernel, index, size, value)) \
  X(int32_t, EnqueueWriteBuffer, (handle queue, handle to, uint32_t block, size_t offset, size_t size, const void *from, EVENT_PARAMETERS), \
    (queue, to, block, offset, size, from, EVENT_ARGUMENTS)) \
  X(int32_t, EnqueueReadBuffer, (handle queue, handle from, uint32_t block, size_t offset, size_t size, void *to, EVENT_PARAMETERS), \
    (queue, from, block, offset, size, to, EVENT_ARGUMENTS)) \
  X(int32_t, EnqueueNDRangeKernel, \
    (handle queue, handle kernel, uint32_t dimensions, const size_t *offset, const size_t *items, const size_t *group, EVENT_PARAMETERS), \
    (queue, kernel, dimensions, offset, items, group, EVENT_ARGUMENTS)) \
  X(int32_t, Flush, (handle queue), (queue)) \
  X(int32_t, Finish, (handle queue), (queue)) \
  X(int32_t, WaitForEvents, (uint32_t count, const handle *events), (count, events)) \
  X(int32_t, GetEventInfo, (handle event, INFO_PARAMETERS), (event, INFO_ARGUMENTS)) \
  X(int32_t, GetEventProfilingInfo, (handle event, INFO_PARAMETERS), (event, INFO_ARGUMENTS)) \
  X(int32_t, RetainEvent, (handle event), (event)) \
  X(int32_t, ReleaseEvent, (handle event), (event)) \
  X(int32_t, ReleaseKernel, (handle kernel), (kernel)) \
  X(int32_t, ReleaseProgram, (handle program), (program)) \
  X(int32_t, ReleaseCommandQueue, (handle queue), (queue)) \
  X(int32_t, ReleaseMemObject, (handle buffer), (buffer)) \
  X(int32_t, ReleaseContext, (handle context), (context))

#define DECLARE(result, name, parameters, arguments) result opencl_##name parameters;
CALLS(DECLARE)

// opencl_open returns a library, or NULL. The name "" means what is loaded already.
void *opencl_open(const char *name);

// opencl_bind takes every call from a library and returns NULL, or takes none and
// returns the first that it lacks.
const char *opencl_bind(void *library);
