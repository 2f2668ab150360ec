// Streams and events. Work runs as late as the rules allow: on the thread that
// waits for it, and no further than that thread waits. So a missing wait always
// reads stale memory, where on a card it would do so only sometimes.
#include <chrono>
#include <deque>
#include <optional>
#include <utility>

#include "standin.h"

namespace standin {

using Clock = std::chrono::steady_clock;

struct Stream : Object {
  std::deque<std::function<CUresult()>> queue;
  long queued = 0, done = 0;
  bool running = false;
};

// A Record is the place in a stream where an event was last recorded.
struct Record {
  std::weak_ptr<Stream> stream;
  long place;
  std::optional<Clock::time_point> time;
};

struct Event : Object {
  unsigned flags;
  std::shared_ptr<Record> record;
};

// A Load is the time for which a card has had work running.
struct Load {
  int running = 0;
  Clock::time_point since;
  Clock::duration busy{};

  void change(int by) {
    auto now = Clock::now();
    if (running) busy += now - since;
    since = now;
    running += by;
  }
};

static std::map<CUdevice, Load> loads;

double busy_seconds(CUdevice card) {
  loads[card].change(0);
  return std::chrono::duration<double>(loads[card].busy).count();
}

void enqueue(CUstream handle, std::function<CUresult()> work) {
  require(handle, "the default stream overlaps with no other", CUDA_ERROR_INVALID_HANDLE);
  auto stream = find<Stream>(handle);
  stream->queue.push_back(std::move(work));
  stream->queued++;
}

static void run_to(Stream &stream, long place) {
  if (std::exchange(settings.hold, 0)) {
    counts["held"]++;
    settings.held = true;
    changed.wait(lock, [] { return !settings.held; });
  }
  while (stream.done < place && !lost) {
    if (stream.running) {
      changed.wait(lock);
      continue;
    }
    auto work = std::move(stream.queue.front());
    stream.queue.pop_front();
    stream.running = true;
    Load &load = loads[stream.context->card];
    load.change(+1);
    lock.unlock();
    CUresult result = work();
    lock.lock();
    load.change(-1);
    stream.running = false;
    stream.done++;
    counts["work done"]++;
    if (result) lost = result;
    changed.notify_all();
  }
  if (lost) throw lost;
}

static Clock::time_point time_of(CUevent handle) {
  auto event = find<Event>(handle);
  require(!(event->flags & CU_EVENT_DISABLE_TIMING), "the event keeps no time", CUDA_ERROR_INVALID_HANDLE);
  require(event->record != nullptr, "the event was never recorded", CUDA_ERROR_INVALID_HANDLE);
  require(event->record->time.has_value(), "the event has not been waited for", CUDA_ERROR_NOT_READY);
  return *event->record->time;
}

} // namespace standin

using namespace standin;

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  return call(__func__, Needs::context, [&] {
    require(flags == CU_STREAM_NON_BLOCKING, "the stream would wait for the default stream");
    *stream = add<CUstream>(std::make_shared<Stream>());
  });
}

CUresult cuStreamSynchronize(CUstream handle) {
  return call(__func__, Needs::context, [&] {
    require(current_context()->flags & CU_CTX_SCHED_BLOCKING_SYNC, "this context would spin while it waits");
    auto stream = find<Stream>(handle);
    run_to(*stream, stream->queued);
  });
}

CUresult cuStreamDestroy(CUstream handle) {
  return call(__func__, Needs::context, [&] {
    require(find<Stream>(handle)->queue.empty(), "the stream has work that nobody waited for");
    objects.erase((uintptr_t)handle);
  });
}

CUresult cuEventCreate(CUevent *handle, unsigned flags) {
  return call(__func__, Needs::context, [&] {
    auto event = std::make_shared<Event>();
    event->flags = flags;
    *handle = add<CUevent>(event);
  });
}

CUresult cuEventRecord(CUevent handle, CUstream on) {
  return call(__func__, Needs::context, [&] {
    auto event = find<Event>(handle);
    auto record = std::make_shared<Record>();
    enqueue(on, [record] {
      std::lock_guard guard(lock);
      record->time = Clock::now();
      return CUDA_SUCCESS;
    });
    auto stream = find<Stream>(on);
    record->stream = stream;
    record->place = stream->queued;
    event->record = record;
  });
}

CUresult cuEventSynchronize(CUevent handle) {
  return call(__func__, Needs::context, [&] {
    auto event = find<Event>(handle);
    require(event->flags & CU_EVENT_BLOCKING_SYNC, "this event would spin while it waits");
    require(event->record != nullptr, "the event was never recorded");
    if (auto stream = event->record->stream.lock()) run_to(*stream, event->record->place);
  });
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  return call(__func__, Needs::context, [&] {
    *milliseconds = std::chrono::duration<float, std::milli>(time_of(end) - time_of(start)).count();
  });
}

CUresult cuEventDestroy(CUevent handle) {
  return call(__func__, Needs::context, [&] {
    find<Event>(handle);
    objects.erase((uintptr_t)handle);
  });
}
