// The face of a model that has no list of expressions of its own, and the limits of every face.
#pragma once

#include "posebake/core/mesh.hpp"
#include "posebake/core/rig.hpp"

namespace posebake {

inline constexpr int kMaxMorphTargets = 4096;  ///< Of a mesh, and expressions of a rig or a motion.
/// The vertices that a mesh's morph targets move, summed over the targets.
inline constexpr std::size_t kMaxMorphOffsets = 20'000'000;

/// One expression for all targets of each name, in the order of their first.
std::vector<Expression> expressions_by_name(const std::vector<MorphTarget>& targets);

/// The warning for morph targets that move nothing, because they are damaged or past a limit. `cause` is that
/// of the first.
Note lost_morphs(const std::vector<std::string>& names, const std::string& cause);

}  // namespace posebake
