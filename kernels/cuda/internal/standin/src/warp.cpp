// Each thread of a warp is a fibre, so that it can stop at a vote until the
// others arrive. Fibres switch with the compiler's own setjmp: swapcontext makes
// a system call each time, which would be most of the cost of a kernel.
#include "warp.h"

#include <signal.h>
#include <ucontext.h>

#include <memory>
#include <mutex>

namespace standin {

__thread Place place;

namespace {

using Jump = void *[5];

struct Fibre {
  Jump resume;
  bool started = false, finished;
  char stack[256 << 10];
};

struct Warp {
  Kernel kernel;
  const Parameters *parameters;
  Jump scheduler;
  unsigned lane;
  uint32_t votes, result;
  Fault fault;
  Fibre fibres[warp_threads];
};

__thread Warp *running; // null outside a kernel

// Other fibres run inside these calls, so callers must assume nothing about them.
[[gnu::noipa, noreturn]] void jump(Jump to) { __builtin_longjmp(to, 1); }

[[gnu::noipa]] void swap(Jump from, Jump to) {
  if (!__builtin_setjmp(from)) jump(to);
}

void yield() { swap(running->fibres[running->lane].resume, running->scheduler); }

void fibre_main() {
  for (;;) {
    running->kernel(*running->parameters);
    running->fibres[running->lane].finished = true;
    yield();
  }
}

[[gnu::noipa]] void start(Fibre &fibre) {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {fibre.stack, 0, sizeof fibre.stack};
  context.uc_link = nullptr;
  makecontext(&context, fibre_main, 0);
  fibre.started = true;
  if (!__builtin_setjmp(running->scheduler)) setcontext(&context);
}

// run_warp takes every thread to its next vote, until all have finished.
void run_warp(Warp &warp, unsigned first_thread, bool backwards) {
  for (Fibre &fibre : warp.fibres) fibre.finished = false;
  for (unsigned finished = 0; finished == 0;) {
    warp.votes = 0;
    for (unsigned i = 0; i < warp_threads && warp.fault == Fault::none; i++) {
      warp.lane = backwards ? warp_threads - 1 - i : i;
      place.thread.x = first_thread + warp.lane;
      Fibre &fibre = warp.fibres[warp.lane];
      fibre.started ? swap(warp.scheduler, fibre.resume) : start(fibre);
      finished += fibre.finished;
    }
    if (warp.fault != Fault::none) return;
    if (finished != 0 && finished != warp_threads) warp.fault = Fault::divergence;
    warp.result = warp.votes;
  }
}

struct sigaction host_actions[NSIG];

// A kernel's fault ends the kernel. Any other is the program's own business.
void on_signal(int number, siginfo_t *info, void *context) {
  if (running) {
    running->fault = number == SIGFPE ? Fault::division : number == SIGILL || number == SIGTRAP ? Fault::alignment : Fault::address;
    pthread_sigmask(SIG_SETMASK, &((ucontext_t *)context)->uc_sigmask, nullptr);
    jump(running->scheduler);
  }
  if (host_actions[number].sa_flags & SA_SIGINFO) return host_actions[number].sa_sigaction(number, info, context);
  sigaction(number, &host_actions[number], nullptr); // and the instruction faults again
}

void catch_faults() {
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigfillset(&action.sa_mask);
  for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP}) sigaction(number, &action, &host_actions[number]);
}

} // namespace

uint32_t vote(uint32_t members, bool yes) {
  if (members != ~0u) running->fault = Fault::divergence;
  running->votes |= uint32_t(yes) << running->lane;
  yield();
  return running->result;
}

Fault run_grid(Kernel kernel, const Parameters &parameters, unsigned blocks, unsigned block_threads) {
  // std::call_once would need static TLS in libstdc++, which fails if another library loaded that first.
  [[maybe_unused]] static bool catching = (catch_faults(), true);
  static thread_local std::unique_ptr<Warp> warp;
  if (!warp) warp.reset(new Warp);

  warp->kernel = kernel;
  warp->parameters = &parameters;
  warp->fault = Fault::none;
  place.block_size.x = block_threads;
  place.grid_size.x = blocks;
  running = warp.get();
  // A card keeps to no order, so go by one that sequential code would not survive.
  for (place.block.x = blocks; place.block.x-- > 0;)
    for (unsigned w = 0; w < block_threads / warp_threads && warp->fault == Fault::none; w++)
      run_warp(*warp, w * warp_threads, w % 2 == 0);
  running = nullptr;

  Fault fault = warp->fault;
  if (fault != Fault::none) warp.reset(); // its fibres stopped in mid-kernel
  return fault;
}

} // namespace standin
