#include "posebake/interpret/rays.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// Seconds to either side over which the distance is averaged, since its noise would make the whole body
/// pulse.
constexpr float kDistanceReach = 0.07F;
/// The weight that a joint keeps however low its confidence, so that a frame always has a distance.
constexpr float kLeastWeight = 1e-3F;

struct Landmarks {
  const Body& body;
  const Grid<Vec3>& picture;
  PerPoint<int> joint;  ///< -1 for a point that the layout lacks.

  bool has(int row, Point point) const {
    return joint[point] >= 0 && is_present(picture(row, joint[point])) &&
           is_present(body.position(row, joint[point]));
  }
  const Vec3& at(int row, Point point) const { return picture(row, joint[point]); }
  float weight(int row, Point point) const {
    const float confidence = body.confidence.empty() ? 1 : body.confidence(row, joint[point]);
    return std::isnan(confidence) ? 1 : kLeastWeight + square(std::clamp(confidence, 0.0F, 1.0F));
  }
  std::optional<Vec3> hips(int row) const {
    if (!has(row, Point::LeftHip) || !has(row, Point::RightHip)) return std::nullopt;
    return midpoint(at(row, Point::LeftHip), at(row, Point::RightHip));
  }
};

/// A weighted sum of a size in metres and of the same in the picture, whose ratio is the distance.
using Sizes = Eigen::Array2f;

/// World landmarks are seen along the ray to the body, and not along the camera's axis.
Sizes sizes_from_world(const Landmarks& seen, int row, const Vec3& hips, const Lens& lens) {
  const Vec3 axis = lens.ray(hips);
  const Quat to_ray = shortest_turn(axis, Vec3::UnitZ());
  Sizes sum = Sizes::Zero();
  for (const auto& bone : kSizingBones) {
    if (!seen.has(row, bone.second)) continue;
    const Eigen::Vector2f slope = (to_ray * lens.on_ray(seen.at(row, bone.second), axis, 1)).head<2>();
    const Vec3& world = seen.body.position(row, seen.joint[bone.second]);
    sum += seen.weight(row, bone.second) *
           Sizes((world.head<2>() - slope * world.z()).dot(slope), slope.squaredNorm());
  }
  return sum;
}

using BoneLengths = std::array<float, kSizingBones.size()>;

/// NaN where the bone was not seen.
float seen_length(const Landmarks& seen, int row, std::size_t bone, const Vec3& hips, const Lens& lens) {
  const auto [from, to] = kSizingBones[bone];
  return seen.has(row, from) && seen.has(row, to)
             ? (lens.lifted(seen.at(row, to), hips) - lens.lifted(seen.at(row, from), hips)).norm()
             : kNoNumber;
}

Sizes sizes_from_bones(const Landmarks& seen, int row, const Vec3& hips, const Lens& lens,
                       const BoneLengths& lengths) {
  Sizes sum = Sizes::Zero();
  for (std::size_t bone = 0; bone < lengths.size(); ++bone) {
    if (const float length = seen_length(seen, row, bone, hips, lens); !std::isnan(length))
      sum +=
          std::min(seen.weight(row, kSizingBones[bone].first), seen.weight(row, kSizingBones[bone].second)) *
          Sizes(lengths[bone], length);
  }
  return sum;
}

/// The performer's own proportions, at a typical size.
BoneLengths own_lengths(const Landmarks& seen, const Lens& lens) {
  std::array<std::vector<float>, kSizingBones.size()> found;
  for (int row = 0; row < seen.picture.rows(); row += noise_step(seen.picture.rows())) {
    const std::optional<Vec3> hips = seen.hips(row);
    if (!hips) continue;
    const Sizes sizes = sizes_from_bones(seen, row, *hips, lens, kTypicalSizingBones);
    for (std::size_t bone = 0; bone < found.size(); ++bone) {
      if (const float length = seen_length(seen, row, bone, *hips, lens) * sizes[0] / sizes[1];
          std::isfinite(length))
        found[bone].push_back(length);
    }
  }
  BoneLengths lengths{};
  for (std::size_t bone = 0; bone < found.size(); ++bone)
    lengths[bone] = median(std::move(found[bone]), kTypicalSizingBones[bone]);
  return lengths;
}

}  // namespace

Grid<Vec3> on_rays(const Body& body, const JointMatch& match, const Lens& lens, double fps) {
  const bool has_world = !body.picture.empty();
  Landmarks seen{body, has_world ? body.picture : body.position, joints_by_point(match)};
  const int rows = body.position.rows();
  const BoneLengths lengths = has_world ? BoneLengths() : own_lengths(seen, lens);
  std::vector<Sizes> sizes(rows, Sizes::Zero());
  for (int row = 0; row < rows; ++row) {
    if (const std::optional<Vec3> hips = seen.hips(row))
      sizes[row] = has_world ? sizes_from_world(seen, row, *hips, lens)
                             : sizes_from_bones(seen, row, *hips, lens, lengths);
  }
  blur(sizes, kDistanceReach * static_cast<float>(fps));

  Grid<Vec3> placed(rows, body.position.columns(), Vec3::Constant(kNoNumber));
  for (int row = 0; row < rows; ++row) {
    const std::optional<Vec3> hips = seen.hips(row);
    const float distance = sizes[row][0] / sizes[row][1];
    for (int joint = 0; hips && distance > 0 && joint < placed.columns(); ++joint) {
      const Vec3& landmark = seen.picture(row, joint);
      if (!is_present(landmark) || !is_present(body.position(row, joint))) continue;
      placed(row, joint) =
          has_world ? lens.on_ray(landmark, lens.ray(*hips), distance + body.position(row, joint).z())
                    : Vec3(distance * lens.lifted(landmark, *hips));
    }
  }
  return placed;
}

}  // namespace posebake
