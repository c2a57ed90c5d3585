#include "posebake/formats/gltf/writer.hpp"

#include "posebake/core/built_in.hpp"
#include "posebake/formats/gltf/vrm_names.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/io/json.hpp"
#include "posebake/kinematics/rig_pose.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

constexpr int kFloat = 5126;

class GlbBuilder {
 public:
  /// `to_file` turns the whole scene.
  GlbBuilder(const Rig& rig, const Motion& motion, const Quat& to_file)
      : rig_(rig), motion_(motion), to_file_{Vec3::Zero(), to_file} {
    json["asset"] = {{"version", "2.0"}, {"generator", fmt::format("posebake {}", version())}};
    add_nodes();
    add_animation();
  }

  /// The JSON and the numbers, as a GLB's two chunks.
  void write(Sink& out) {
    json["buffers"] = Json::array({{{"byteLength", buffer_.bytes.size()}}});
    std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
    text.append((4 - text.size() % 4) % 4, ' ');
    const std::size_t total = 28 + text.size() + buffer_.bytes.size();
    if (total > 0xFFFFFFFFU)
      fail("the motion is too long for a GLB, which ends at 4 GiB; split it with --frames");
    ByteWriter head{"glTF"};
    for (const std::size_t word : {std::size_t{2}, total, text.size()})
      head.put(static_cast<std::uint32_t>(word));
    head.bytes.append("JSON").append(text);
    head.put(static_cast<std::uint32_t>(buffer_.bytes.size()));
    head.put_padded("BIN", 4);
    out.write(head.bytes);
    out.write(buffer_.bytes);
  }

  Json json;

 private:
  Transform in_file(int node, Transform local) const {
    local.position /= rig_.parent_scale(node);
    if (rig_.nodes[node].parent == kNoNode) local = to_file_ * local;
    local.rotation.normalize();
    return local;
  }

  /// Some programs keep only a scene's first root, so there is always exactly one.
  void add_nodes() {
    const NodePose rest = rest_locals(rig_);
    Json& nodes = json["nodes"];
    Json roots = Json::array();
    for (int index = 0; index < size_of(rest); ++index) {
      const RigNode& node = rig_.nodes[index];
      const auto [at, turn] = in_file(index, rest[index]);
      nodes.push_back({{"name", node.name}, {"translation", {at.x(), at.y(), at.z()}}});
      if (!turn.vec().isZero()) nodes.back()["rotation"] = {turn.x(), turn.y(), turn.z(), turn.w()};
      if (const float scale = node.scale / rig_.parent_scale(index); scale != 1)
        nodes.back()["scale"] = {scale, scale, scale};
      (node.parent == kNoNode ? roots : nodes[node.parent]["children"]).push_back(index);
    }
    if (roots.size() > 1) {
      nodes.push_back({{"name", "Armature"}, {"children", roots}});
      roots = Json::array({nodes.size() - 1});
    }
    json["scene"] = 0;
    json["scenes"] = Json::array({{{"nodes", roots}}});
  }

  /// Makes an accessor of what has been put into the buffer since `start`.
  std::size_t add_accessor(std::size_t start, const char* type) {
    json["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", start}, {"byteLength", buffer_.bytes.size() - start}});
    const std::size_t index = json["accessors"].size();
    json["accessors"].push_back(
        {{"bufferView", index}, {"componentType", kFloat}, {"count", motion_.frames()}, {"type", type}});
    return index;
  }

  template <class Value>
  void add_channel(int node, const char* path, const char* type, std::span<const Value> values) {
    const std::size_t start = buffer_.bytes.size();
    for (const Value& value : values) buffer_.put(value);
    const std::size_t accessor = add_accessor(start, type);
    Json& animation = json["animations"][0];
    animation["channels"].push_back(
        {{"sampler", accessor - 1}, {"target", {{"node", node}, {"path", path}}}});
    animation["samplers"].push_back({{"input", 0}, {"output", accessor}, {"interpolation", "LINEAR"}});
  }

  void add_animation() {
    const int frames = motion_.frames();
    std::vector<int> nodes;
    for (const Bone bone : motion_.skeleton.bones()) {
      if (rig_.has(bone)) nodes.push_back(rig_.node_of[bone]);
    }
    RigPoser poser(rig_, motion_);
    Grid<Quat> turns(size_of(nodes), frames, Quat::Identity());
    std::vector<Vec3> places;
    buffer_.bytes.reserve((16 + 16 * nodes.size()) * frames);
    for (int frame = 0; frame < frames; ++frame) {
      buffer_.put(static_cast<float>(frame / motion_.fps));
      const NodePose& pose = poser.at(frame);
      places.push_back(in_file(poser.mover(), pose[poser.mover()]).position);
      for (int index = 0; index < size_of(nodes); ++index) {
        Quat& turn = turns(index, frame) = in_file(nodes[index], pose[nodes[index]]).rotation;
        if (frame > 0 && turn.dot(turns(index, frame - 1)) < 0)
          turn.coeffs() *= -1;  // Not every player takes the short way.
      }
    }
    add_accessor(0, "SCALAR");
    json["accessors"][0]["min"] = Json::array({0});
    json["accessors"][0]["max"] = Json::array({static_cast<float>((frames - 1) / motion_.fps)});
    json["animations"] = Json::array({{{"name", "posebake"}}});
    add_channel<Vec3>(poser.mover(), "translation", "VEC3", places);
    for (int index = 0; index < size_of(nodes); ++index)
      add_channel<Quat>(nodes[index], "rotation", "VEC4", turns.row(index));
  }

  const Rig& rig_;
  const Motion& motion_;
  Transform to_file_;
  ByteWriter buffer_;
};

}  // namespace

void write_glb(const WriteJob& job) {
  const Rig rig = job.rig != nullptr ? *job.rig : rig_of(job.motion.skeleton);
  GlbBuilder builder(rig, job.motion, rig.kind == RigKind::Vrm0 ? rig.axes.conjugate() : Quat::Identity());
  // A skin makes importers take the nodes for bones.
  Json joints = Json::array();
  for (std::size_t node = 0; node < rig.nodes.size(); ++node) joints.push_back(node);
  builder.json["skins"] = Json::array({{{"joints", joints}}});
  builder.write(job.out);
}

void write_vrma(const WriteJob& job) {
  auto has = PerBone<bool>::filled(true);
  for (const Bone bone : kAllBones) has[bone] = job.rig == nullptr || job.rig->has(bone);
  const Rig rig =
      job.rig != nullptr && is_vrm(*job.rig) ? humanoid_part(*job.rig) : rig_of(job.motion.skeleton, has);
  GlbBuilder builder(rig, job.motion, Quat::Identity());
  Json bones;
  for (const Bone bone : kAllBones) {
    if (rig.has(bone)) bones[vrm_name(bone, true)]["node"] = rig.node_of[bone];
  }
  builder.json["extensionsUsed"] = Json::array({"VRMC_vrm_animation"});
  builder.json["extensions"]["VRMC_vrm_animation"] = {{"specVersion", "1.0"},
                                                      {"humanoid", {{"humanBones", bones}}}};
  builder.write(job.out);
}

}  // namespace posebake
