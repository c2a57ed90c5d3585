#include "posebake/formats/vmc/writer.hpp"

#include <fmt/format.h>

#include "posebake/formats/io/decimal.hpp"
#include "posebake/formats/vmc/messages.hpp"

namespace posebake {
namespace {

constexpr double kTicksPerSecond = 4294967296.0;
/// oscsendfile puts lines of one time tag into one datagram. A microsecond keeps two apart at any speed.
constexpr std::uint64_t kTicksBetweenBundles = 4295;

/// From one second on, since OSC gives the smallest tags the meaning "now".
std::uint64_t ticks_at(double seconds) {
  return static_cast<std::uint64_t>(std::llround((1 + seconds) * kTicksPerSecond));
}

std::string tag_of(std::uint64_t ticks) {
  return fmt::format("{:08x}.{:08x} ", ticks >> 32U, ticks & 0xFFFFFFFFU);
}

void append_vmc_line(std::string& text, const std::string& time_tag, const OscMessage& message) {
  text.append(time_tag).append(message.address);
  // oscsendfile stops at a message without arguments, so such a one gets a nil, which receivers pass over.
  text.append(" ").append(message.types.empty() ? "N" : message.types);
  auto number = message.numbers.begin();
  for (const char type : message.types) {
    if (type == 's')
      text.append(" \"")
          .append(message.address == kVmcWeight ? osc_escaped(message.text) : message.text)
          .append("\"");
    if (type == 'i') text.append(" ").append(std::to_string(static_cast<int>(*number++)));
    if (type == 'f') append_decimal<6>(text, *number++);
  }
  text += '\n';
}

}  // namespace

std::string replay_lines(std::span<const OscMessage> messages, double seconds) {
  const std::string time_tag = tag_of(ticks_at(seconds));
  std::string lines;
  for (const OscMessage& message : messages) {
    lines += fmt::format("{}{} {}{}\n", time_tag, osc_escaped(message.address, " "),
                         osc_escaped(message.types, " "), message.arguments);
  }
  return lines;
}

void write_vmc(const WriteJob& job) {
  VmcFrames frames(job.motion, job.rig);
  std::string text;
  std::string time_tag;
  for (int frame = 0; frame < job.motion.frames(); ++frame) {
    const double seconds = frame / job.motion.fps;
    std::uint64_t ticks = ticks_at(seconds);
    int written = 0;
    for (const OscMessage& message : frames.messages(frame, seconds)) {
      if (written++ % kVmcMessagesPerBundle == 0) {
        time_tag = tag_of(ticks);
        ticks += kTicksBetweenBundles;
      }
      append_vmc_line(text, time_tag, message);
    }
    job.out.write(text);
    text.clear();
  }
}

}  // namespace posebake
