// A small network that tells how deep each limb joint lies, from where the joints are in the picture.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "posebake/core/grid.hpp"
#include "posebake/core/math.hpp"
#include "posebake/core/point.hpp"

namespace posebake {

/// The joints that the network sees. The right side's follow the left side's, in the same order.
inline constexpr std::array kLiftedJoints{Point::LeftHip,       Point::LeftKnee,   Point::LeftAnkle,
                                          Point::LeftShoulder,  Point::LeftElbow,  Point::LeftWrist,
                                          Point::RightHip,      Point::RightKnee,  Point::RightAnkle,
                                          Point::RightShoulder, Point::RightElbow, Point::RightWrist};
inline constexpr int kLiftedCount = size_of(kLiftedJoints);

constexpr int lifted_index(Point point) {
  return static_cast<int>(std::ranges::find(kLiftedJoints, point) - kLiftedJoints.begin());
}

/// Something for each of kLiftedJoints.
using LiftedPose = std::array<Vec3, kLiftedCount>;

/// Seconds before and after a frame at which the network also sees the body.
inline constexpr float kGlanceSeconds = 0.2F;

/// The body as a camera sees it that is turned to face its hips.
struct Glance {
  /// Each joint's two coordinates, its movement to the pose before and to the one after, and whether it is
  /// missing.
  static constexpr int kFeatures = 7 * kLiftedCount;

  Glance mirrored() const;

  std::array<float, kFeatures> features{};
  /// What a metre at the hips' distance spans, as a share of that distance, if no bone is foreshortened. The
  /// features and the network's depths are in this unit.
  float size = 0;
};

/// The poses hold rays with X to the right, Y down and Z ahead, and NaN for a missing joint. Nothing unless
/// `now` has both hips and a bone of some length.
std::optional<Glance> glance_at(const LiftedPose& before, const LiftedPose& now, const LiftedPose& after);

/// Each sum is taken in the order of its terms, so that the bits are the same with vectors of any width.
Grid<float> matrix_product(const Grid<float>& left, const Grid<float>& right);

/// Fully connected layers, with a rectifier after each but the last.
struct DepthNetwork {
  struct Layer {
    Grid<float> weights;  ///< A row for each input, and a column for each unit.
    std::vector<float> biases;
  };

  /// `features` and then what each layer gives, with a row for each glance. The last has each joint's depth
  /// behind the hips.
  std::vector<Grid<float>> activations(Grid<float> features) const;

  std::vector<Layer> layers;
};

/// The network as text, with each weight rounded to a byte.
std::string depth_network_text(const DepthNetwork& network, std::string_view credit);

/// Throws if the text holds no network from a Glance to the depths.
DepthNetwork parse_depth_network(std::string_view text);

}  // namespace posebake
