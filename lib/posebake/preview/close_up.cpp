#include "posebake/preview/close_up.hpp"

#include <fmt/format.h>

#include "posebake/core/statistics.hpp"

namespace posebake {
namespace {

/// The share of the morphed vertices that may lie beyond each side of a face. They are hair and props.
constexpr float kOutsideFace = 0.03F;
/// The square's side, against the stretch from the brows to the mouth or from eye to eye.
constexpr float kRoomAroundFace = 1.9F;
/// In legs: a human head with its hair, and the least that a close-up shows.
constexpr float kUsualHead = 0.34F;
constexpr float kSmallestFace = 0.2F;

/// From the head's joint, in upright axes. A vertex counts once for each target that moves it.
std::array<std::vector<float>, 3> morphed_places(const Rig& rig) {
  const int head = rig.node_of[Bone::Head];
  std::array<std::vector<float>, 3> places;
  for (const MorphTarget& target : rig.mesh->morph_targets) {
    for (const int index : target.vertices) {
      const Vertex& vertex = rig.mesh->vertices[index];
      const auto heaviest = std::ranges::max_element(vertex.weights) - vertex.weights.begin();
      if (!rig.descends(vertex.nodes[heaviest], head)) continue;
      const Vec3 place = rig.to_t_pose[Bone::Head] * (vertex.position - rig.nodes[head].position);
      for (int axis = 0; axis < 3; ++axis) places[axis].push_back(place[axis]);
    }
  }
  return places;
}

/// What hangs from the head, but no lower than its joint, which long hair would be.
Eigen::AlignedBox3f head_box(const Rig& rig) {
  const int head = rig.node_of[Bone::Head];
  Eigen::AlignedBox3f box(Vec3::Zero());
  for (const Vertex& vertex : rig.mesh->vertices) {
    if (!rig.descends(vertex.nodes[0], head)) continue;
    box.extend(Vec3(
        0, std::max(0.0F, (rig.to_t_pose[Bone::Head] * (vertex.position - rig.nodes[head].position)).y()),
        0));
  }
  return box;
}

}  // namespace

std::optional<CloseUp> close_up_of(const Figure& figure) {
  if (figure.motion.expression.empty() && figure.motion.gaze.empty()) return std::nullopt;
  const Rig& rig = figure.character.rig;
  const float leg = figure.motion.skeleton.leg_length();
  const std::array<std::vector<float>, 3> places = morphed_places(rig);
  Eigen::AlignedBox3f box = head_box(rig);
  float size = std::max(kUsualHead * leg, 1.2F * box.sizes().y());
  if (!places[0].empty()) {
    for (int axis = 0; axis < 3; ++axis) {
      box.min()[axis] = percentile(places[axis], kOutsideFace);
      box.max()[axis] = percentile(places[axis], 1 - kOutsideFace);
    }
    size = std::max(kSmallestFace * leg, kRoomAroundFace * box.sizes().head<2>().maxCoeff());
  }
  const Quat& upright = rig.to_t_pose[Bone::Head];
  return CloseUp{rig.node(Bone::Head).position + upright.conjugate() * Vec3(box.center()), upright, size};
}

std::vector<std::string> strongest_expressions(const Motion& motion, int frame, std::size_t most) {
  constexpr float kFaintest = 0.05F;
  std::vector<std::pair<float, int>> active;
  for (int channel = 0; channel < motion.expression.count(); ++channel) {
    const float weight = std::abs(motion.expression(frame, channel));
    if (weight >= kFaintest) active.emplace_back(-weight, channel);
  }
  std::ranges::sort(active);
  active.resize(std::min(most, active.size()));
  std::vector<std::string> lines;
  lines.reserve(active.size());
  for (const auto& [weight, channel] : active)
    lines.push_back(
        fmt::format("{} {:.2f}", motion.expression_names[channel], motion.expression(frame, channel)));
  return lines;
}

}  // namespace posebake
