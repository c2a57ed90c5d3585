// A PMX model with one triangle and a rig's bones, for MMD players to move.
#pragma once

#include <string>

#include "posebake/core/rig.hpp"

namespace posebake::test {

/// Bones named as leg and toe IK get their IK chains. Text is UTF-8.
std::string pmx_of(const Rig& rig);

}  // namespace posebake::test
