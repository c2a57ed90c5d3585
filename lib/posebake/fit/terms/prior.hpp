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
  /// bone gives way by its noise, most along the camera's ray. An arm that has long been unseen takes the
  /// pose that suits the rest.
  void apply(std::vector<Track>& tracks, Span frames) const;

  float forgotten_at(int frame, std::size_t bone) const {
    return forgotten[bone].empty() ? 0 : forgotten[bone][frame];
  }
  /// The seconds to either side of a frame beyond which no pose counts for it; 0 if every limb is seen.
  float reach() const;

  const Performer& performer;
  std::shared_ptr<const PosePrior> prior;
  Vec3 up;
  Vec3 deviation;  ///< Metres along the axes of sight, of one end of a bone against the other.
  Eigen::Array<float, 1, kPoseBones> lengths;
  std::array<std::vector<float>, kPoseBones> forgotten;  ///< As the function of that name gives it.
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
