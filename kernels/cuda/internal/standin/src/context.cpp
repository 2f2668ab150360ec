// Cards and contexts.
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "card.h"
#include "standin.h"

namespace standin {

static std::map<CUcontext, Context> contexts;
static thread_local CUcontext current;

Context *current_context() {
  auto it = contexts.find(current);
  return it == contexts.end() ? nullptr : &it->second;
}

long contexts_on(CUdevice card) {
  return std::ranges::count(contexts, card, [](auto &entry) { return entry.second.card; });
}

static void require_card(CUdevice card) {
  require(settings.hidden <= card && card < settings.cards, "there is no such card", CUDA_ERROR_INVALID_DEVICE);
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
    if (settings.cards <= settings.hidden) throw CUDA_ERROR_NO_DEVICE;
    mark_initialised();
  });
}

CUresult cuDriverGetVersion(int *version) {
  return call(__func__, Needs::nothing, [&] { *version = settings.version; });
}

CUresult cuDeviceGetCount(int *count) {
  return call(__func__, Needs::init, [&] { *count = std::max(settings.cards - settings.hidden, 0L); });
}

CUresult cuDeviceGet(CUdevice *card, int ordinal) {
  return call(__func__, Needs::init, [&] {
    *card = ordinal + settings.hidden;
    require_card(*card);
  });
}

CUresult cuDeviceGetName(char *name, int size, CUdevice card) {
  return call(__func__, Needs::init, [&] {
    require_card(card);
    snprintf(name, size, card_name, card);
  });
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice card) {
  return call(__func__, Needs::init, [&] {
    require_card(card);
    memcpy(uuid->bytes, card_uuid(card).data(), sizeof uuid->bytes);
  });
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice card) {
  return call(__func__, Needs::init, [&] {
    require_card(card);
    *bytes = settings.memory;
  });
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice card) {
  return call(__func__, Needs::init, [&] {
    // The card is small, so that small tests fill it many times over.
    const std::map<CUdevice_attribute, long> values = {
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 2},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 1024},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, settings.capability / 10},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, settings.capability % 10},
        {CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, settings.watchdog},
    };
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
