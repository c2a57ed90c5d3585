// MMD models with a rig's bones.
#pragma once

#include <string>

#include "posebake/core/rig.hpp"

namespace posebake::test {

/// With one triangle, for players to move. Bones named as leg and toe IK get their IK chains. Text is UTF-8.
std::string pmx_of(const Rig& rig);

/// With children before their parents, which PMD allows.
std::string pmd_of(const Rig& rig);

/// As PMXEditor saves it, in UTF-8. `tag` is "Bone" or "PmxBone".
std::string bone_list_of(const Rig& rig, const std::string& tag);

}  // namespace posebake::test
