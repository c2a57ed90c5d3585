// FBX, as a motion and as an avatar.
#pragma once

#include "posebake/formats/motion_file.hpp"

namespace posebake {

bool is_fbx(std::string_view head);
/// False for a model without animation. Throws if the file is damaged.
bool fbx_holds_take(Input& input);

ClipReader read_fbx(Input& input, const ReadOptions& options);
Rig read_fbx_rig(Input& input, const BoneMap& chosen);

}  // namespace posebake
