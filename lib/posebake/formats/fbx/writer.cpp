#include "posebake/formats/fbx/writer.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/bvh/euler.hpp"
#include "posebake/formats/fbx/deformers.hpp"
#include "posebake/formats/fbx/rig.hpp"
#include "posebake/formats/fbx/skin_writer.hpp"
#include "posebake/formats/rigs/output_rig.hpp"
#include "posebake/formats/rigs/skin.hpp"
#include "posebake/kinematics/morph.hpp"
#include "posebake/kinematics/rig_pose.hpp"

namespace posebake {
namespace {

/// FBX's usual order turns about X first, which as channels reads Z, Y, X.
constexpr EulerOrder kZyx{2, 1, 0};
/// The flags of a key that goes straight to the next, and the bits of its unused weights.
constexpr int kLinearKey = 0x6104;
constexpr float kUsualWeights = std::bit_cast<float>(0x0D050D05);

using Axes = std::array<std::vector<float>, 3>;

std::int64_t tick_of(int frame, double fps) { return std::llround(frame * kFbxTicksPerSecond / fps); }

Vec3 in_centimetres(const Rig& rig, int node, const Vec3& offset) {
  return offset / (rig.parent_scale(node) * static_cast<float>(kFbxMetresPerUnit));
}

/// Degrees about X, Y and Z, each triple as near to the last as can be.
Axes euler_curves(std::span<const Quat> turns) {
  std::vector<EulerAngles> angles(turns.size());
  EulerTrack(kZyx).advance(turns, angles);
  Axes axes;
  for (const EulerAngles& triple : angles) {
    for (int axis = 0; axis < 3; ++axis) axes[axis].push_back(static_cast<float>(triple[2 - axis]));
  }
  return axes;
}

FbxDraft channel_property(std::size_t channel, const Vec3& value) {
  return fbx_property(kFbxChannels[channel], kFbxChannels[channel], "", "A+",
                      {double{value.x()}, double{value.y()}, double{value.z()}});
}

/// An expression must not take the name of a property that places or shows its node.
std::string property_name(const std::string& expression) {
  constexpr std::array kTaken{"Lcl ",         "Rotation",    "Scaling",    "PreRotation",
                              "PostRotation", "InheritType", "Visibility", "DefaultAttributeIndex",
                              kBoneProperty};
  const bool is_taken =
      std::ranges::any_of(kTaken, [&](const char* start) { return expression.starts_with(start); });
  return (is_taken || expression.empty() ? "_" : "") + printable(expression);
}

class PersonWriter {
 public:
  PersonWriter(FbxBuilder& fbx, const WriteJob& job, std::string prefix)
      : fbx_(fbx),
        job_(job),
        prefix_(std::move(prefix)),
        rig_(output_rig(job, true)),
        ids_(rig_.nodes.size()) {}

  void add_character() {
    const std::vector<bool> is_bone = skin_joints(rig_, job_.options.with_mesh);
    const NodePose rest = rest_locals(rig_);
    // Of the nodes that are no bones, only those that carry bones are kept.
    std::vector<bool> is_kept = is_bone;
    for (int node = size_of(rest) - 1; node >= 0; --node) {
      if (is_kept[node] && rig_.nodes[node].parent != kNoNode) is_kept[rig_.nodes[node].parent] = true;
    }
    std::vector<FbxDraft> pose;
    for (int node = 0; node < size_of(rest); ++node) {
      if (!is_kept[node]) continue;
      add_node(node, rest[node], is_bone[node]);
      pose.push_back(
          {"PoseNode", {}, {{"Node", {ids_[node]}}, {"Matrix", {fbx_bind_matrix(rig_.nodes[node])}}}});
    }
    if (job_.options.with_mesh) {
      skin_ = add_fbx_skin(fbx_, rig_, ids_, prefix_ + mesh_name(rig_), job_.notes);
      pose.push_back({"PoseNode", {}, {{"Node", {skin_.model}}, {"Matrix", {Affine(Affine::Identity())}}}});
    }
    pose.insert(pose.begin(), {{"Type", {"BindPose"}}, {"Version", {100}}, {"NbPoseNodes", {size_of(pose)}}});
    fbx_.add("Pose", prefix_ + "BindPose", "Pose", "BindPose", std::move(pose));
  }

  void add_animation(std::int64_t layer) {
    const Motion& motion = job_.motion;
    RigPoser poser(rig_, motion);
    std::vector<std::vector<Quat>> turns(ids_.size());
    std::vector<Axes> places(ids_.size());
    std::vector<std::int64_t> ticks;
    for (int frame = 0; frame < motion.frames(); ++frame) {
      ticks.push_back(tick_of(frame, motion.fps));
      const NodePose& pose = poser.at(frame);
      for (int node = 0; node < size_of(pose); ++node) {
        if (poser.turns(node) && (frame == 0 || !poser.holds(node)))
          turns[node].push_back(pose[node].rotation);
        for (int axis = 0; poser.moves(node) && axis < 3; ++axis)
          places[node][axis].push_back(in_centimetres(rig_, node, pose[node].position)[axis]);
      }
    }
    const FbxField times(ticks);
    for (std::size_t node = 0; node < ids_.size(); ++node) {
      if (!places[node][0].empty()) add_curves(layer, ids_[node], 0, times, places[node]);
      if (ids_[node] != 0 && !turns[node].empty())
        add_curves(layer, ids_[node], 1, turns[node].size() == 1 ? FbxField(std::vector{ticks[0]}) : times,
                   euler_curves(turns[node]));
    }
    add_face(layer, times);
  }

 private:
  /// Without a mesh there are no blend shapes, so each expression is a custom property of the hips.
  std::span<const std::string> expression_properties() const {
    return job_.options.with_mesh ? std::span<const std::string>() : job_.motion.expression_names;
  }

  void add_face(std::int64_t layer, const FbxField& times) {
    const auto add = [&](std::int64_t owner, const std::string& property, const std::vector<float>& values) {
      add_group(layer, owner, property, property, {"d|" + property}, times, {&values, 1});
    };
    for (int channel = 0; channel < size_of(expression_properties()); ++channel)
      add(ids_[rig_.node_of[Bone::Hips]], property_name(expression_properties()[channel]),
          job_.motion.expression[channel]);
    if (!job_.options.with_mesh) return;
    std::vector<std::vector<float>> weights = morph_weights(rig_, job_.motion);
    for (std::size_t target = 0; target < weights.size(); ++target) {
      for (float& weight : weights[target]) weight *= 100;
      if (!weights[target].empty() && skin_.blend_shapes[target] != 0)
        add(skin_.blend_shapes[target], kFbxShapeWeight, weights[target]);
    }
  }

  void add_node(int index, const Transform& rest, bool is_bone) {
    const RigNode& node = rig_.nodes[index];
    const char* kind = is_bone ? "LimbNode" : "Null";
    const Axes angles = euler_curves({&rest.rotation, 1});
    std::vector<FbxDraft> properties{
        channel_property(0, in_centimetres(rig_, index, rest.position)),
        channel_property(1, {angles[0][0], angles[1][0], angles[2][0]}),
        channel_property(2, Vec3::Constant(node.scale / rig_.parent_scale(index))),
        fbx_property("InheritType", "enum", "", "", {1}),
        fbx_property("DefaultAttributeIndex", "int", "Integer", "", {0})};
    for (const Bone bone : kAllBones) {
      if (rig_.node_of[bone] == index)
        properties.push_back(fbx_property(kBoneProperty, "KString", "", "U", {name_of(bone)}));
    }
    if (index == rig_.node_of[Bone::Hips]) {
      for (const std::string& name : expression_properties())
        properties.push_back(fbx_property(property_name(name).c_str(), "Number", "", "A+U", {0.0}));
    }
    ids_[index] = fbx_.add("Model", prefix_ + node.name, "Model", kind,
                           {{"Version", {232}},
                            {"Properties70", {}, properties},
                            {"Shading", {FbxField::flag(true)}},
                            {"Culling", {"CullingOff"}}});
    fbx_.connect(ids_[index], node.parent == kNoNode ? 0 : ids_[node.parent]);
    fbx_.connect(fbx_.add("NodeAttribute", prefix_ + node.name, "NodeAttribute", kind,
                          {{"TypeFlags", {is_bone ? "Skeleton" : "Null"}}}),
                 ids_[index]);
  }

  void add_curves(std::int64_t layer, std::int64_t model, std::size_t channel, const FbxField& times,
                  const Axes& axes) {
    add_group(layer, model, channel == 0 ? "T" : "R", kFbxChannels[channel], {"d|X", "d|Y", "d|Z"}, times,
              axes);
  }

  /// Animates a property, each of whose `parts` has one of `axes` as its curve.
  void add_group(std::int64_t layer, std::int64_t owner, const std::string& name, const std::string& property,
                 const std::vector<std::string>& parts, const FbxField& times,
                 std::span<const std::vector<float>> axes) {
    FbxDraft first{"Properties70"};
    for (std::size_t axis = 0; axis < parts.size(); ++axis)
      first.children.push_back(fbx_property(parts[axis].c_str(), "Number", "", "A", {double{axes[axis][0]}}));
    const std::int64_t group = fbx_.add("AnimationCurveNode", name, "AnimCurveNode", "", {first});
    fbx_.connect(group, layer);
    fbx_.connect(group, owner, property.c_str());
    for (std::size_t axis = 0; axis < parts.size(); ++axis) {
      fbx_.connect(fbx_.add("AnimationCurve", "", "AnimCurve", "",
                            {{"Default", {double{axes[axis][0]}}},
                             {"KeyVer", {4008}},
                             {"KeyTime", {times}},
                             {"KeyValueFloat", {axes[axis]}},
                             {"KeyAttrFlags", {std::vector{kLinearKey}}},
                             {"KeyAttrDataFloat", {std::vector<float>{0, 0, kUsualWeights, 0}}},
                             {"KeyAttrRefCount", {std::vector{size_of(axes[axis])}}}}),
                   group, parts[axis].c_str());
    }
  }

  FbxBuilder& fbx_;
  const WriteJob& job_;
  std::string prefix_;
  Rig rig_;
  std::vector<std::int64_t> ids_;  ///< 0 for a node that is left out.
  FbxSkinIds skin_;
};

}  // namespace

void write_fbx(std::span<const WriteJob> people) {
  const WriteJob& first = people.front();
  const std::string take = clip_name(first.options);
  const std::int64_t end = tick_of(first.motion.frames() - 1, first.motion.fps);
  FbxBuilder fbx;
  FbxDraft span{"Properties70"};
  for (const auto& [name, tick] : {std::pair{"LocalStart", std::int64_t{0}},
                                   {"LocalStop", end},
                                   {"ReferenceStart", 0},
                                   {"ReferenceStop", end}})
    span.children.push_back(fbx_property(name, "KTime", "Time", "", {tick}));
  const std::int64_t stack = fbx.add("AnimationStack", take, "AnimStack", "", {span});
  const std::int64_t layer = fbx.add("AnimationLayer", "Base Layer", "AnimLayer", "", {});
  fbx.connect(layer, stack);
  for (const WriteJob& job : people) {
    // Players find a node by its name, so each person of a scene gets a namespace.
    PersonWriter writer(fbx, job, people.size() > 1 ? group_name(job) + ':' : "");
    writer.add_character();
    writer.add_animation(layer);
  }
  fbx.write(first.out, take, first.motion.fps, end);
}

}  // namespace posebake
