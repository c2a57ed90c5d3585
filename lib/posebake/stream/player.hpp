// Sends a motion as VMC over UDP.
#pragma once

#include <functional>

#include "posebake/core/motion.hpp"
#include "posebake/core/rig.hpp"
#include "posebake/stream/udp.hpp"

namespace posebake {

struct PlayOptions {
  double speed = 1;
  bool loop = false;
};

/// Where time comes from. A test can give a clock of its own.
struct PlayClock {
  std::function<double()> now;  ///< In seconds, from any start.
  std::function<void(double)> sleep;
  std::function<bool()> should_stop;
};

/// The system's, which stops at Ctrl-C.
PlayClock real_clock();

/// Each frame is due at its own time from the start, so lateness never adds up. After a stall of over a
/// second the pace resumes, with no burst. `avatar` is what the motion has been retargeted onto, or null.
/// Returns how many frames were sent.
long play(const Motion& motion, const Rig* avatar, UdpSocket& socket, const PlayOptions& options,
          const PlayClock& clock = real_clock());

}  // namespace posebake
