// VMD, MikuMikuDance's motion file.
#pragma once

#include "posebake/formats/output_formats.hpp"

namespace posebake {

/// The job's motion runs at 30 fps and has been retargeted onto its rig, an MMD model.
void write_vmd(const WriteJob& job);

}  // namespace posebake
