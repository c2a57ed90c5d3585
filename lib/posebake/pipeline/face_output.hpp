// A motion's face, made ready for one output format.
#pragma once

#include "posebake/face/face.hpp"
#include "posebake/formats/output_formats.hpp"
#include "posebake/pipeline/settings.hpp"

namespace posebake {

/// The face of `motion` in the names that the output has, on the motion's own frames. It blinks where the
/// source has no face. `rig` is what the output is made for, or null. Says what has no place.
Face face_for_output(const Motion& motion, const OutputFormat& format, const Rig* rig,
                     const Settings& settings, Notes& notes);

}  // namespace posebake
