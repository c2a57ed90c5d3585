#include "posebake/interpret/lift.hpp"

#include "posebake/core/built_in.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/interpret/attached_depth.hpp"
#include "posebake/interpret/depth_network.hpp"
#include "posebake/interpret/time_grid.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// No joint is nearer to the camera, or further from it, by more than this share of the hips' distance.
constexpr float kMostDepthShare = 0.8F;

const DepthNetwork& built_in_network() {
  static const DepthNetwork network = parse_depth_network(built_in_files("depth").front().text);
  return network;
}

class Lifter {
 public:
  Lifter(const Body& body, const JointMatch& match, const Lens& lens, const Recording& clock)
      : body_(body), lens_(lens), clock_(clock), joints_(joints_by_point(match)) {}

  /// Fills these rows of `lifted`, which stand for every `step`th row of the body.
  void lift(Span rows, int step, Grid<Vec3>& lifted) const {
    Grid<float> features(Glance::kFeatures);
    std::vector<std::pair<int, float>> sizes;
    for (int row = rows.begin; row < rows.end; ++row) {
      const int own = row * step;
      const std::optional<Glance> glance =
          glance_at(rays(glanced_row(own, -1)), rays(own), rays(glanced_row(own, 1)));
      if (!glance) continue;
      // The mean with the mirror image's answer is better than either, and treats left and right alike.
      features.append(glance->features);
      features.append(glance->mirrored().features);
      sizes.emplace_back(row, glance->size);
    }
    const Grid<float> answers = std::move(built_in_network().activations(std::move(features)).back());
    for (int at = 0; at < size_of(sizes); ++at) {
      const auto [row, size] = sizes[at];
      PerPoint<float> depths{};
      for (int joint = 0; joint < kLiftedCount; ++joint) {
        const float mean =
            (answers(2 * at, joint) + answers(2 * at + 1, (joint + kLiftedCount / 2) % kLiftedCount)) / 2;
        depths[kLiftedJoints[joint]] = std::clamp(size * mean, -kMostDepthShare, kMostDepthShare);
      }
      place(row * step, depths, lifted.row(row));
    }
  }

 private:
  /// NaN for a keypoint that is missing, or that the tracker made up.
  Vec3 keypoint(int row, Point point) const {
    const int joint = joints_[point];
    const bool is_seen = joint >= 0 && is_present(body_.position(row, joint)) &&
                         (body_.confidence(row, joint) >= kGuessed * best_confidence(row) ||
                          std::ranges::count(kTrunkCorners, point) > 0);
    return is_seen ? body_.position(row, joint) : Vec3::Constant(kNoNumber);
  }

  float best_confidence(int row) const {
    return std::max(body_.confidence(row, joints_[Point::LeftShoulder]),
                    body_.confidence(row, joints_[Point::RightShoulder]));
  }

  LiftedPose rays(int row) const {
    LiftedPose pose;
    for (int joint = 0; joint < kLiftedCount; ++joint)
      pose[joint] = lens_.ray(keypoint(row, kLiftedJoints[joint]));
    return pose;
  }

  /// The row that is a glance earlier or later, or the last one on the way there.
  int glanced_row(int row, int direction) const {
    const double now = seconds_at(clock_, body_.frames[row]);
    const double reach = kGlanceSeconds + 0.5 / clock_.fps;
    // Frames may share a timestamp, so their count is bounded too.
    const int last =
        std::clamp(row + direction * 2 * nearest_int(reach * clock_.fps), 0, size_of(body_.frames) - 1);
    while (row != last && std::abs(seconds_at(clock_, body_.frames[row + direction]) - now) < reach)
      row += direction;
    return row;
  }

  /// `depths` has those of the limb joints, as shares of the hips' distance.
  void place(int row, const PerPoint<float>& depths, std::span<Vec3> landmarks) const {
    const Vec3 axis = lens_.ray(midpoint(keypoint(row, Point::LeftHip), keypoint(row, Point::RightHip)));
    const Mat3 to_axis = shortest_turn(axis, Vec3::UnitZ()).toRotationMatrix();
    PerPoint<Vec3> slopes;
    for (int index = 0; index < kPointCount; ++index) {
      const auto point = static_cast<Point>(index);
      slopes[point] = to_axis * lens_.on_ray(keypoint(row, point), axis, 1);
    }
    const PerPoint<float> all = with_attached_depths(slopes, depths);
    const float unit = lens_.focal_length / (axis.z() * lens_.scale.z());
    for (int index = 0; index < kPointCount; ++index) {
      const auto point = static_cast<Point>(index);
      if (const int joint = joints_[point]; joint >= 0 && is_present(body_.position(row, joint)))
        landmarks[joint] << body_.position(row, joint).head<2>(), unit * all[point];
    }
  }

  const Body& body_;
  const Lens& lens_;
  const Recording& clock_;
  PerPoint<int> joints_;
};

}  // namespace

Grid<Vec3> with_depth(const Body& body, const JointMatch& match, const Lens& lens, const Recording& clock,
                      int step) {
  constexpr int kRowsAtOnce = 64;  // Their sums stay in the cache.
  Grid<Vec3> lifted((body.position.rows() + step - 1) / step, body.position.columns(), Vec3::Zero());
  const Lifter lifter(body, match, lens, clock);
  parallel_for((lifted.rows() + kRowsAtOnce - 1) / kRowsAtOnce, [&](int block) {
    lifter.lift({block * kRowsAtOnce, std::min(lifted.rows(), (block + 1) * kRowsAtOnce)}, step, lifted);
  });
  return lifted;
}

}  // namespace posebake
