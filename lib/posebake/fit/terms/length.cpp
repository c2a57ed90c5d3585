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
/// A point that was not seen has this many times the variance of one that was.
constexpr float kUnseenVariance = 4;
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
        total_noise(body, point).cwiseProduct(Vec3(1, 1, options.depth_doubt)).cwiseAbs2());
  for (const Point hip : {LeftHip, RightHip}) term.variance[points.column(hip)] *= kHipVariance;
  return term;
}

// Extended position-based dynamics (Macklin, Mueller and Chentanez 2016), with variance as inverse mass.
float LengthTerm::apply(std::span<Vec3> points, std::span<const float> confidence) const {
  std::array<float, kTrunkRods.size() + 2 * kLimbs.size()> tension{};
  float worst = 0;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (std::size_t index = 0; index < rods.size(); ++index) {
      const Rod& rod = rods[index];
      const Vec3 bone = points[rod.to] - points[rod.from];
      const float length = std::max(bone.norm(), 1e-6F);
      const Vec3 direction = bone / length;
      const auto yield = [&](int column) -> Vec3 {
        return variance[column].cwiseProduct(direction) * (confidence[column] > 0 ? 1 : kUnseenVariance);
      };
      const Vec3 from = yield(rod.from);
      const Vec3 to = yield(rod.to);
      const float pull = (length - rod.length - rod.compliance * tension[index]) /
                         (direction.dot(from + to) + rod.compliance);
      tension[index] += pull;
      points[rod.from] += pull * from;
      points[rod.to] -= pull * to;
      worst = std::max(worst, std::abs(length - rod.length));
    }
  }
  return worst;
}

}  // namespace posebake
