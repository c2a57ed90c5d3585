#include "posebake/stream/recorder.hpp"

#include "posebake/formats/vmc/listener.hpp"
#include "posebake/stream/player.hpp"

namespace posebake {

Motion record(UdpSocket& socket, double seconds, const Rig* sender, Notes& notes, Journal* journal) {
  const PlayClock clock = real_clock();
  const double start = clock.now();
  VmcListener listener;
  std::vector<OscMessage> messages;
  const auto hear = [&](double patience) {
    const std::optional<std::string_view> packet = socket.receive(patience);
    messages.clear();
    if (packet && !parse_osc(*packet, messages)) listener.count_malformed();
    const double arrival = clock.now() - start;
    if (journal != nullptr) journal->add(messages, arrival);
    for (const OscMessage& message : messages) listener.hear(message, arrival);
    return packet.has_value();
  };
  while (!clock.should_stop() && clock.now() - start < seconds && !listener.is_full()) hear(0.02);
  // What had arrived by then was heard too.
  for (const double end = clock.now() + 0.05; clock.now() < end && !listener.is_full() && hear(0);) continue;
  if (!listener.has_heard_a_bone())
    fail_at({socket.name()}, "no VMC bone was heard; check the sender's address and port, and --listen");
  return listener.finish(sender, notes);
}

}  // namespace posebake
