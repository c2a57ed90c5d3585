#include "posebake/formats/fbx/rig.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

using Eigen::Translation3d;
using Eigen::Vector3d;

/// The InheritType of Maya's joints, which undo their parent's scaling.
constexpr int kCompensatesScale = 2;

std::vector<RigNode> nodes_of(const FbxDocument& file, const std::vector<FbxDocument::Object>& models) {
  if (models.size() > kMaxBones) fail("has {} nodes; the limit is {}", models.size(), kMaxBones);
  std::vector<RigNode> nodes(models.size());
  for (int index = 0; index < size_of(models); ++index) {
    const std::string_view kind = models[index]->value(2).text();
    nodes[index].name = fbx_name(*models[index]);
    nodes[index].is_joint = kind == "LimbNode" || kind == "Limb" || kind == "Root";
    nodes[index].in_file = index;
    for (const FbxDocument::Object child : file.children(models[index], "Model"))
      nodes[std::ranges::find(models, child) - models.begin()].parent = index;
  }
  return nodes;
}

/// World matrices in the file's own space, by the node's id. A skin's own count for more than a pose's.
std::map<std::int64_t, Affine> bind_pose(const FbxDocument& file) {
  std::map<std::int64_t, Affine> binds;
  for (const FbxDocument::Object pose : file.objects("Pose")) {
    for (const FbxRecord& entry : pose->children) {
      if (const auto matrix = fbx_matrix(entry.child("Matrix").value());
          matrix && pose->value(2).text() == "BindPose")
        binds[entry.child("Node").value().whole()] = *matrix;
    }
  }
  for (const FbxDocument::Object cluster : file.objects("Deformer")) {
    for (const FbxDocument::Object joint : file.children(cluster, "Model")) {
      if (const auto matrix = fbx_matrix(cluster->child("TransformLink").value()))
        binds[joint->value().whole()] = *matrix;
    }
  }
  return binds;
}

}  // namespace

FbxNode::FbxNode(const FbxDocument& file, FbxDocument::Object object)
    : model(object),
      channels{file.vector(*model, kFbxChannels[0]), file.vector(*model, kFbxChannels[1]),
               file.vector(*model, kFbxChannels[2], 1)},
      scaling_pivot_(file.vector(*model, "ScalingPivot")),
      ignores_parent_scaling_(file.number(*model, "InheritType") == kCompensatesScale) {
  const bool has_own_axes = file.number(*model, "RotationActive") != 0;
  const auto fixed = [&](const char* name) {
    return has_own_axes ? fbx_rotation(file.vector(*model, name)) : Affine::Identity();
  };
  const Vector3d pivot = file.vector(*model, "RotationPivot");
  order_ = has_own_axes ? nearest_int(file.number(*model, "RotationOrder")) : 0;
  before_rotation_ = Translation3d(file.vector(*model, "RotationOffset") + pivot) * fixed("PreRotation");
  before_scaling_ = fixed("PostRotation").inverse() *
                    Translation3d(file.vector(*model, "ScalingOffset") + scaling_pivot_ - pivot);
}

Affine FbxNode::local(const FbxChannels& values, const Vector3d& parent_scaling) const {
  Affine result = Translation3d(values[0]) * before_rotation_ * fbx_rotation(values[1], order_) *
                  before_scaling_ * Eigen::Scaling(values[2]) * Translation3d(-scaling_pivot_);
  if (ignores_parent_scaling_) result.linear() = parent_scaling.cwiseInverse().asDiagonal() * result.linear();
  return result;
}

FbxRig fbx_rig(const FbxDocument& file, const BoneMap& chosen) {
  const std::vector<FbxDocument::Object> models = file.objects("Model");
  FbxRig result{{.name = "posebake", .nodes = nodes_of(file, models)}};
  Rig& rig = result.rig;
  sort_parents_first(rig);
  const std::map<std::int64_t, Affine> binds = bind_pose(file);
  const Affine to_ours = file.to_ours();
  StatedBones stated;
  for (RigNode& node : rig.nodes) {
    FbxNode own(file, models[std::exchange(node.in_file, kNoNode)]);
    const FbxNode* parent = node.parent == kNoNode ? nullptr : &result.nodes[node.parent];
    const auto bind = binds.find(own.model->value().whole());
    own.rest = bind != binds.end() ? to_ours * bind->second
               : parent != nullptr ? parent->rest * own.local(own.channels, parent->channels[2])
                                   : to_ours * own.local(own.channels, Vector3d::Ones());
    if (!(own.rest.affine().cwiseAbs().sum() < kMaxCoordinate))
      fail("the node {} has no valid transform", quote(node.name));
    const Eigen::Affine3f world = own.rest.cast<float>();
    node.position = world.translation();
    node.rotation = look_rotation(world.linear().col(2).normalized(), world.linear().col(1).normalized());
    node.scale = world.linear().col(1).norm() / static_cast<float>(kFbxMetresPerUnit);
    if (std::abs(node.scale - 1) < 1e-4F || node.scale < 1e-6F) node.scale = 1;
    result.nodes.push_back(own);
    stated.push_back(bone_named(file.text(*own.model, kBoneProperty)));
  }
  result.people = map_people(rig, stated, chosen);
  rig = rig_of_person(std::move(rig), result.people.front());
  for (const FbxDocument::Object take : file.objects("AnimationStack")) {
    const std::vector<FbxDocument::Object> layers = file.children(take, "AnimationLayer");
    // Mixamo writes an empty take before the real one.
    if (std::ranges::any_of(layers, [&](FbxDocument::Object layer) {
          return !file.children(layer, "AnimationCurveNode").empty();
        })) {
      rig.clips.push_back(fbx_name(*take));
      result.takes.push_back(take);
    }
  }
  return result;
}

}  // namespace posebake
