#include "posebake/formats/fbx/rig.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

using Eigen::Translation3d;
using Eigen::Vector3d;

/// InheritTypes. With the first, a parent's scaling acts along the child's own axes. Maya's joints have the
/// second, and undo their parent's scaling.
constexpr int kScalesOwnAxes = 0;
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

bool has_any_key(const FbxDocument& file, FbxDocument::Object take) {
  return std::ranges::any_of(file.children(take, "AnimationLayer"), [&](FbxDocument::Object layer) {
    return std::ranges::any_of(file.children(layer, "AnimationCurveNode"),
                               [&](FbxDocument::Object group) { return fbx_has_keys(file, group); });
  });
}

void place_at_rest(const FbxDocument& file, FbxRig& skeleton) {
  const std::map<std::int64_t, Affine> binds = bind_pose(file);
  const FbxPlace scene{file.to_ours()};
  for (std::size_t index = 0; index < skeleton.nodes.size(); ++index) {
    RigNode& node = skeleton.rig.nodes[index];
    FbxNode& own = skeleton.nodes[index];
    own.rest = own.under(node.parent == kNoNode ? scene : skeleton.nodes[node.parent].rest, own.channels[0],
                         fbx_turn(own.channels[1], own.order), own.channels[2]);
    if (const auto bind = binds.find(own.model->value().whole()); bind != binds.end())
      own.rest.world = scene.world * bind->second;
    if (!(own.rest.world.affine().cwiseAbs().sum() < kMaxCoordinate))
      fail("the node {} has no valid transform", quote(node.name));
    const Eigen::Affine3f world = own.rest.world.cast<float>();
    node.position = world.translation();
    node.rotation = look_rotation(world.linear().col(2).normalized(), world.linear().col(1).normalized());
    node.scale = world.linear().col(1).norm() / static_cast<float>(kFbxMetresPerUnit);
    if (std::abs(node.scale - 1) < 1e-4F || node.scale < 1e-6F) node.scale = 1;
  }
}

/// Such a name no longer matches the one in the user's own program.
void note_unreadable_names(const std::vector<FbxDocument::Object>& models, Notes& notes) {
  const auto is_changed = [](FbxDocument::Object model) {
    return std::ranges::count(fbx_name(*model), '?') > std::ranges::count(model->value(1).text(), '?');
  };
  if (const auto count = static_cast<int>(std::ranges::count_if(models, is_changed)); count > 0) {
    notes.push_back(warning("read", "unreadable_names",
                            fmt::format("{} not in UTF-8, such as {}", counted(count, "node name"),
                                        quote(fbx_name(**std::ranges::find_if(models, is_changed)))),
                            count));
  }
}

}  // namespace

FbxNode::FbxNode(const FbxDocument& file, FbxDocument::Object object)
    : model(object),
      channels{file.vector(*model, kFbxChannels[0]), file.vector(*model, kFbxChannels[1]),
               file.vector(*model, kFbxChannels[2], 1)},
      scaling_pivot_(file.vector(*model, "ScalingPivot")),
      inheritance_(file.number(*model, "InheritType")) {
  const bool has_own_axes =
      file.number(*model, "RotationActive") != 0 && file.number(*model, "RotationSpaceForLimitOnly") == 0;
  const auto fixed = [&](const char* name) {
    return fbx_rotation(has_own_axes ? fbx_turn(file.vector(*model, name)) : Quat::Identity());
  };
  const Vector3d pivot = file.vector(*model, "RotationPivot");
  order = has_own_axes ? nearest_int(file.number(*model, "RotationOrder")) : 0;
  before_rotation_ = Translation3d(file.vector(*model, "RotationOffset") + pivot) * fixed("PreRotation");
  after_rotation_ = fixed("PostRotation").inverse() *
                    Translation3d(file.vector(*model, "ScalingOffset") + scaling_pivot_ - pivot);
}

FbxPlace FbxNode::under(const FbxPlace& parent, const Vector3d& translation, const Quat& turn,
                        const Vector3d& scaling) const {
  Affine local = Translation3d(translation) * before_rotation_ * fbx_rotation(turn) * after_rotation_ *
                 Eigen::Scaling(scaling) * Translation3d(-scaling_pivot_);
  if (inheritance_ != kScalesOwnAxes && inheritance_ != kCompensatesScale)
    return {parent.world * local, scaling, scaling};
  const Vector3d& above = parent.gathered_scaling;
  // A bone that is scaled to nothing, to hide it, takes its children along.
  if (above.prod() == 0) return {parent.world * local, scaling, above};
  const Vector3d inherited =
      inheritance_ == kCompensatesScale ? Vector3d(above.cwiseQuotient(parent.scaling)) : above;
  local.linear() = above.cwiseInverse().asDiagonal() * local.linear() * inherited.asDiagonal();
  return {parent.world * local, scaling, scaling.cwiseProduct(inherited)};
}

std::vector<FbxDocument::Object> FbxNode::geometry(const FbxDocument& file) const {
  std::vector<FbxDocument::Object> found = file.children(model, "Geometry");
  found.resize(std::min<std::size_t>(found.size(), 1));
  return found;
}

int FbxRig::joint_of(const FbxDocument& file, FbxDocument::Object cluster) const {
  const std::vector<FbxDocument::Object> links = file.children(cluster, "Model");
  const auto joint = std::ranges::find(nodes, links.empty() ? nullptr : links[0], &FbxNode::model);
  return joint == nodes.end() ? kNoNode : static_cast<int>(joint - nodes.begin());
}

FbxRig fbx_rig(const FbxDocument& file, const BoneMap& chosen) {
  const std::vector<FbxDocument::Object> models = file.objects("Model");
  FbxRig result{{.name = "posebake", .nodes = nodes_of(file, models)}};
  Rig& rig = result.rig;
  sort_parents_first(rig);
  StatedBones stated;
  for (RigNode& node : rig.nodes) {
    const FbxNode& own = result.nodes.emplace_back(file, models[std::exchange(node.in_file, kNoNode)]);
    stated.push_back(bone_named(file.text(*own.model, kBoneProperty)));
  }
  place_at_rest(file, result);
  result.people = map_people(rig, stated, chosen);
  note_unreadable_names(models, result.people.front().notes);
  rig = rig_of_person(std::move(rig), result.people.front());
  for (const FbxDocument::Object take : file.objects("AnimationStack")) {
    // Mixamo writes an empty take before the real one, and Maya writes one into every character.
    if (!has_any_key(file, take)) continue;
    rig.clips.push_back(fbx_name(*take));
    result.takes.push_back(take);
  }
  return result;
}

}  // namespace posebake
