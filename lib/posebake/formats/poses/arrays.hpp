// A finished motion as plain arrays, which is what an .npz, a CSV and the public interface give.
#pragma once

#include "posebake/formats/motion_file.hpp"

namespace posebake {

// Each of these has the numbers of the first frame, then those of the second, and so on.

/// x, y and z of each bone's joint, in world space.
std::vector<float> flat_positions(const Motion& motion);
/// x, y, z and w of each bone, relative to its parent. Of q and -q it is the one nearer to the frame before.
std::vector<float> flat_rotations(const Motion& motion);
std::vector<float> flat_expressions(const Motion& motion);
/// x, y, z and w, or nothing for a motion without a gaze.
std::vector<float> flat_gaze(const Motion& motion);

/// The bones that `names` stand for. Throws unless they are those of a skeleton, in any order.
std::vector<Bone> bones_of_poses(const std::vector<std::string>& names);

/// What a file holds beside its header, in the order above, with a column for each of `bones`.
struct PoseArrays {
  std::vector<Bone> bones;
  std::vector<float> positions;
  std::vector<float> rotations;
  std::vector<float> expressions;
  std::vector<float> gaze;
};

/// The arrays must agree in their sizes. Throws if a number is unusable, and warns if the positions are not
/// those that the rotations give.
MotionFile motion_of_poses(const MotionHeader& header, const PoseArrays& arrays, Notes& notes);

}  // namespace posebake
