// A pose prior from motions.
#pragma once

#include "posebake/core/point_tracks.hpp"
#include "posebake/fit/pose_prior.hpp"

namespace posebake {

/// Adds about ten poses for each second of a level take, and the mirror image of each. Frames that lack a
/// limb's joint are left out.
void add_poses(const PointTracks& points, std::vector<PoseVector>& poses);

/// Sorts the poses into at most `components` clusters by k-means, and fits a Gaussian to each. The same poses
/// give the same prior. Throws if there are too few.
PosePrior learn_prior(const std::vector<PoseVector>& poses, int components);

}  // namespace posebake
