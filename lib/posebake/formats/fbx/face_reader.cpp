#include "posebake/formats/fbx/face_reader.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/fbx/deformers.hpp"
#include "posebake/formats/motion_file.hpp"

namespace posebake {
namespace {

/// Animated blend shapes times frames: 52 of them for four hours at 60 fps.
constexpr double kMaxFbxWeights = 50e6;
/// An artist may overdrive a shape, but not this far.
constexpr double kWildestWeight = 1000;

/// Whether a mesh hangs from the person's bones, or is skinned to them.
bool is_worn_by(const RigPerson& person, const FbxDocument& file, const FbxRig& skeleton, int node,
                FbxDocument::Object geometry) {
  if (skeleton.people.size() == 1) return true;
  const auto is_own = [&](int other) { return skeleton.rig.descends(other, person.node_of[Bone::Hips]); };
  return is_own(node) || std::ranges::any_of(fbx_clusters(file, geometry), [&](FbxDocument::Object cluster) {
           return is_own(skeleton.joint_of(file, cluster));
         });
}

}  // namespace

FbxFace::FbxFace(const FbxDocument& file, const FbxRig& skeleton, const RigPerson& person, FbxTake& take) {
  const auto add = [&](std::string name, FbxDocument::Object object, const std::string& property,
                       double full) {
    if (!take.animates(object, property)) return;
    if (weights_.size() == kMaxFbxBlendShapes)
      fail("animates more blend shapes than the limit of {}", kMaxFbxBlendShapes);
    weights_.push_back({std::move(name), take.track_of_number(object, property), full});
  };
  for (int node = 0; node < size_of(skeleton.nodes); ++node) {
    for (const FbxDocument::Object geometry : skeleton.nodes[node].geometry(file)) {
      if (!is_worn_by(person, file, skeleton, node, geometry)) continue;
      for (FbxBlendShape& shape : fbx_blend_shapes(file, geometry))
        add(std::move(shape.name), shape.channel, kFbxShapeWeight, 100);
    }
  }
  const FbxDocument::Object hips = skeleton.nodes[person.node_of[Bone::Hips]].model;
  if (file.text(*hips, kBoneProperty).empty()) return;
  for (const FbxRecord& property : hips->child("Properties70").children) {
    const std::string name(property.value().text());
    if (property.value(1).text() == "Number" && property.value(3).text().ends_with('U'))
      add(printable(name), hips, name, 1);
  }
}

void FbxFace::sample(double start_seconds, Motion& motion, Notes& notes) const {
  if (static_cast<double>(weights_.size()) * motion.frames() > kMaxFbxWeights)
    fail("animates {} blend shapes in {} frames; the limit is {:.0f} weights", weights_.size(),
         motion.frames(), kMaxFbxWeights);
  std::vector<std::string>& names = motion.expression_names;
  std::vector<std::vector<float>> curves;
  std::vector<std::string> unlike;
  for (const AnimatedWeight& weight : weights_) {
    std::vector<float> curve(motion.frames());
    for (int frame = 0; frame < motion.frames(); ++frame) {
      const double value =
          weight.track.numbers(start_seconds + frame / motion.fps, Eigen::Vector3d::Zero())[0] / weight.full;
      if (!(std::abs(value) <= kWildestWeight))
        fail("frame {}: the weight of {} is not a number, or out of range", frame, quote(weight.name));
      curve[frame] = static_cast<float>(value);
    }
    if (std::ranges::count(curve, 0.0F) == motion.frames()) continue;
    // The lids and the lashes are often two meshes, each with a shape of the same name.
    if (const auto known = std::ranges::find(names, weight.name); known == names.end()) {
      names.push_back(weight.name);
      curves.push_back(std::move(curve));
    } else if (curves[known - names.begin()] != curve) {
      unlike.push_back(weight.name);
    }
  }
  note_left_out("blend shape's second curve", unlike, notes);
  motion.expression = Channels<float>(0, size_of(curves), 0);
  std::ranges::move(curves, motion.expression.begin());
}

}  // namespace posebake
