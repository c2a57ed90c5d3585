// Binary glTF: a skeleton and one animation, and on request the avatar's mesh.
#pragma once

#include "posebake/formats/output_formats.hpp"

namespace posebake {

/// With an avatar, all of its nodes under their own names, so that the clip fits the model.
void write_glb(std::span<const WriteJob> people);

/// VRM Animation: the Humanoid bones, resting as the avatar's do if it is a VRM, and else in the T-pose.
void write_vrma(const WriteJob& job);

}  // namespace posebake
