// What the stand-in driver shares with the stand-in for NVML.
#pragma once

#include <array>

namespace standin {

constexpr char card_name[] = "CUDA stand-in %d";

inline std::array<unsigned char, 16> card_uuid(int card) {
  return {'s', 't', 'a', 'n', 'd', '-', 'i', 'n', ' ', 'c', 'a', 'r', 'd', ' ', 0, (unsigned char)card};
}

struct Machine {
  long cards, memory, capability, nvml;
};

// Activity is this process's, on one card.
struct Activity {
  long contexts, bytes;
  double busy_seconds;
};

} // namespace standin

#pragma GCC visibility push(default)
extern "C" standin::Machine standin_machine();
extern "C" standin::Activity standin_activity(int card);
#pragma GCC visibility pop
