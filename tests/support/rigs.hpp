// Avatars that the tests make for themselves.
#pragma once

#include <functional>
#include <string>

#include "posebake/formats/rigs/avatar.hpp"

namespace posebake::test {

/// The typical skeleton with wider hips and longer shins, legs of `leg_scale` times the length, and arms
/// `arms_down_deg` below level.
Rig shaped_rig(float leg_scale = 1, float arms_down_deg = 0);

/// Gives every node a random rest rotation, and moves none.
Rig with_bone_roll(Rig rig, unsigned seed);

/// A GLB with a VRM 0.x or 1.0 Humanoid map, and no mesh.
std::string vrm_of(const Rig& rig, int version);

/// A BVH skeleton with every channel order, in a unit of `metres`, turned as a whole by `axes`.
std::string bvh_of(const Rig& rig, const std::function<std::string(const std::string&)>& rename,
                   float metres = 0.01F, const Quat& axes = Quat::Identity());

/// A GLB with the rig's mesh, and one frame of its rest pose.
std::string glb_of(const Rig& rig);

Rig avatar_from(const std::string& bytes, const BoneMap& chosen = {});

}  // namespace posebake::test
