// The term that draws a doubtful pose towards likely ones.
#pragma once

#include <functional>
#include <memory>

#include "posebake/core/performer.hpp"
#include "posebake/fit/pose_prior.hpp"
#include "posebake/fit/track.hpp"

namespace posebake {

struct PriorTerm {
  /// Moves the tracks, one for each of the performer's points over `frames`, to the most probable pose. Each
  /// bone gives way by its noise, most along the camera's ray. One that has long been unseen takes the pose
  /// that suits the rest.
  void apply(std::vector<Track>& tracks, Span frames) const;

  const Performer& performer;
  std::shared_ptr<const PosePrior> prior;
  Vec3 up;
  float picture_noise;  ///< Metres, of one end of a bone against the other.
  float depth_noise;
  Eigen::Array<float, 1, kPoseBones> lengths;
  /// For each frame and limb bone, the seconds to the nearest frame that shows it. Empty if all do.
  Grid<float> unseen_for;
  /// For each component, the inverse of the Cholesky factor of its widened covariance, and its density at its
  /// mean.
  std::vector<std::pair<PoseMatrix, double>> gates;
};

/// Nothing for a take that has no slow error and no unseen limb. `up` is the vertical in the points' axes.
/// `load` is called only where the prior is needed.
std::optional<PriorTerm> prior_term(const Performer& performer,
                                    const std::function<std::shared_ptr<const PosePrior>()>& load,
                                    const Vec3& up, float strength, bool fills_gaps);

}  // namespace posebake
