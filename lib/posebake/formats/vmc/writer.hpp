// A VMC replay: the text that liblo's oscdump writes and its oscsendfile plays.
#pragma once

#include "posebake/formats/output_formats.hpp"

namespace posebake {

void write_vmc(const WriteJob& job);

}  // namespace posebake
