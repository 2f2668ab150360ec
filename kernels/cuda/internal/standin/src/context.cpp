// Cards and contexts.
#include <cstdio>

#include "standin.h"

namespace standin {

static std::map<CUcontext, Context> contexts;
static thread_local CUcontext current;

Context *current_context() {
  auto it = contexts.find(current);
  return it == contexts.end() ? nullptr : &it->second;
}

static void require_card(CUdevice card) {
  require(0 <= card && card < settings.cards, "there is no such card", CUDA_ERROR_INVALID_DEVICE);
}

static void destroy(CUcontext handle) {
  auto it = contexts.find(handle);
  if (it == contexts.end()) return;
  counts["leaks"] += std::erase_if(objects, [&](auto &entry) { return entry.second->context == &it->second; });
  counts["contexts"]--;
  contexts.erase(it);
}

} // namespace standin

using namespace standin;

CUresult cuInit(unsigned flags) {
  return call(__func__, Needs::nothing, [&] {
    require(flags == 0, "the flags must be 0");
    if (settings.cards == 0) throw CUDA_ERROR_NO_DEVICE;
    mark_initialised();
  });
}

CUresult cuDriverGetVersion(int *version) {
  return call(__func__, Needs::nothing, [&] { *version = settings.version; });
}

CUresult cuDeviceGetCount(int *count) {
  return call(__func__, Needs::init, [&] { *count = settings.cards; });
}

CUresult cuDeviceGet(CUdevice *card, int ordinal) {
  return call(__func__, Needs::init, [&] {
    require_card(ordinal);
    *card = ordinal;
  });
}

CUresult cuDeviceGetName(char *name, int size, CUdevice card) {
  return call(__func__, Needs::init, [&] {
    require_card(card);
    snprintf(name, size, "CUDA stand-in %d", card);
  });
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice card) {
  return call(__func__, Needs::init, [&] {
    require_card(card);
    *bytes = settings.memory;
  });
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice card) {
  // The card is small, so that small tests fill it many times over.
  static const std::map<CUdevice_attribute, int> values = {
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 2},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 1024},
  };
  return call(__func__, Needs::init, [&] {
    require_card(card);
    require(values.count(attribute), "the stand-in does not know this attribute");
    *value = values.at(attribute);
  });
}

CUresult cuCtxCreate(CUcontext *context, unsigned flags, CUdevice card) {
  return call(__func__, Needs::init, [&] {
    require_card(card);
    *context = current = (CUcontext)new_handle();
    contexts[current] = {card, flags};
    counts["contexts"]++;
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return call(__func__, Needs::init, [&] {
    require(!context || contexts.count(context), "the context is destroyed", CUDA_ERROR_INVALID_CONTEXT);
    current = context;
  });
}

CUresult cuCtxDestroy(CUcontext context) {
  CUresult result = call(__func__, Needs::init, [&] {
    require(contexts.count(context), "the context is null or destroyed", CUDA_ERROR_INVALID_CONTEXT);
  });
  // It goes even if the call is made to fail, so that a test sees whether the caller tried.
  std::lock_guard guard(lock);
  destroy(context);
  return result;
}
