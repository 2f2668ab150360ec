// Modules and launches. PTX is read only for what it declares: what runs is the
// host's build of the same source.
#include <cstdio>
#include <cstring>
#include <sstream>

#include "standin.h"
#include "warp.h"

namespace standin {

struct Module;

struct Function {
  Kernel kernel;
  std::vector<std::string> parameters; // their PTX types
  std::weak_ptr<Module> module;
};

struct Module : Object {
  std::map<std::string, std::vector<std::string>> entries;
};

static std::map<CUfunction, Function> functions;

static std::shared_ptr<Module> parse(const char *ptx) {
  auto module = std::make_shared<Module>();
  int major = 0, minor = 0, target = 0;
  std::vector<std::string> *parameters = nullptr;
  std::istringstream lines(ptx);
  for (std::string line; getline(lines, line);) {
    char word[128];
    sscanf(line.c_str(), " .version %d.%d", &major, &minor);
    sscanf(line.c_str(), " .target sm_%d", &target);
    if (sscanf(line.c_str(), " .visible .entry %127[^(]", word) == 1) parameters = &module->entries[word];
    if (parameters && sscanf(line.c_str(), " .param %127s", word) == 1) parameters->push_back(word);
    if (line.starts_with(")")) parameters = nullptr;
  }
  if (!major || !target || target > settings.capability) throw CUDA_ERROR_INVALID_PTX;
  // CUDA 12.0 brought PTX 8.0, and the two have kept in step.
  if ((major + 4) * 1000 + minor * 10 > settings.version) throw CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
  return module;
}

static CUresult judge(const std::vector<Range> &buffers, Fault fault) {
  for (const Range &buffer : buffers)
    if (fault == Fault::none && !buffer.allocation->slack_is_intact()) fault = Fault::address;
  if (fault == Fault::none) return CUDA_SUCCESS;

  static const std::map<Fault, std::pair<const char *, CUresult>> verdicts = {
      {Fault::address, {"a kernel reached outside its buffers", CUDA_ERROR_ILLEGAL_ADDRESS}},
      {Fault::alignment, {"a kernel used a misaligned address", CUDA_ERROR_MISALIGNED_ADDRESS}},
      {Fault::division, {"a kernel divided an integer by zero", CUDA_ERROR_LAUNCH_FAILED}},
      {Fault::divergence, {"part of a warp missed a vote", CUDA_ERROR_LAUNCH_FAILED}},
  };
  std::lock_guard guard(lock);
  report(verdicts.at(fault).first);
  return verdicts.at(fault).second;
}

} // namespace standin

using namespace standin;

CUresult cuModuleLoadData(CUmodule *module, const void *ptx) {
  return call(__func__, Needs::context, [&] { *module = add<CUmodule>(parse((const char *)ptx)); });
}

CUresult cuModuleUnload(CUmodule module) {
  return call(__func__, Needs::context, [&] {
    find<Module>(module);
    objects.erase((uintptr_t)module);
    std::erase_if(functions, [](auto &entry) { return entry.second.module.expired(); });
  });
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule handle, const char *name) {
  return call(__func__, Needs::context, [&] {
    auto module = find<Module>(handle);
    if (!module->entries.count(name)) throw CUDA_ERROR_NOT_FOUND;
    require(find_kernel(name), "the stand-in was built from other source than the PTX");
    *function = (CUfunction)new_handle();
    functions[*function] = {find_kernel(name), module->entries[name], module};
  });
}

CUresult cuLaunchKernel(CUfunction handle, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
                        unsigned block_z, unsigned shared_bytes, CUstream stream, void **cells, void **extra) {
  return call(__func__, Needs::context, [&] {
    auto module = functions.count(handle) ? functions[handle].module.lock() : nullptr;
    require(module && module->context == current_context(), "the function is not loaded in this context", CUDA_ERROR_INVALID_HANDLE);
    const Function &function = functions[handle];
    require(1 <= grid_x && grid_x <= INT32_MAX && 1 <= block_x && block_x <= 1024, "the launch size is outside CUDA's limits");
    require(grid_y == 1 && grid_z == 1 && block_y == 1 && block_z == 1, "the kernels read only the x dimension");
    require(block_x % warp_threads == 0, "the block is not made of whole warps");
    require(shared_bytes == 0 && cells && !extra, "the kernels take parameters, and no shared memory");
    require(function.parameters == std::vector<std::string>(5, ".u64"), "the PTX does not declare five 8-byte parameters");

    auto cell = [&](int i) { return *(long long *)cells[i]; };
    std::vector<Range> buffers = {device_range(cell(2), 1), device_range(cell(3), 1), device_range(cell(4), 1)};
    Parameters parameters = {cell(0), cell(1), buffers[0].bytes, buffers[1].bytes, buffers[2].bytes};
    enqueue(stream, [=, kernel = function.kernel] { return judge(buffers, run_grid(kernel, parameters, grid_x, block_x)); });
  });
}
