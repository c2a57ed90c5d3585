#include "posebake/fit/learn_prior.hpp"

#include "posebake/core/error.hpp"
#include "posebake/kinematics/limbs.hpp"

namespace posebake {
namespace {

/// Seconds. Frames that are closer together say the same.
constexpr float kPoseInterval = 0.1F;
/// A covariance needs several poses for each of its rows.
constexpr int kFewestPoses = 4 * kPoseSize;
constexpr int kLearningRounds = 30;

}  // namespace

void add_poses(const PointTracks& points, std::vector<PoseVector>& poses) {
  for (int frame = 0; frame < points.frames(); frame += points.frames_in(kPoseInterval)) {
    const auto is_whole = [&](const Limb& limb) {
      return std::ranges::all_of(std::array{limb.root(), limb.joint(), limb.end()}, [&](Point point) {
        return points.has(point) && points.is_seen(frame, point);
      });
    };
    if (!std::ranges::all_of(kLimbs, is_whole)) continue;
    for (const bool mirror : {false, true}) {
      PoseBones bones = bones_of([&](Point point) {
        return mirror ? mirrored(points.at(frame, on(opposite(*side_of(point)), point)))
                      : points.at(frame, point);
      });
      for (int bone = 0; bone < kPoseBones; ++bone) bones.col(bone) = unit_or(bones.col(bone), Vec3::Zero());
      poses.emplace_back(PoseBones(heading_of(bones, Vec3::UnitY()).transpose() * bones).reshaped());
    }
  }
}

PosePrior learn_prior(const std::vector<PoseVector>& poses, int components) {
  if (size_of(poses) < kFewestPoses)
    fail("a prior needs at least {} poses, and there are {}", kFewestPoses, poses.size());
  components = std::min(components, size_of(poses) / kFewestPoses);
  std::vector<PoseVector> means;
  means.reserve(components);
  for (int index = 0; index < components; ++index)
    means.push_back(poses[(2 * index + 1) * poses.size() / (2 * static_cast<std::size_t>(components))]);

  std::vector<Eigen::MatrixXd> clusters;
  for (int round = 0; round < kLearningRounds; ++round) {
    std::vector<std::vector<int>> members(means.size());
    for (int at = 0; at < size_of(poses); ++at) {
      const auto nearest = std::ranges::min_element(
          means, {}, [&](const PoseVector& mean) { return (mean - poses[at]).squaredNorm(); });
      members[nearest - means.begin()].push_back(at);
    }
    // The smallest cluster goes if it is too small, and its poses find others in the next round.
    const auto smallest = std::ranges::min_element(members, {}, [](const auto& list) { return list.size(); });
    if (size_of(*smallest) < kFewestPoses) members.erase(smallest);
    std::erase_if(members, [](const auto& list) { return list.empty(); });
    means.clear();
    clusters.clear();
    for (const std::vector<int>& list : members) {
      Eigen::MatrixXd& cluster = clusters.emplace_back(kPoseSize, list.size());
      for (int at = 0; at < size_of(list); ++at) cluster.col(at) = poses[list[at]].cast<double>();
      means.emplace_back(cluster.rowwise().mean().cast<float>());
    }
  }

  PosePrior prior;
  for (std::size_t index = 0; index < clusters.size(); ++index) {
    const Eigen::MatrixXd centred = clusters[index].colwise() - means[index].cast<double>();
    const auto count = static_cast<double>(centred.cols());
    prior.components.push_back({static_cast<float>(count / size_of(poses)), means[index],
                                (centred.lazyProduct(centred.transpose()) / count).cast<float>()});
  }
  return prior;
}

}  // namespace posebake
