// The way into every call, and the functions by which tests steer the stand-in.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <utility>

#include "card.h"
#include "standin.h"

namespace standin {

std::mutex lock;
std::condition_variable_any changed;
std::map<std::string, long> counts;
std::map<uintptr_t, std::shared_ptr<Object>> objects;
CUresult lost;

static bool initialised;
static std::string mistakes, failed_call;
static thread_local const char *call_name;

// parse reads words such as "cards=2 fail=cuInit".
static Settings parse(const char *text) {
  Settings s;
  const std::map<std::string, long *> numbers = {
      {"cards", &s.cards}, {"memory", &s.memory}, {"version", &s.version}, {"capability", &s.capability},
      {"after", &s.after}, {"code", &s.code},     {"forever", &s.forever}, {"hold", &s.hold},
      {"again", &s.again}, {"hidden", &s.hidden}, {"corrupt", &s.corrupt}, {"watchdog", &s.watchdog},
      {"nvml", &s.nvml},
  };
  std::istringstream words(text ? text : "");
  for (std::string word; words >> word;) {
    std::string key = word.substr(0, word.find('=')), value = word.substr(word.find('=') + 1);
    if (key == "fail") {
      s.fail = value;
    } else if (numbers.count(key)) {
      *numbers.at(key) = atol(value.c_str());
    } else {
      report("there is no setting " + key);
    }
  }
  return s;
}

Settings settings = parse(getenv("WARPDESK_STANDIN"));

void mark_initialised() { initialised = true; }

uintptr_t new_handle() {
  static uintptr_t last = 1 << 16; // Go takes a smaller pointer for a corrupt one
  return last += 8;
}

void report(const std::string &mistake) {
  std::string line = (call_name ? call_name + std::string(": ") : "") + mistake + "\n";
  mistakes += line;
  fprintf(stderr, "CUDA stand-in: %s", line.c_str());
}

void require(bool ok, const char *mistake, CUresult code) {
  if (ok) return;
  report(mistake);
  throw code;
}

CUresult call(const char *name, Needs needs, const std::function<void()> &body) {
  std::lock_guard guard(lock);
  std::string plain(name, strcspn(name, "_")); // cuMemAlloc_v2 is cuMemAlloc
  call_name = name;
  counts[plain]++;
  try {
    if (lost) throw lost;
    if ((settings.fail == "*" || settings.fail == plain) && settings.after-- == 0) {
      failed_call = plain;
      if (settings.again) settings.after = 0;
      if (settings.forever) lost = CUresult(settings.code);
      throw CUresult(settings.code);
    }
    require(needs == Needs::nothing || initialised, "cuInit has not succeeded", CUDA_ERROR_NOT_INITIALIZED);
    require(needs != Needs::context || current_context(), "this thread has no current context", CUDA_ERROR_INVALID_CONTEXT);
    body();
  } catch (CUresult code) {
    return code;
  }
  return CUDA_SUCCESS;
}

} // namespace standin

using namespace standin;

#pragma GCC visibility push(default)
extern "C" {

void standin_set(const char *text) {
  std::lock_guard guard(lock);
  settings = parse(text);
  changed.notify_all();
}

// Forgets all but the contexts that are still alive, and what they hold.
void standin_reset() {
  std::lock_guard guard(lock);
  long contexts = counts["contexts"];
  counts = {{"contexts", contexts}};
  lost = CUDA_SUCCESS;
  mistakes = failed_call = "";
}

long standin_count(const char *what) {
  std::lock_guard guard(lock);
  if (strcmp(what, "device bytes") != 0) return counts[what];
  long bytes = 0;
  for (int card = 0; card < settings.cards; card++) bytes += allocated_on(card);
  return bytes;
}

Machine standin_machine() {
  std::lock_guard guard(lock);
  return {settings.cards, settings.memory, settings.capability, settings.nvml};
}

Activity standin_activity(int card) {
  std::lock_guard guard(lock);
  return {contexts_on(card), allocated_on(card), busy_seconds(card)};
}

// The caller frees the text that these return.
char *standin_take_mistakes() {
  std::lock_guard guard(lock);
  return strdup(std::exchange(mistakes, "").c_str());
}

char *standin_failed_call() {
  std::lock_guard guard(lock);
  return strdup(failed_call.c_str());
}
}
#pragma GCC visibility pop

CUresult cuGetErrorString(CUresult code, const char **text) {
  static const std::map<CUresult, const char *> texts = {
      {CUDA_ERROR_INVALID_VALUE, "invalid argument"},
      {CUDA_ERROR_OUT_OF_MEMORY, "out of memory"},
      {CUDA_ERROR_NO_DEVICE, "no device"},
      {CUDA_ERROR_ILLEGAL_ADDRESS, "illegal address"},
      {CUDA_ERROR_UNKNOWN, "unknown error"},
  };
  auto it = texts.find(code);
  *text = it == texts.end() ? nullptr : it->second;
  return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
