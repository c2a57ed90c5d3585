#include "posebake/stream/player.hpp"

#include <chrono>
#include <thread>

#include "posebake/core/platform/system.hpp"
#include "posebake/formats/vmc/messages.hpp"

namespace posebake {

PlayClock real_clock() {
  using Seconds = std::chrono::duration<double>;
  sharpen_sleep();
  return {[] { return Seconds(std::chrono::steady_clock::now().time_since_epoch()).count(); },
          [](double seconds) { std::this_thread::sleep_for(Seconds(seconds)); }, was_interrupted};
}

long play(const Motion& motion, const Rig* avatar, UdpSocket& socket, const PlayOptions& options,
          const PlayClock& clock) {
  constexpr double kLongestSleep = 0.05;  // So that Ctrl-C is answered at once.
  constexpr double kStall = 1;
  VmcFrames frames(motion, avatar);
  double start = clock.now();
  long sent = 0;
  for (; options.loop || sent < motion.frames(); ++sent) {
    const double due = static_cast<double>(sent) / (motion.fps * options.speed);
    double early = start + due - clock.now();
    if (early < -kStall) start -= early;
    while (early > 0 && !clock.should_stop()) {
      clock.sleep(std::min(early, kLongestSleep));
      early = start + due - clock.now();
    }
    if (clock.should_stop()) break;

    const std::span messages(frames.messages(static_cast<int>(sent % motion.frames()), due));
    for (std::size_t first = 0; first < messages.size(); first += kVmcMessagesPerBundle) {
      socket.send(osc_bundle(
          messages.subspan(first, std::min<std::size_t>(kVmcMessagesPerBundle, messages.size() - first))));
    }
  }
  return sent;
}

}  // namespace posebake
