// glTF, as a GLB or a .gltf: a VRM 0.x or 1.0 as an avatar, and a VRM Animation or a plain model as either.
#pragma once

#include "posebake/formats/motion_file.hpp"

namespace posebake {

inline bool is_glb(std::string_view head) { return head.starts_with("glTF"); }
/// A GLB, or the JSON of a .gltf.
bool is_gltf(std::string_view head);
inline bool is_vrma(std::string_view head) {
  return is_glb(head) && head.find("VRMC_vrm_animation") != std::string_view::npos;
}

/// False for a model without animation. Throws if the file is damaged.
bool gltf_holds_take(Input& input);

/// With its mesh.
Rig read_gltf_rig(Input& input, const BoneMap& chosen);

ClipReader read_gltf(Input& input, const ReadOptions& options);

}  // namespace posebake
