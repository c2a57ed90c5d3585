// The morphs and the eyes of an MMD model.
#pragma once

#include <functional>

#include "posebake/core/mesh.hpp"
#include "posebake/core/rig.hpp"

namespace posebake {

inline constexpr std::string_view kMmdBothEyes = "両目";
inline constexpr std::string_view kMmdEye = "目";  ///< It follows a side.

/// As the file has it.
struct MmdMorph {
  std::string name;
  std::vector<std::pair<int, Vec3>> moves;     ///< A vertex, and its offset.
  std::vector<std::pair<int, float>> members;  ///< Of a group: a morph, and its weight.
  bool has_other_effect = false;
};

/// Counts what a file announces. Throws past kMaxMorphTargets or kMaxMorphOffsets.
class MmdMorphBudget {
 public:
  static std::size_t morphs(std::size_t count);
  std::size_t entries(std::size_t count);

 private:
  std::size_t entries_ = 0;
};

/// Gives the rig an expression for each morph, and the mesh their targets. `read` appends the file's morphs.
/// If it throws, those before the fault are kept and the rig gets a warning, as it does for a damaged morph.
void give_morphs(Rig& rig, Mesh& mesh, const std::function<void(std::vector<MmdMorph>&)>& read);

/// Sets Rig::eyes from the standard names.
void find_mmd_eyes(Rig& rig);

/// The share of the turn of 両目 that reaches the eyes; 0 where they do not follow it.
float share_of_both_eyes(const Rig& rig);

}  // namespace posebake
