// A stand-in for libnvidia-ml.so.1, for tests. It shows the stand-in driver's
// cards, with that driver's memory and work in this process, and one other
// process. Temperature, power and clocks are made up from the utilisation.
#include <nvml.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <vector>

#include "../src/card.h"

namespace {

using Clock = std::chrono::steady_clock;

constexpr unsigned other_pid = 1 << 22; // above any that Linux gives out
constexpr double sample_seconds = 1.0 / 6;

std::mutex lock;
int users;

// enter is stricter than NVML, which would only return an error.
std::unique_lock<std::mutex> enter() {
  std::unique_lock guard(lock);
  if (users == 0) {
    fputs("NVML stand-in: a call was made without a successful nvmlInit\n", stderr);
    abort();
  }
  return guard;
}

// Go takes a small pointer for a corrupt one, so handles point into this.
char handles[256];

// on_card runs body with the number of a card, unless the card has gone.
nvmlReturn_t on_card(nvmlDevice_t device, auto body) {
  auto guard = enter();
  int card = (char *)device.handle - handles;
  if (card >= standin_machine().cards) return NVML_ERROR_GPU_IS_LOST;
  body(card);
  return NVML_SUCCESS;
}

// percent_busy is over the last period that has ended, as on a card.
unsigned percent_busy(int card) {
  struct Period {
    Clock::time_point start;
    double busy_before = 0;
    unsigned percent = 0;
  };
  static std::map<int, Period> periods;
  Period now = {Clock::now(), standin_activity(card).busy_seconds};
  Period &last = periods.try_emplace(card, now).first->second;
  if (double seconds = std::chrono::duration<double>(now.start - last.start).count(); seconds >= sample_seconds) {
    now.percent = std::min(100 * (now.busy_before - last.busy_before) / seconds + 0.5, 100.0);
    last = now;
  }
  return last.percent;
}

// The other process holds an eighth of the card, and gives way to this one.
unsigned long long other_bytes(int card) {
  long total = standin_machine().memory;
  return std::clamp(total - standin_activity(card).bytes, 0L, total / 8);
}

// The other process both computes and draws, so it is in both lists.
nvmlReturn_t list_processes(nvmlDevice_t device, bool compute, unsigned *count, nvmlProcessInfo_t *infos) {
  std::vector<nvmlProcessInfo_t> list;
  nvmlReturn_t result = on_card(device, [&](int card) {
    list.push_back({other_pid, other_bytes(card), ~0u, ~0u});
    if (auto own = standin_activity(card); compute && own.contexts)
      list.push_back({unsigned(getpid()), (unsigned long long)own.bytes, ~0u, ~0u});
  });
  if (result != NVML_SUCCESS) return result;
  bool fits = list.size() <= *count;
  *count = list.size();
  if (!fits) return NVML_ERROR_INSUFFICIENT_SIZE;
  std::ranges::copy(list, infos);
  return NVML_SUCCESS;
}

} // namespace

nvmlReturn_t nvmlInit_v2() {
  std::lock_guard guard(lock);
  auto machine = standin_machine();
  if (machine.nvml) return nvmlReturn_t(machine.nvml);
  if (machine.cards == 0) return NVML_ERROR_DRIVER_NOT_LOADED;
  users++;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlShutdown() {
  auto guard = enter();
  users--;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlSystemGetDriverVersion(char *version, unsigned size) {
  auto guard = enter();
  snprintf(version, size, "stand-in");
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlSystemGetProcessName(unsigned pid, char *name, unsigned size) {
  auto guard = enter();
  snprintf(name, size, "%s", pid == other_pid ? "/home/someone/bin/stand-in-desktop --log=/home/someone/log" : program_invocation_name);
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *count) {
  auto guard = enter();
  *count = standin_machine().cards;
  return NVML_SUCCESS;
}

// The cards come in the opposite order to the driver's.
nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device) {
  auto guard = enter();
  unsigned count = standin_machine().cards;
  if (index >= count || count > sizeof handles) return NVML_ERROR_INVALID_ARGUMENT;
  device->handle = (nvmlDevice_st *)&handles[count - 1 - index];
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned size) {
  return on_card(device, [&](int card) { snprintf(name, size, standin::card_name, card); });
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *uuid, unsigned size) {
  return on_card(device, [&](int card) {
    auto b = standin::card_uuid(card);
    snprintf(uuid, size, "GPU-%02x%02x%02x%02x-%02x%02x-%02x%02x-%02x%02x-%02x%02x%02x%02x%02x%02x", b[0], b[1], b[2], b[3], b[4],
             b[5], b[6], b[7], b[8], b[9], b[10], b[11], b[12], b[13], b[14], b[15]);
  });
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor) {
  return on_card(device, [&](int) { *major = standin_machine().capability / 10, *minor = standin_machine().capability % 10; });
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory) {
  if (memory->version != nvmlMemory_v2) return NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
  return on_card(device, [&](int card) {
    memory->total = standin_machine().memory;
    memory->reserved = 0;
    memory->used = standin_activity(card).bytes + other_bytes(card);
    memory->free = memory->total - memory->used;
  });
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *rates) {
  return on_card(device, [&](int card) { *rates = {percent_busy(card), 0}; });
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t, unsigned *celsius) {
  return on_card(device, [&](int card) { *celsius = 40 + percent_busy(card) * 3 / 10; });
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *milliwatts) {
  return on_card(device, [&](int card) { *milliwatts = 20'000 + 1'800 * percent_busy(card); });
}

nvmlReturn_t nvmlDeviceGetEnforcedPowerLimit(nvmlDevice_t device, unsigned *milliwatts) {
  return on_card(device, [&](int) { *milliwatts = 200'000; });
}

// The memory clock is unsupported, as some reading is on many cards.
nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *megahertz) {
  if (type == NVML_CLOCK_MEM) return NVML_ERROR_NOT_SUPPORTED;
  return on_card(device, [&](int card) { *megahertz = percent_busy(card) ? 1800 : 210; });
}

nvmlReturn_t nvmlDeviceGetCurrentClocksEventReasons(nvmlDevice_t device, unsigned long long *reasons) {
  return on_card(device, [&](int card) {
    unsigned busy = percent_busy(card);
    *reasons = busy == 0 ? nvmlClocksEventReasonGpuIdle : busy == 100 ? nvmlClocksEventReasonSwPowerCap : 0;
  });
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t device, unsigned *count, nvmlProcessInfo_t *infos) {
  return list_processes(device, true, count, infos);
}

nvmlReturn_t nvmlDeviceGetGraphicsRunningProcesses_v3(nvmlDevice_t device, unsigned *count, nvmlProcessInfo_t *infos) {
  return list_processes(device, false, count, infos);
}
