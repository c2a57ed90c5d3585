#include "posebake/fit/terms/length.hpp"

#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/limbs.hpp"

namespace posebake {
namespace {

using enum Point;

/// The trunk's and the head's rods, with the metres by which each one's true length varies.
constexpr std::array<std::tuple<Point, Point, float>, 9> kTrunkRods{{{LeftHip, RightHip, 0.001F},
                                                                     {LeftShoulder, RightShoulder, 0.008F},
                                                                     {Pelvis, LeftHip, 0.001F},
                                                                     {Pelvis, RightHip, 0.001F},
                                                                     {Neck, LeftShoulder, 0.005F},
                                                                     {Neck, RightShoulder, 0.005F},
                                                                     {Pelvis, Spine, 0.005F},
                                                                     {Spine, Neck, 0.005F},
                                                                     {Nose, Crown, 0.002F}}};
/// Metres. Skin moves over a limb's joints by about this much.
constexpr float kLimbPlay = 0.003F;
/// The hips carry the body's path, so they give way only this much as readily as their noise would let them.
constexpr float kHipVariance = 0.1F;
constexpr int kSweeps = 2;

}  // namespace

LengthTerm length_term(const Performer& performer, const LengthOptions& options) {
  const PointTracks& points = performer.points;
  const Calibration& body = performer.calibration;
  LengthTerm term;
  const auto add = [&](Point from, Point to, float length, float play) {
    term.rods.push_back({points.column(from), points.column(to), length, square(play * body.scale)});
  };
  for (const auto& [from, to, play] : kTrunkRods) {
    if (points.has(from) && points.has(to))
      add(from, to, side_of(from) ? median_distance(points, from, to) : bone_length(points, from, to), play);
  }
  for (const Limb& limb : kLimbs) add(limb.root(), limb.joint(), body.bone_length[limb.joint()], kLimbPlay);
  for (const Limb& limb : kLimbs) add(limb.joint(), limb.end(), body.bone_length[limb.end()], kLimbPlay);
  for (const Point point : points.list())
    term.variance.emplace_back(
        performer.error.noise[point].cwiseProduct(Vec3(1, 1, options.depth_doubt)).cwiseAbs2());
  for (const Point hip : {LeftHip, RightHip}) term.variance[points.column(hip)] *= kHipVariance;
  return term;
}

// Extended position-based dynamics (Macklin, Mueller and Chentanez 2016), with variance as inverse mass.
Lanes LengthTerm::apply(std::span<FourPoints> points) const {
  std::array<Lanes, kTrunkRods.size() + 2 * kLimbs.size()> tension;
  tension.fill(Lanes::Zero());
  const auto dot = [](const FourPoints& a, const FourPoints& b) -> Lanes {
    return a.col(0) * b.col(0) + a.col(1) * b.col(1) + a.col(2) * b.col(2);
  };
  Lanes worst = Lanes::Zero();
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (std::size_t index = 0; index < rods.size(); ++index) {
      const Rod& rod = rods[index];
      FourPoints direction = points[rod.to] - points[rod.from];
      Lanes length = dot(direction, direction).max(1e-12F);
      for (float& lane : length) lane = std::sqrt(lane);
      const Lanes inverse = 1 / length;
      for (int axis = 0; axis < 3; ++axis) direction.col(axis) *= inverse;
      const auto yield = [&](int column) {
        FourPoints result;
        for (int axis = 0; axis < 3; ++axis) result.col(axis) = variance[column][axis] * direction.col(axis);
        return result;
      };
      const FourPoints from = yield(rod.from);
      const FourPoints to = yield(rod.to);
      const Lanes pull = (length - rod.length - rod.compliance * tension[index]) /
                         (dot(direction, from + to) + rod.compliance);
      tension[index] += pull;
      for (int axis = 0; axis < 3; ++axis) {
        points[rod.from].col(axis) += pull * from.col(axis);
        points[rod.to].col(axis) -= pull * to.col(axis);
      }
      worst = worst.max((length - rod.length).abs());
    }
  }
  return worst;
}

}  // namespace posebake
