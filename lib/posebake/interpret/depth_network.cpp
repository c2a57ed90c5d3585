#include "posebake/interpret/depth_network.hpp"

#include <charconv>

#include "posebake/core/text.hpp"
#include "posebake/interpret/lens.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

constexpr int kFeaturesPerJoint = Glance::kFeatures / kLiftedCount;
/// These bring a joint's place and its movement, in metres, to a spread of about 1.
constexpr float kPlaceGain = 2.5F;
constexpr float kMovementGain = 5;
/// No body gives a larger feature, so a stray keypoint is held to it.
constexpr float kLargestFeature = 4;
/// A body that spans less than this share of its distance is a dot.
constexpr float kSmallestGlance = 1e-4F;
/// A weight is stored as a byte: this one stands for zero, and the others for whole steps from it.
constexpr int kZeroByte = 128;

using PlanePose = std::array<Eigen::Vector2f, kLiftedCount>;

/// Where the rays pass a plane that is square to the ray to the hips, at a distance of 1.
PlanePose facing_hips(const LiftedPose& rays) {
  constexpr float kLeastCosine = 0.1F;  // A keypoint far outside the picture must not go behind the camera.
  const Vec3 hips =
      rays[lifted_index(Point::LeftHip)].normalized() + rays[lifted_index(Point::RightHip)].normalized();
  PlanePose places;
  places.fill(Eigen::Vector2f::Constant(kNoNumber));
  if (!hips.allFinite()) return places;
  const Mat3 turn = shortest_turn(unit_or(hips, Vec3::UnitZ()), Vec3::UnitZ()).toRotationMatrix();
  for (int joint = 0; joint < kLiftedCount; ++joint) {
    const Vec3 ray = turn * rays[joint].normalized();
    places[joint] = ray.head<2>() / std::max(ray.z(), kLeastCosine);
  }
  return places;
}

float size_in_plane(const PlanePose& places) {
  float seen = 0;
  float typical = 0;
  for (std::size_t bone = 0; bone < kSizingBones.size(); ++bone) {
    const auto [from, to] = kSizingBones[bone];
    const float length = (places[lifted_index(to)] - places[lifted_index(from)]).norm();
    if (std::isnan(length)) continue;
    seen += length;
    typical += kTypicalSizingBones[bone];
  }
  return typical > 0 ? seen / typical : 0;
}

/// Sums `Width` columns of a product's row, over the inputs that are not zero.
template <int Width>
void sum_columns(std::span<const float> inputs, std::span<const int> used, const Grid<float>& right,
                 int column, std::span<float> row) {
  using Lanes = Eigen::Array<float, Width, 1>;
  Lanes sum = Lanes::Zero();
  for (const int input : used) sum += inputs[input] * Eigen::Map<const Lanes>(&right(input, column));
  std::ranges::copy(sum, row.begin() + column);
}

/// Reads a unit's line, which has its bias, its step and its weights.
void add_unit(std::string_view line, DepthNetwork::Layer& layer) {
  const std::vector<std::string_view> words = split(line, ' ');
  const int unit = size_of(layer.biases);
  if (words.size() != 3 || size_of(words[2]) != 2 * layer.weights.rows() || unit == layer.weights.columns())
    fail("the depth network has a unit that does not fit its layer: {}", quote(line));
  layer.biases.push_back(static_cast<float>(parse_number(words[0]).value_or(0)));
  const auto step = static_cast<float>(parse_number(words[1]).value_or(0));
  for (int input = 0; input < layer.weights.rows(); ++input) {
    const std::string_view digits = words[2].substr(2 * static_cast<std::size_t>(input), 2);
    int byte = kZeroByte;
    std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16);
    layer.weights(input, unit) = step * static_cast<float>(byte - kZeroByte);
  }
}

}  // namespace

Glance Glance::mirrored() const {
  Glance other{.size = size};
  for (int at = 0; at < kFeatures; ++at) {
    const int part = at % kFeaturesPerJoint;
    const bool is_across = part % 2 == 0 && part != kFeaturesPerJoint - 1;
    other.features[(at + kFeatures / 2) % kFeatures] = is_across ? -features[at] : features[at];
  }
  return other;
}

std::optional<Glance> glance_at(const LiftedPose& before, const LiftedPose& now, const LiftedPose& after) {
  const PlanePose places = facing_hips(now);
  const std::array around{facing_hips(before), facing_hips(after)};
  Glance glance{.size = size_in_plane(places)};
  if (glance.size < kSmallestGlance) return std::nullopt;
  int count = 0;
  const auto add = [&](const Eigen::Vector2f& offset, float gain) {
    for (const float value : offset) {
      glance.features[count++] =
          std::isnan(value) ? 0 : std::clamp(value * gain / glance.size, -kLargestFeature, kLargestFeature);
    }
  };
  for (int joint = 0; joint < kLiftedCount; ++joint) {
    add(places[joint], kPlaceGain);
    for (const PlanePose& other : around) add(other[joint] - places[joint], kMovementGain);
    glance.features[count++] = places[joint].allFinite() ? 0 : 1;
  }
  return glance;
}

Grid<float> matrix_product(const Grid<float>& left, const Grid<float>& right) {
  constexpr int kBlock = 32;  // So many sums fit the registers.
  Grid<float> product(left.rows(), right.columns(), 0);
  // Most of what a rectifier gives is zero.
  Grid<int> used(left.rows(), left.columns(), 0);
  std::vector<std::size_t> counts(left.rows());
  for (int row = 0; row < left.rows(); ++row) {
    std::size_t count = 0;
    for (int input = 0; input < left.columns(); ++input) {
      used(row, count) = input;
      count += left(row, input) != 0 ? 1 : 0;
    }
    counts[row] = count;
  }
  for (int column = 0; column < right.columns();) {
    const int rest = right.columns() - column;
    const int width = rest >= kBlock ? kBlock : rest >= 4 ? 4 : 1;
    const auto sum = width == kBlock ? sum_columns<kBlock> : width == 4 ? sum_columns<4> : sum_columns<1>;
    for (int row = 0; row < left.rows(); ++row)
      sum(left.row(row), used.row(row).first(counts[row]), right, column, product.row(row));
    column += width;
  }
  return product;
}

std::vector<Grid<float>> DepthNetwork::activations(Grid<float> features) const {
  std::vector<Grid<float>> all;
  all.push_back(std::move(features));
  for (const Layer& layer : layers) {
    Grid<float> sums = matrix_product(all.back(), layer.weights);
    const float least = &layer == &layers.back() ? std::numeric_limits<float>::lowest() : 0;
    for (int row = 0; row < sums.rows(); ++row) {
      Eigen::Map<Eigen::ArrayXf> units(sums.row(row).data(), sums.columns());
      units = (units + Eigen::Map<const Eigen::ArrayXf>(layer.biases.data(), sums.columns())).max(least);
    }
    all.push_back(std::move(sums));
  }
  return all;
}

std::string depth_network_text(const DepthNetwork& network, std::string_view credit) {
  std::string text = fmt::format(
      "# {}\n# Written by posebake-depth. A unit's line has its bias, a step, and each weight as a byte of "
      "steps from {:x}.\n",
      printable(credit), kZeroByte);
  for (const DepthNetwork::Layer& layer : network.layers) {
    text += fmt::format("layer {}\n", layer.weights.columns());
    for (int unit = 0; unit < layer.weights.columns(); ++unit) {
      float largest = 1e-6F;
      for (int input = 0; input < layer.weights.rows(); ++input)
        largest = std::max(largest, std::abs(layer.weights(input, unit)));
      const float step = largest / (kZeroByte - 1);
      text += fmt::format("{:.4f} {:.4g} ", layer.biases[unit], step);
      for (int input = 0; input < layer.weights.rows(); ++input)
        text += fmt::format("{:02x}", kZeroByte + nearest_int(layer.weights(input, unit) / step));
      text += '\n';
    }
  }
  return text;
}

DepthNetwork parse_depth_network(std::string_view text) {
  constexpr std::string_view kLayerWord = "layer ";
  DepthNetwork network;
  int inputs = Glance::kFeatures;
  for (const std::string_view untrimmed : split(text, '\n')) {
    const std::string_view line = trimmed(untrimmed);
    if (line.starts_with(kLayerWord)) {
      const int units =
          std::clamp(nearest_int(parse_number(line.substr(kLayerWord.size())).value_or(0)), 0, kMaxBones);
      network.layers.push_back({Grid<float>(std::exchange(inputs, units), units, 0)});
    } else if (!line.empty() && !line.starts_with('#') && !network.layers.empty()) {
      add_unit(line, network.layers.back());
    }
  }
  const auto is_whole = [](const DepthNetwork::Layer& layer) {
    return size_of(layer.biases) == layer.weights.columns();
  };
  if (inputs != kLiftedCount || !std::ranges::all_of(network.layers, is_whole))
    fail("the depth network lacks a layer or a unit");
  return network;
}

}  // namespace posebake
