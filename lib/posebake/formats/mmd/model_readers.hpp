// The bones and meshes of MMD models: PMX, PMD, and the bone list that PMXEditor saves as CSV.
#pragma once

#include "posebake/core/mesh.hpp"
#include "posebake/formats/io/input.hpp"
#include "posebake/formats/rigs/humanoid_map.hpp"

namespace posebake {

inline bool is_pmx(std::string_view head) { return head.starts_with("PMX "); }
inline bool is_pmd(std::string_view head) { return head.starts_with("Pmd"); }
bool is_bone_list(std::string_view head);

Rig read_pmx(Input& input, const BoneMap& chosen);
Rig read_pmd(Input& input, const BoneMap& chosen);
Rig read_bone_list(Input& input, const BoneMap& chosen);

/// What the three readers share. The nodes and the mesh's vertices are in MMD's space, and in the file's
/// order. `vertices` is the count that the file gives; past the limit they need not be in `mesh`.
Rig finished_mmd_model(Rig rig, Mesh mesh, std::size_t vertices, const BoneMap& chosen);

/// A material's colour in MMD's usual light.
std::array<float, 4> mmd_colour(const Vec3& diffuse, float opacity, const Vec3& ambient);

}  // namespace posebake
