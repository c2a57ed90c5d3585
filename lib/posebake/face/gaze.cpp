#include "posebake/face/gaze.hpp"

#include "posebake/core/text.hpp"
#include "posebake/face/names.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

struct LookShape {
  std::string_view name;
  float left;
  float down;
  bool is_arkit;  ///< It turns one eye.
};

constexpr std::array<LookShape, 12> kLookShapes{{{"lookLeft", 1, 0, false},
                                                 {"lookRight", -1, 0, false},
                                                 {"lookDown", 0, 1, false},
                                                 {"lookUp", 0, -1, false},
                                                 {"eyeLookOutLeft", 1, 0, true},
                                                 {"eyeLookInRight", 1, 0, true},
                                                 {"eyeLookInLeft", -1, 0, true},
                                                 {"eyeLookOutRight", -1, 0, true},
                                                 {"eyeLookDownLeft", 0, 1, true},
                                                 {"eyeLookDownRight", 0, 1, true},
                                                 {"eyeLookUpLeft", 0, -1, true},
                                                 {"eyeLookUpRight", 0, -1, true}}};

const LookShape* look_shape(std::string_view name) {
  const auto* found = std::ranges::find(kLookShapes, expression_key(name),
                                        [](const LookShape& shape) { return lowercase(shape.name); });
  return found == kLookShapes.end() ? nullptr : found;
}

}  // namespace

Quat gaze_towards(float yaw, float pitch) {
  return turn_about(Vec3::UnitY(), yaw) * turn_about(Vec3::UnitX(), pitch);
}

Quat gaze_of_eye(const Rig& rig, Side side, const Quat& local) {
  const RigNode& eye = rig.nodes[rig.eyes.node[side]];
  const Quat parent = eye.parent == kNoNode ? Quat::Identity() : rig.nodes[eye.parent].rotation;
  const Quat& head = rig.to_t_pose[Bone::Head];
  const Vec3 turn = rotation_vector(head * parent * local * (head * eye.rotation).conjugate());
  return rig.eyes.share > 0 ? from_rotation_vector(turn / std::max(rig.eyes.share, turn.norm() / kPi))
                            : Quat::Identity();
}

bool is_look(std::string_view name) { return look_shape(name) != nullptr; }

std::vector<Quat> take_looks(std::vector<FaceChannel>& channels) {
  std::vector<Eigen::Vector2f> angles;
  std::erase_if(channels, [&](const FaceChannel& channel) {
    const LookShape* shape = look_shape(channel.name);
    if (shape == nullptr) return false;
    const Eigen::Vector2f full = Eigen::Vector2f(shape->left, shape->down) * kFullLook;
    angles.resize(channel.weights.size(), Eigen::Vector2f::Zero());
    for (std::size_t frame = 0; frame < angles.size(); ++frame)
      angles[frame] += (shape->is_arkit ? 0.5F : 1) * std::clamp(channel.weights[frame], 0.0F, 1.0F) * full;
    return true;
  });
  std::vector<Quat> gaze(angles.size());
  std::ranges::transform(angles, gaze.begin(),
                         [](const Eigen::Vector2f& angle) { return gaze_towards(angle.x(), angle.y()); });
  return gaze;
}

std::vector<FaceChannel> looks_of(const std::vector<Quat>& gaze, bool as_arkit) {
  std::vector<FaceChannel> channels;
  for (const LookShape& shape : kLookShapes) {
    if (shape.is_arkit != as_arkit) continue;
    FaceChannel& channel = channels.emplace_back(FaceChannel{std::string(shape.name)});
    for (const Quat& turn : gaze) {
      const Vec3 ahead = turn * Vec3::UnitZ();
      const float angle = shape.left * arctangent(ahead.x(), ahead.z()) +
                          shape.down * arctangent(-ahead.y(), ground_length(ahead));
      channel.weights.push_back(std::clamp(angle / kFullLook, 0.0F, 1.0F));
    }
  }
  return channels;
}

}  // namespace posebake
