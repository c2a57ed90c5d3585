#include "posebake/fuse/trajectory.hpp"

#include <Eigen/IterativeLinearSolvers>

#include "posebake/core/parallel.hpp"
#include "posebake/fit/curve_fit.hpp"

namespace posebake::fuse {
namespace {

using SparseMatrix = Eigen::SparseMatrix<float, Eigen::RowMajor>;

/// A take is fitted in windows, so that memory does not grow with it. No term reaches across the margin.
constexpr int kFitFrames = 400;
constexpr int kFitMargin = 20;
/// In m/s^2, how hard a joint usually accelerates. A harder one is held back less and less.
constexpr float kAcceleration = 7;
/// A faster take is held as stiffly from frame to frame as one of this rate. The clean-up smooths the rest.
constexpr float kStiffestFps = 40;
/// Metres of error in the distance of each joint, as a view with rays has it from the body's size.
constexpr float kDistanceError = 2;

/// The conjugate gradients of each round stop at a share of their first error, or after so many steps. The
/// next round carries on from there.
struct Thoroughness {
  int rounds;
  float share;
  int steps;
};
/// A distance along rays is held weakly, and takes long to settle.
constexpr Thoroughness kWithRays{5, 0.005F, 150};
constexpr Thoroughness kWithoutRays{3, 0.02F, 40};

/// A view's distance wanders, but a foot that stands still in every picture does so in depth too. These are
/// the m/s across the picture at which a foot is taken to stand, the seconds to either side over which that
/// is measured, and the m/s by which it may then move.
constexpr Ramp kStandingInPicture{0.3F, 0.1F};
constexpr float kStandingReach = 0.07F;
constexpr float kStandingError = 0.07F;
constexpr std::array kAnkles{2, 8};

/// The most metres that a joint moves across its ray in any view with rays. Nothing if none sees it both
/// times.
std::optional<float> moved_in_pictures(const Glances& before, const Glances& after, int joint) {
  std::optional<float> most;
  for (const auto& [witness, to] : after) {
    const auto from = std::ranges::find(before, witness, &Glances::value_type::first);
    if (to.reach != Reach::Rays || from == before.end() ||
        std::min(from->second.weights[joint], to.weights[joint]) <= 0)
      continue;
    const Vec3 step = to.joints[joint] - from->second.joints[joint];
    most = std::max(most.value_or(0), step.cross(to.ray_to(to.joints[joint])).norm());
  }
  return most;
}

class Window {
 public:
  Window(const Subject& subject, const std::vector<Camera>& cameras, Span numbers,
         std::span<const Vec3> places)
      : lengths_(subject.lengths), estimates_(numbers.length()) {
    const double fps = subject.witnesses.front().seen->points.fps;
    bend_ = kAcceleration / square(std::min(static_cast<float>(fps), kStiffestFps));
    for (int frame = 0; frame < numbers.length(); ++frame) {
      const auto& glances =
          glances_.emplace_back(glances_at(subject, cameras, (numbers.begin + frame) / fps));
      estimates_[frame].joints.fill(places[frame]);
      if (!glances.empty()) estimates_[frame] = first_estimate(glances, places[frame]);
    }
    find_standing(static_cast<float>(fps));
  }

  /// One reweighted step of Gauss and Newton.
  void step(int round, const Thoroughness& care) {
    const int frames = size_of(estimates_);
    const Eigen::Index unknowns = index(frames, 0);
    weigh_bends(round);
    Eigen::VectorXf gradient(unknowns);
    normal_.resize(unknowns, unknowns);
    for (int frame = 0; frame < frames; ++frame) {
      const Equations equations = equations_of(frame, {outlier_in_round(round), 1});
      for (int joint = 0; joint < kJoints; ++joint) {
        add_rows(frame, joint, equations);
        gradient.segment<3>(index(frame, joint)) = equations.gradient[joint] + time_gradient(frame, joint);
      }
    }
    normal_.finalize();
    Eigen::ConjugateGradient<SparseMatrix, Eigen::Lower | Eigen::Upper> solver(normal_);
    const Eigen::VectorXf change =
        solver.setTolerance(care.share).setMaxIterations(care.steps).solve(gradient);
    if (!change.allFinite()) return;
    for (int frame = 0; frame < frames; ++frame) {
      for (int joint = 0; joint < kJoints; ++joint)
        estimates_[frame].joints[joint] -= change.segment<3>(index(frame, joint));
    }
  }

  const Estimate& at(int frame) const { return estimates_[frame]; }

 private:
  static Eigen::Index index(int frame, int joint) { return 3 * (Eigen::Index{kJoints} * frame + joint); }

  void find_standing(float fps) {
    const int reach = std::max(1, nearest_int(kStandingReach * fps));
    const float weight = square(std::min(fps, kStiffestFps) / kStandingError);
    standing_.assign(estimates_.size(), {});
    for (int frame = reach; frame + reach <= size_of(estimates_); ++frame) {
      for (const int ankle : kAnkles) {
        const std::optional<float> moved =
            moved_in_pictures(glances_[frame - reach], glances_[frame + reach - 1], ankle);
        if (moved && at(frame - 1).weights[ankle] > 0 && at(frame).weights[ankle] > 0)
          standing_[frame][ankle] =
              weight * kStandingInPicture(*moved * fps / static_cast<float>(2 * reach - 1));
      }
    }
  }

  /// The weight of a joint's step into a frame.
  float standing(int frame, int joint) const {
    return frame < size_of(standing_) ? standing_[frame][joint] : 0;
  }

  Equations equations_of(int frame, const Tolerance& tolerance) const {
    const Estimate& estimate = estimates_[frame];
    Equations equations;
    for (const auto& [witness, glance] : glances_[frame]) {
      const Terms terms = view_terms(glance, estimate, tolerance);
      for (int term = 0; term < size_of(terms); ++term) equations.add(term, terms[term]);
      if (glance.reach != Reach::Rays) continue;
      const float miss = glance.sight.dot(glance.shift_to(estimate.joints, estimate.weights));
      const Term distance{glance.sight * glance.sight.transpose(), miss * glance.sight,
                          1 / square(kDistanceError)};
      for (int joint = 0; joint < kJoints; ++joint) equations.add(joint, distance);
    }
    for (int edge = 0; edge < kEdgeCount; ++edge)
      equations.add(kJoints + edge, length_term(estimate, kEdges[edge], lengths_));
    return equations;
  }

  Vec3 bend(int frame, int joint) const {
    return estimates_[frame - 1].joints[joint] - 2 * estimates_[frame].joints[joint] +
           estimates_[frame + 1].joints[joint];
  }

  /// The weight of each joint's acceleration, under a loss that grows only in proportion far out.
  void weigh_bends(int round) {
    stiffness_.assign(estimates_.size(), {});
    for (int frame = 1; frame + 1 < size_of(estimates_); ++frame) {
      for (int joint = 0; joint < kJoints; ++joint) {
        if (std::min(
                {at(frame - 1).weights[joint], at(frame).weights[joint], at(frame + 1).weights[joint]}) <= 0)
          continue;
        const float size = round == 0 ? 0 : bend(frame, joint).norm();
        stiffness_[frame][joint] = std::sqrt(robust_weight(size, bend_)) / square(bend_);
      }
    }
  }

  float stiffness(int frame, int joint) const {
    return frame >= 0 && frame < size_of(stiffness_) ? stiffness_[frame][joint] : 0;
  }

  Vec3 time_gradient(int frame, int joint) const {
    Vec3 sum = Vec3::Zero();
    for (const int other : {frame - 1, frame, frame + 1}) {
      if (const float weight = stiffness(other, joint); weight > 0)
        sum += (other == frame ? -2.0F : 1.0F) * weight * bend(other, joint);
      if (other != frame && standing(std::max(frame, other), joint) > 0)
        sum += standing(std::max(frame, other), joint) * (at(frame).joints[joint] - at(other).joints[joint]);
    }
    return sum;
  }

  /// The three rows of one joint, whose entries have to come in order.
  void add_rows(int frame, int joint, const Equations& equations) {
    const float before = stiffness(frame - 1, joint);
    const float now = stiffness(frame, joint);
    const float after = stiffness(frame + 1, joint);
    const float into = standing(frame, joint);
    const float onwards = standing(frame + 1, joint);
    const Mat3 own =
        equations.diagonal[joint] + (before + 4 * now + after + into + onwards) * Mat3::Identity();
    std::array<const Mat3*, kJoints> blocks{};
    blocks[joint] = &own;
    for (int edge = 0; edge < kEdgeCount; ++edge) {
      if (kEdges[edge].from == joint) blocks[kEdges[edge].to] = &equations.between[edge];
      if (kEdges[edge].to == joint) blocks[kEdges[edge].from] = &equations.between[edge];
    }
    for (int axis = 0; axis < 3; ++axis) {
      const Eigen::Index row = index(frame, joint) + axis;
      const auto tie_in_time = [&](int later, float weight) {
        if (weight != 0) normal_.insertBack(row, row + index(later, 0)) = weight;
      };
      normal_.startVec(row);
      tie_in_time(-2, before);
      tie_in_time(-1, -2 * (before + now) - into);
      for (int other = 0; other < kJoints; ++other) {
        for (int column = 0; column < 3 && blocks[other] != nullptr; ++column)
          normal_.insertBack(row, index(frame, other) + column) = (*blocks[other])(axis, column);
      }
      tie_in_time(1, -2 * (now + after) - onwards);
      tie_in_time(2, after);
    }
  }

  Lengths lengths_;
  float bend_;  ///< kAcceleration in metres per frame^2.
  std::vector<Glances> glances_;
  std::vector<Estimate> estimates_;
  std::vector<JointWeights> stiffness_;
  std::vector<JointWeights> standing_;
  SparseMatrix normal_;
};

}  // namespace

std::vector<Estimate> fit_trajectory(const Subject& subject, const std::vector<Camera>& cameras, Span numbers,
                                     const std::vector<Vec3>& places) {
  const Span all{0, numbers.length()};
  const auto has_rays = [](const Witness& witness) { return reach_of(*witness.seen) == Reach::Rays; };
  const Thoroughness& care = std::ranges::any_of(subject.witnesses, has_rays) ? kWithRays : kWithoutRays;
  std::vector<Estimate> estimates(all.end);
  parallel_for((all.end + kFitFrames - 1) / kFitFrames, [&](int part) {
    const Span kept = Span{part * kFitFrames, (part + 1) * kFitFrames}.within(all);
    const Span fitted = Span{kept.begin - kFitMargin, kept.end + kFitMargin}.within(all);
    Window window(subject, cameras, {numbers.begin + fitted.begin, numbers.begin + fitted.end},
                  std::span(places).subspan(fitted.begin));
    for (int round = 0; round < care.rounds; ++round) window.step(round, care);
    for (int frame = kept.begin; frame < kept.end; ++frame)
      estimates[frame] = window.at(frame - fitted.begin);
  });
  return estimates;
}

}  // namespace posebake::fuse
