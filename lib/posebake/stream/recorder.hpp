// Receives VMC over UDP.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/notes.hpp"
#include "posebake/core/rig.hpp"
#include "posebake/stream/journal.hpp"
#include "posebake/stream/udp.hpp"

namespace posebake {

/// Listens for `seconds`, or until Ctrl-C, and returns what was heard from the first bone on.
/// `sender` is the avatar that is being sent, or null. What is heard goes into `journal` at once, unless that
/// is null. Throws if no bone was heard.
Motion record(UdpSocket& socket, double seconds, const Rig* sender, Notes& notes, Journal* journal = nullptr);

}  // namespace posebake
