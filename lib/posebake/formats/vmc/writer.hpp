// A VMC replay: the text that liblo's oscdump writes and its oscsendfile plays.
#pragma once

#include "posebake/formats/output_formats.hpp"
#include "posebake/formats/vmc/osc.hpp"

namespace posebake {

void write_vmc(const WriteJob& job);

/// The lines for the messages that parse_osc found in a packet, which came `seconds` into a replay.
std::string replay_lines(std::span<const OscMessage> messages, double seconds);

}  // namespace posebake
