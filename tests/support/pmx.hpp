// MMD models with a rig's bones.
#pragma once

#include <string>

#include "posebake/core/rig.hpp"

namespace posebake::test {

/// With its mesh, or else one triangle for players to move, and with its IK chains and appends. Text is
/// UTF-8.
std::string pmx_of(const Rig& rig);

/// With children before their parents, which PMD allows.
std::string pmd_of(const Rig& rig);

/// As PMXEditor saves it, in UTF-8. `tag` is "Bone" or "PmxBone".
std::string bone_list_of(const Rig& rig, const std::string& tag);

}  // namespace posebake::test
