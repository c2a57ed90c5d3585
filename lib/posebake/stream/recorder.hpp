// Receives VMC over UDP.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/notes.hpp"
#include "posebake/core/platform/udp.hpp"
#include "posebake/core/rig.hpp"

namespace posebake {

/// Listens for `seconds`, or until Ctrl-C, and returns what was heard from the first bone on.
/// `sender` is the avatar that is being sent, or null. Throws if no bone was heard.
Motion record(UdpSocket& socket, double seconds, const Rig* sender, Notes& notes);

}  // namespace posebake
