// The bones of MMD models: PMX, PMD, and the bone list that PMXEditor saves as CSV.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/rigs/humanoid_map.hpp"

namespace posebake {

inline bool is_pmx(std::string_view head) { return head.starts_with("PMX "); }
inline bool is_pmd(std::string_view head) { return head.starts_with("Pmd"); }
bool is_bone_list(std::string_view head);

Rig read_pmx(Input& input, const BoneMap& chosen);
Rig read_pmd(Input& input, const BoneMap& chosen);
Rig read_bone_list(Input& input, const BoneMap& chosen);

}  // namespace posebake
