#include "posebake/formats/gltf/clip_writer.hpp"

#include "posebake/core/mesh.hpp"
#include "posebake/formats/gltf/targets.hpp"
#include "posebake/formats/gltf/vrm_names.hpp"
#include "posebake/kinematics/morph.hpp"

namespace posebake {
namespace {

using WeightCurves = std::span<const std::vector<float>>;

/// The first frame, the last, and each other one that is unlike a neighbour. An empty curve never changes.
std::vector<int> changing_frames(WeightCurves curves, int count) {
  std::vector<int> frames;
  for (int frame = 0; frame < count; ++frame) {
    const auto changes = [&](const std::vector<float>& curve) {
      return !curve.empty() && (curve[frame] != curve[frame - 1] || curve[frame] != curve[frame + 1]);
    };
    if (frame == 0 || frame == count - 1 || std::ranges::any_of(curves, changes)) frames.push_back(frame);
  }
  return frames;
}

/// A target with an empty curve keeps the weight that it has among the `usual` ones.
void key_weights(GlbBuilder& glb, std::size_t node, WeightCurves curves, const Json& usual,
                 const Motion& motion) {
  const std::vector<int> frames = changing_frames(curves, motion.frames());
  ByteWriter values;
  for (const int frame : frames) {
    for (std::size_t slot = 0; slot < curves.size(); ++slot) {
      const float resting = usual.is_array() && slot < usual.size() ? gltf_float(usual[slot], 0) : 0;
      values.put(curves[slot].empty() ? resting : curves[slot][frame]);
    }
  }
  const std::size_t times = add_key_times(glb, frames, motion.fps);
  add_gltf_channel(glb, node, "weights", times,
                   glb.add_accessor(values, frames.size() * curves.size(), "SCALAR"));
}

void key_gaze(GlbBuilder& glb, std::size_t node, const Motion& motion) {
  std::vector<int> frames;
  ByteWriter turns;
  Quat last = Quat::Identity();
  for (Quat turn : motion.gaze) {
    if (turn.dot(last) < 0) turn.coeffs() *= -1;
    turns.put(last = turn.normalized());
    frames.push_back(size_of(frames));
  }
  const std::size_t times = add_key_times(glb, frames, motion.fps);
  add_gltf_channel(glb, node, "rotation", times, glb.add_accessor(turns, frames.size(), "VEC4"));
}

std::size_t add_named_node(GlbBuilder& glb, const std::string& name) {
  glb.json["nodes"].push_back({{"name", name}});
  return glb.json["nodes"].size() - 1;
}

/// glTF keys weights only on a mesh, so this gives the node one whose triangles have no size. three.js finds
/// a mesh's parts by its name and their count.
void add_stand_in(GlbBuilder& glb, std::size_t node, const std::string& name, std::size_t parts,
                  const std::vector<std::string>& targets) {
  const std::size_t zeros = glb.add_positions(std::vector<Vec3>(3, Vec3::Zero()));
  const Json place{{"POSITION", zeros}};
  const Json primitive{{"attributes", place}, {"targets", Json(targets.size(), place)}};
  Json mesh{{"primitives", Json(parts, primitive)},
            {"extras", {{"targetNames", targets}, {kStandInProperty, true}}}};
  if (!name.empty()) mesh["name"] = name;
  glb.json["meshes"].push_back(std::move(mesh));
  glb.json["nodes"][node]["mesh"] = glb.json["meshes"].size() - 1;
}

bool moves_any(WeightCurves curves) {
  return std::ranges::any_of(curves, [](const std::vector<float>& curve) { return !curve.empty(); });
}

void key_own_nodes(GlbBuilder& glb, const GltfDocument& file, WeightCurves weights, const Motion& motion,
                   bool with_mesh) {
  for (const MorphedNode& owner : morphed_nodes(file)) {
    const WeightCurves own = weights.subspan(owner.first, owner.names.size());
    if (!moves_any(own)) continue;
    const Json& node = file.item("nodes", owner.node);
    const Json& mesh = file.item("meshes", gltf_int(node, "mesh"));
    if (!with_mesh)
      add_stand_in(glb, owner.node, gltf_text(gltf_part(mesh, "name")), gltf_list(mesh, "primitives").size(),
                   owner.names);
    key_weights(glb, owner.node, own, gltf_part(node.contains("weights") ? node : mesh, "weights"), motion);
  }
}

/// Whether each channel moves only targets of its own name, in full.
bool targets_tell_face(const Rig& rig, const Motion& motion) {
  return std::ranges::all_of(motion.expression_names, [&](const std::string& name) {
    const auto expression = std::ranges::find(rig.expressions, name, &Expression::name);
    return expression != rig.expressions.end() && !expression->binds.empty() && !expression->is_binary &&
           std::ranges::all_of(expression->binds, [&](const MorphBind& bind) {
             return bind.weight == 1 && rig.mesh->morph_targets[bind.target].name == name;
           });
  });
}

}  // namespace

std::size_t add_key_times(GlbBuilder& glb, const std::vector<int>& frames, double fps) {
  const auto time = [&](int frame) { return static_cast<float>(frame / fps); };
  ByteWriter times;
  for (const int frame : frames) times.put(time(frame));
  const std::size_t accessor = glb.add_accessor(times, frames.size(), "SCALAR");
  glb.json["accessors"][accessor].update(
      {{"min", Json::array({0})}, {"max", Json::array({time(frames.back())})}});
  return accessor;
}

void add_gltf_channel(GlbBuilder& glb, std::size_t node, const char* path, std::size_t times,
                      std::size_t values) {
  Json& animation = glb.json["animations"][0];
  animation["samplers"].push_back({{"input", times}, {"output", values}, {"interpolation", "LINEAR"}});
  const std::size_t sampler = animation["samplers"].size() - 1;
  animation["channels"].push_back({{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
}

void add_vrma_face(GlbBuilder& glb, const Motion& motion) {
  for (int channel = 0; channel < motion.expression.count(); ++channel) {
    const std::string& name = motion.expression_names[channel];
    const bool is_preset = std::ranges::count(kVrmPresets, name, &VrmPreset::name) > 0;
    if (is_preset && name.starts_with("look")) continue;  // Only the gaze may move these.
    const std::vector<float>& curve = motion.expression[channel];
    const std::vector<int> frames = changing_frames({&curve, 1}, motion.frames());
    ByteWriter places;
    for (const int frame : frames) places.put(Vec3(std::clamp(curve[frame], 0.0F, 1.0F), 0, 0));
    const std::size_t node = add_named_node(glb, name);
    glb.json["extensions"]["VRMC_vrm_animation"]["expressions"][is_preset ? "preset" : "custom"][name]
            ["node"] = node;
    const std::size_t times = add_key_times(glb, frames, motion.fps);
    add_gltf_channel(glb, node, "translation", times, glb.add_accessor(places, frames.size(), "VEC3"));
  }
  if (motion.gaze.empty()) return;
  const std::size_t node = add_named_node(glb, "lookAt");
  glb.json["extensions"]["VRMC_vrm_animation"]["lookAt"]["node"] = node;
  key_gaze(glb, node, motion);
}

void add_glb_face(GlbBuilder& glb, const Rig& rig, const Motion& motion, bool with_mesh) {
  const std::vector<std::vector<float>> weights = morph_weights(rig, motion);
  const bool has_targets = (rig.gltf || with_mesh) && moves_any(weights);
  if (has_targets && rig.gltf) key_own_nodes(glb, *rig.gltf, weights, motion, with_mesh);
  if (has_targets && !rig.gltf) key_weights(glb, glb.json["nodes"].size() - 1, weights, Json(), motion);

  const bool needs_weights = !motion.expression.empty() && !(has_targets && targets_tell_face(rig, motion));
  if (!needs_weights && motion.gaze.empty()) return;
  const std::size_t node = add_named_node(glb, "posebake_face");
  glb.json["nodes"][node]["extras"] = {{kFaceProperty, true}};
  if (glb.json.contains("scenes")) {
    for (Json& scene : glb.json["scenes"]) scene["nodes"].push_back(node);
  }
  if (!motion.gaze.empty()) key_gaze(glb, node, motion);
  if (!needs_weights) return;
  add_stand_in(glb, node, "posebake_face", 1, motion.expression_names);
  key_weights(glb, node, {motion.expression.begin(), motion.expression.end()}, Json(), motion);
}

}  // namespace posebake
