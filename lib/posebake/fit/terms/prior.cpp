#include "posebake/fit/terms/prior.hpp"

#include <Eigen/Cholesky>

#include "posebake/core/statistics.hpp"
#include "posebake/core/wide.hpp"
#include "posebake/fit/first_guess.hpp"
#include "posebake/fit/scales.hpp"

namespace posebake {
namespace {

/// Seconds between the frames at which the term is worked out. What it corrects is slower than that.
constexpr float kSampleInterval = 0.2F;
/// The variance of the direction of a bone that is forgotten.
constexpr float kUnknownVariance = 30;
/// Seconds to either side over which such a bone's pose is averaged, so that it does not ape the limbs that
/// are seen.
constexpr float kUnseenReach = 3;
/// Added to every variance of the prior, for bodies and trackers that differ from those that it was made of,
/// and added while the components are weighed.
constexpr float kPriorPlay = 0.0004F;
constexpr float kGatePlay = 0.04F;
/// A component with less than this share of the likeliest one's weight is left out.
constexpr double kNegligibleShare = 0.05;
/// By a knee's bend.
constexpr Ramp kNearlyStraight{radians(55), radians(30)};
/// In variances. A pose that is further from the prior is unusual, and is corrected much less.
constexpr float kUsualDistance2 = 28;

// Eigen's products and factorisations are made for large matrices, and take several times as long at this
// size.

/// The rows that one vector instruction works on, at most.
constexpr int kBlockRows = 8;
/// A pose vector with room to spare, so that it is made of whole blocks.
using Padded = std::array<float, (kPoseSize / kBlockRows + 1) * std::size_t{kBlockRows}>;

/// The squared length of `lower` times `vector`, where `lower` is a lower triangle.
float whitened_norm2(const PoseMatrix& lower, const PoseVector& vector) {
  constexpr int kRest = kPoseSize - 1;
  std::array<float, kRest> rest{};
  const auto add_columns = [&](int first, int end, auto top) {
    for (int column = first; column < end; ++column) {
      const float* below = &lower(1, column);
      for (int row = top; row < kRest; ++row) rest[row] += vector[column] * below[row];
    }
  };
  add_columns(0, kRest / 2 + 1, std::integral_constant<int, 0>());
  add_columns(kRest / 2 + 1, kPoseSize, std::integral_constant<int, kRest / 2>());
  return square(vector[0] * lower(0, 0)) + Eigen::Array<float, kRest, 1>(rest.data()).square().sum();
}

/// Solves `matrix` x = `known` for a symmetric, positive definite matrix, by L D L^T.
PoseVector solve_symmetric(const PoseMatrix& matrix, const PoseVector& known) {
  std::array<Padded, kPoseSize> columns;  // Of L D. Only the rows from the diagonal down mean anything.
  PoseVector inverse;
  PoseVector x = known;
  const auto eliminate = [&](auto top, int end) {
    for (int column = top; column < end; ++column) {
      Padded own{};
      std::copy_n(&matrix(top(), column), kPoseSize - top, &own[top]);
      for (int earlier = 0; earlier < column; ++earlier) {
        const float factor = columns[earlier][column] * inverse[earlier];
        for (int row = top; row < size_of(own); ++row) own[row] -= factor * columns[earlier][row];
      }
      columns[column] = own;
      inverse[column] = 1 / own[column];
      const float factor = x[column] * inverse[column];
      for (int row = column + 1; row < kPoseSize; ++row) x[row] -= factor * columns[column][row];
    }
  };
  eliminate(std::integral_constant<int, 0>(), 2 * kBlockRows);
  eliminate(std::integral_constant<int, 2 * kBlockRows>(), kPoseSize);
  for (int column = kPoseSize - 1; column >= 0; --column) {
    float sum = 0;
    for (int row = column + 1; row < kPoseSize; ++row) sum += columns[column][row] * x[row];
    x[column] = (x[column] - sum) * inverse[column];
  }
  return x;
}

/// The mixture as one Gaussian near `pose`. The weights are Student's and not Gauss's, so they change slowly
/// with the pose.
void blend_components(const PriorTerm& term, const PoseVector& pose, PoseVector& mean,
                      PoseMatrix& covariance) {
  std::vector<double> weights;
  weights.reserve(term.gates.size());
  for (std::size_t index = 0; index < term.gates.size(); ++index) {
    double fall =
        1 / (1 + whitened_norm2(term.gates[index].first, pose - term.prior->components[index].mean) /
                     static_cast<double>(kPoseSize));
    for (int power = 1; power < 16; power *= 2) fall *= fall;
    weights.push_back(term.gates[index].second * fall);
  }
  const double least = kNegligibleShare * std::ranges::max(weights);
  double sum = 1e-300;
  for (double& weight : weights) sum += weight = std::max(0.0, weight - least);
  mean.setZero();
  covariance.setZero();
  covariance.diagonal().setConstant(kPriorPlay);
  for (std::size_t index = 0; index < weights.size(); ++index) {
    if (weights[index] <= 0) continue;
    const auto share = static_cast<float>(weights[index] / sum);
    const PosePrior::Component& component = term.prior->components[index];
    mean += share * component.mean;
    for (int cell = 0; cell < kPoseSize * kPoseSize; ++cell)
      covariance.data()[cell] += share * component.covariance.data()[cell];
  }
}

/// The prior's knees are never quite straight, and an error can only add to the bend of a straight knee. So
/// one that was seen nearly straight is not bent further.
void keep_straight(const PoseBones& pose, int thigh, PoseBones& change) {
  const Vec3 upper = pose.col(thigh) + change.col(thigh);
  const Vec3 lower = pose.col(thigh + 1) + change.col(thigh + 1);
  const float seen = angle_between(Vec3(pose.col(thigh)), Vec3(pose.col(thigh + 1)));
  const float bend = angle_between(upper, lower);
  if (bend <= seen) return;
  const Vec3 opening = kNearlyStraight(seen) * (1 - seen / bend) / 2 * (upper - lower);
  change.col(thigh) -= opening;
  change.col(thigh + 1) += opening;
}

const Limb& limb_of(int bone) { return kLimbs[(bone - kTrunkBones) / 2]; }

/// The change of each bone of `pose`, whose axes are `heading`.
POSEBAKE_WIDE PoseBones most_probable_change(const PriorTerm& term, const PoseBones& pose,
                                             const Mat3& heading, int frame) {
  PoseVector mean;
  PoseMatrix covariance;
  blend_components(term, pose.reshaped(), mean, covariance);
  const Mat3 error = heading.transpose() * term.performer.error.covariance(frame, term.deviation) * heading;
  std::array<Mat3, kPoseBones> noise;
  for (Eigen::Index bone = 0; bone < kPoseBones; ++bone) {
    const float confidence =
        bone < kTrunkBones ? 1 : term.performer.points.confidence_at(frame, kPoseBoneEnds[bone]);
    noise[bone] = error / (square(term.lengths[bone]) * std::max(kLeastConfidence, confidence)) +
                  kUnknownVariance * square(square(term.forgotten_at(frame, bone))) * Mat3::Identity();
    covariance.block<3, 3>(3 * bone, 3 * bone) += noise[bone];
  }
  const PoseVector surprise = mean - pose.reshaped();
  const PoseVector pull = solve_symmetric(covariance, surprise);
  const float share = square(std::min(1.0F, kUsualDistance2 / pull.dot(surprise)));
  PoseBones change;
  for (Eigen::Index bone = 0; bone < kPoseBones; ++bone)
    change.col(bone) = mix(share, std::sqrt(std::sqrt(share)), term.forgotten_at(frame, bone)) *
                       (noise[bone] * pull.segment<3>(3 * bone));
  for (const int thigh : {kTrunkBones, kTrunkBones + 2}) keep_straight(pose, thigh, change);
  return change.allFinite() ? change : PoseBones::Zero();
}

/// How far each point moves when the bones change by `change`, in metres. The pelvis stays.
void move_points(const PoseBones& change, PerPoint<Vec3>& moves) {
  for (const Point point : {Point::Neck, Point::Head, Point::Nose, Point::Crown})
    moves[point] = change.col(1);
  moves[Point::Spine] = change.col(1) / 2;
  moves[Point::Chest] = change.col(1) * 3 / 4;
  for (Eigen::Index index = 0; index < size_of(kLimbs); ++index) {
    const Limb& limb = kLimbs[index];
    moves[limb.root()] = limb.is_leg ? Vec3(outwards(limb.side) / 2 * change.col(0))
                                     : Vec3(change.col(1) + outwards(limb.side) / 2 * change.col(2));
    moves[limb.joint()] = moves[limb.root()] + change.col(kTrunkBones + 2 * index);
    const Vec3 end = moves[limb.joint()] + change.col(kTrunkBones + 2 * index + 1);
    for (int point = index_of(limb.end());
         point <= index_of(on(limb.side, limb.is_leg ? Point::LeftToe : Point::LeftPinky)); ++point)
      moves[static_cast<Point>(point)] = end;
    for (const Point point : {Point::LeftEye, Point::LeftEar, Point::LeftClavicle})
      moves[on(limb.side, point)] = change.col(1);
  }
}

}  // namespace

std::optional<PriorTerm> prior_term(const Performer& performer,
                                    const std::function<std::shared_ptr<const PosePrior>()>& load,
                                    const Vec3& up, float strength, bool fills_gaps) {
  const PointTracks& points = performer.points;
  PriorTerm term{performer, nullptr, up,
                 performer.calibration.is_noisy ? Vec3(strength * performer.error.pose) : Vec3::Zero()};
  for (int bone = kTrunkBones; fills_gaps && bone < kPoseBones; ++bone)
    term.forgotten[bone] = forgotten(points, limb_of(bone), kPoseBoneEnds[bone]);
  if (term.deviation.isZero(0) && term.reach() == 0) return std::nullopt;
  for (int bone = 0; bone < kPoseBones; ++bone) {
    const auto length = [&](int frame) {
      return bones_of([&](Point point) { return points.at(frame, point); }).col(bone).norm();
    };
    term.lengths[bone] =
        std::max(1e-3F, bone < kTrunkBones ? median(sampled(points.frames(), length))
                                           : performer.calibration.bone_length[kPoseBoneEnds[bone]]);
  }
  term.prior = load();
  for (const PosePrior::Component& component : term.prior->components) {
    const Eigen::LLT<PoseMatrix> factor(component.covariance + kGatePlay * PoseMatrix::Identity());
    // The square root tempers the density, as the Student's weights temper the distance.
    term.gates.emplace_back(
        factor.matrixL().solve(PoseMatrix::Identity()),
        std::sqrt(component.weight / factor.matrixLLT().diagonal().cast<double>().prod()));
  }
  return term;
}

// An exponential average has fallen to under a hundredth after five times its reach.
float PriorTerm::reach() const {
  return std::ranges::all_of(forgotten, [](const auto& shares) { return shares.empty(); }) ? 0
                                                                                           : 5 * kUnseenReach;
}

void PriorTerm::apply(std::vector<Track>& tracks, Span frames) const {
  const PointTracks& points = performer.points;
  std::vector<PoseBones> poses(frames.length());
  std::vector<Mat3> headings(frames.length());
  for (int t = 0; t < frames.length(); ++t) {
    const PoseBones bones =
        bones_of([&](Point point) { return to_vec3(tracks[points.column(point)].curve[t]); });
    headings[t] = heading_of(bones, up);
    poses[t] = (headings[t].transpose() * bones).array().rowwise() / lengths;
  }

  // Samples lie on the same frames in every window, so that windows agree where they overlap.
  const int step = points.frames_in(kSampleInterval);
  std::vector<PoseBones> changes;
  std::vector<PoseBones> settled;  // The pose after its change.
  const int first = -(frames.begin % step);
  for (int sample = first; sample < frames.length() + step; sample += step) {
    const auto near = [&](int offset) { return std::clamp(sample + offset, 0, frames.length() - 1); };
    const PoseBones pose = (poses[near(-step / 3)] + poses[near(0)] + poses[near(step / 3)]) / 3;
    changes.push_back(most_probable_change(*this, pose, headings[near(0)], frames.begin + near(0)));
    settled.emplace_back(pose + changes.back());
  }
  blur(settled, kUnseenReach / kSampleInterval);

  auto moves = PerPoint<Vec3>::filled(Vec3::Zero());
  for (int t = 0; t < frames.length(); ++t) {
    const int sample = (t - first) / step;
    const float share = static_cast<float>((t - first) % step) / static_cast<float>(step);
    PoseBones change = changes[sample] + share * (changes[sample + 1] - changes[sample]);
    for (int bone = kTrunkBones; bone < kPoseBones; ++bone) {
      if (forgotten[bone].empty()) continue;
      // The prior's legs are often in mid-step, so unseen ones stand as the first guess has them.
      const Vec3 own = poses[t].col(bone);
      const Vec3 steady =
          limb_of(bone).is_leg
              ? own
              : unit_or(mix(Vec3(settled[sample].col(bone)), Vec3(settled[sample + 1].col(bone)), share),
                        own);
      change.col(bone) = mix(Vec3(change.col(bone)), Vec3(steady - own), forgotten[bone][frames.begin + t]);
    }
    move_points((headings[t] * change).array().rowwise() * lengths, moves);
    for (std::size_t column = 0; column < tracks.size(); ++column) {
      const Lanes move = to_lanes(moves[points.list()[column]]);
      tracks[column].seen[t] += move;
      tracks[column].curve[t] += move;
    }
  }
}

}  // namespace posebake
