// BVH of any channel order, unit, up axis and rest pose, as a motion or as an avatar.
#pragma once

#include "posebake/formats/motion_file.hpp"

namespace posebake {

bool is_bvh(std::string_view head);

Rig read_bvh_rig(Input& input, const BoneMap& chosen);
MotionFile read_bvh(Input& input, const ReadOptions& options, Notes& notes);

}  // namespace posebake
