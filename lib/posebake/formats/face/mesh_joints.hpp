// A face mesh that a file lists among a body's joints.
#pragma once

#include "posebake/formats/joints/dump.hpp"

namespace posebake {

/// Adds to the dump's faces the meshes in its joints: those with names such as "face_12", those after the
/// body in MediaPipe Holistic's 543 or 553 points, or all of a list of 468 or 478.
void take_face_meshes(Dump& dump);

}  // namespace posebake
