// Rotations that a tracker reports badly: those of hands, feet and the head.
#pragma once

#include <vector>

#include "posebake/core/bone.hpp"
#include "posebake/core/capture.hpp"

namespace posebake {

/// Smooths rotations that are relative to a parent bone. Each comes in with its weight as its length, and
/// leaves at unit length. A frame counts for less where it jumps; where no frame nearby counts, the
/// rotation eases back to rest. `hertz` is about the fastest movement that is kept; 0 smooths nothing.
void steady(std::vector<Quat>& turns, float hertz, const Capture& capture);

/// The same for an angle.
void steady(std::vector<float>& angles, const std::vector<float>& weights, float hertz,
            const Capture& capture);

inline Quat weighted(const Quat& turn, float weight) { return Quat(turn.coeffs() * weight); }

/// The tracker's world rotation of a bone, with its weight as its length.
inline Quat tracked(const Capture& capture, int frame, Bone bone) {
  return capture.orientation.empty() ? Quat(0, 0, 0, 0) : capture.orientation(frame, bone);
}

/// Whether the tracker ever reports that bone's rotation.
bool is_tracked(const Capture& capture, Bone bone);

}  // namespace posebake
