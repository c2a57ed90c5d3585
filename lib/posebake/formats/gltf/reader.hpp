// Binary glTF: a VRM 0.x or 1.0 as an avatar, and a VRM Animation or a plain GLB as either.
#pragma once

#include "posebake/formats/motion_file.hpp"

namespace posebake {

inline bool is_glb(std::string_view head) { return head.starts_with("glTF"); }
inline bool is_vrma(std::string_view head) {
  return is_glb(head) && head.find("VRMC_vrm_animation") != std::string_view::npos;
}

Rig read_glb_rig(Input& input, const BoneMap& chosen);

/// The first animation.
MotionFile read_glb(Input& input, const ReadOptions& options, Notes& notes);

}  // namespace posebake
