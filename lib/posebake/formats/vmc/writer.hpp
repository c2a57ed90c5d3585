// A VMC replay: the text that liblo's oscdump writes and its oscsendfile plays.
#pragma once

#include "posebake/formats/output_formats.hpp"
#include "posebake/formats/vmc/osc.hpp"

namespace posebake {

void write_vmc(const WriteJob& job);

/// What starts the line of a message that came `seconds` into a replay.
std::string vmc_time_tag(double seconds);
/// The message's types are s, i and f, and its text has no quote or line break.
void append_vmc_line(std::string& text, const std::string& time_tag, const OscMessage& message);

}  // namespace posebake
