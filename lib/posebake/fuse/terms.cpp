#include "posebake/fuse/terms.hpp"

#include "posebake/fit/curve_fit.hpp"

namespace posebake::fuse {
namespace {

/// Metres: a joint's error across its ray, and that of a joint which a tracker gives about the body alone.
constexpr float kRayError = 0.015F;
constexpr float kPoseError = 0.03F;
/// Metres of error in an edge's extent along the line of sight, for each unit of a tracker's depth factor.
constexpr float kDepthError = 0.032F;
/// A guessed depth is partly error, so this share of it is expected to be real.
constexpr float kRealDepth = 0.8F;
/// In standard deviations. A length or a depth that is further off counts for less.
constexpr float kInlier = 2;
/// A robust fit starts with this tolerance, and halves what it has above kInlier in each round.
constexpr float kFirstOutlier = 12;
/// One over square metres. It holds a joint that nothing else does, and slows no other.
constexpr float kDamping = 1;

bool guesses_depth(const Glance& glance) { return glance.reach == Reach::Rays || glance.depth_factor > 1; }

float depth_error(const Glance& glance) { return kDepthError * glance.depth_factor; }
float across_error(const Glance& glance) { return glance.reach == Reach::Pose ? kPoseError : kRayError; }

}  // namespace

Estimate first_estimate(const Glances& glances, const Vec3& place) {
  Estimate mean{glances.front().second.joints};
  JointWeights sums{};
  Vec3 misplaced = Vec3::Zero();
  float placing = 0;
  for (const auto& [witness, glance] : glances) {
    const Vec3 shift =
        witness == glances.front().first ? Vec3::Zero() : glance.shift_to(mean.joints, mean.weights);
    for (int joint = 0; joint < kJoints; ++joint) {
      const float weight = glance.weights[joint];
      if (weight <= 0) continue;
      sums[joint] += weight;
      mean.joints[joint] = mix(mean.joints[joint], glance.joints[joint] + shift, weight / sums[joint]);
      mean.weights[joint] = std::max(mean.weights[joint], weight);
    }
    if (glance.reach == Reach::Pose) continue;
    misplaced += shift;
    ++placing;
  }
  misplaced = placing > 0 ? Vec3(misplaced / placing) : Vec3(glances.front().second.centre - place);
  for (Vec3& joint : mean.joints) joint -= misplaced;
  return mean;
}

float outlier_in_round(int round) {
  float outlier = kFirstOutlier;
  for (; round > 0; --round) outlier = (outlier + kInlier) / 2;
  return outlier;
}

Terms view_terms(const Glance& glance, const Estimate& estimate, const Tolerance& tolerance) {
  Terms terms;
  const Vec3 shift =
      glance.reach == Reach::Pose ? glance.shift_to(estimate.joints, estimate.weights) : Vec3::Zero();
  const float error = across_error(glance);
  std::array<float, kJoints> misses{};
  int count = 0;
  for (int joint = 0; joint < kJoints; ++joint) {
    if (glance.weights[joint] <= 0 || estimate.weights[joint] <= 0) continue;
    Term& term = terms[joint];
    const Vec3 ray = guesses_depth(glance) ? glance.ray_to(glance.joints[joint]) : Vec3::Zero();
    term.axes = Mat3::Identity() - ray * ray.transpose();
    term.miss = term.axes * (estimate.joints[joint] - glance.joints[joint] - shift);
    const float miss = misses[count++] = term.miss.norm();
    term.weight = glance.weights[joint] * robust_weight(miss, tolerance.outlier * error) / square(error);
  }
  const float depth = tolerance.depth * depth_error(glance);
  for (int index = 0; index < kEdgeCount && guesses_depth(glance); ++index) {
    const Edge& edge = kEdges[index];
    if (weight_of(estimate.weights, edge) <= 0) continue;
    const float miss =
        glance.sight.dot(along(estimate.joints, edge) - kRealDepth * along(glance.joints, edge));
    terms[kJoints + index] = {
        glance.sight * glance.sight.transpose(), miss * glance.sight,
        weight_of(glance.weights, edge) * robust_weight(miss, kInlier * depth) / square(depth)};
  }
  // A tracker that has most of the joints wrong has the others right by chance.
  std::sort(misses.begin(), misses.begin() + count);
  const float belief = robust_weight(misses[count / 2], tolerance.outlier * error);
  for (Term& term : terms) term.weight *= belief;
  return terms;
}

Term length_term(const Estimate& estimate, const Edge& edge, const Lengths& lengths) {
  if (weight_of(estimate.weights, edge) <= 0 || lengths[edge.length] <= 0) return {};
  const Vec3 vector = along(estimate.joints, edge);
  const Vec3 direction = unit_or(vector, Vec3::UnitY());
  const float miss = vector.norm() - lengths[edge.length];
  return {direction * direction.transpose(), miss * direction,
          std::sqrt(robust_weight(miss, kInlier * edge.play)) / square(edge.play)};
}

Term offset_term(const Glance& glance, const Vec3& anchor, const Sighting& point, const Vec3& vector) {
  const Vec3 ray = guesses_depth(glance) ? glance.ray_to(point.place) : Vec3::Zero();
  const Vec3 seen = point.place - anchor;
  const float error = across_error(glance);
  const Mat3 axes = Mat3::Identity() - (1 - square(error / depth_error(glance))) * ray * ray.transpose();
  return {axes, axes * (vector - seen + (1 - kRealDepth) * seen.dot(ray) * ray),
          weight_for(point.confidence) / square(error)};
}

Equations::Equations() {
  diagonal.fill(kDamping * Mat3::Identity());
  between.fill(Mat3::Zero());
  gradient.fill(Vec3::Zero());
}

void Equations::add(int index, const Term& term) {
  if (term.weight <= 0) return;
  const Mat3 block = term.weight * term.axes;
  const int joint = index < kJoints ? index : kEdges[index - kJoints].to;
  diagonal[joint] += block;
  gradient[joint] += term.weight * term.miss;
  if (index < kJoints) return;
  const int from = kEdges[index - kJoints].from;
  diagonal[from] += block;
  gradient[from] -= term.weight * term.miss;
  between[index - kJoints] -= block;
}

}  // namespace posebake::fuse
