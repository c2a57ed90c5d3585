#include "posebake/formats/gltf/reader.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/formats/frame_rate.hpp"
#include "posebake/formats/gltf/vrm_names.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/io/json.hpp"
#include "posebake/kinematics/rig_pose.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

struct Glb {
  explicit Glb(Input& input) {
    ByteReader in(input.rest());
    in.skip(12);
    const auto chunk = [&](std::string_view type) {
      const std::size_t size = in.get<std::uint32_t>();
      if (in.take(4) != type)
        fail("byte {}: expected a GLB chunk of type {}", in.place() - 4, type.substr(0, type.find('\0')));
      return in.take(size);
    };
    json = parse_json(chunk("JSON"), input.name());
    if (in.left() >= 8) binary = chunk({"BIN\0", 4});
  }

  Json json;
  std::string_view binary;
};

/// Runs `work`, which takes the document's shape for granted.
template <class Work>
auto expecting_gltf(const Work& work) {
  try {
    return work();
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    fail("is not valid glTF: {}", what.substr(what.find("] ") + 2, 160));
  }
}

template <int Size>
Eigen::Matrix<float, Size, 1> numbers(const Json& node, const char* key,
                                      const std::array<float, Size>& fallback) {
  return Eigen::Matrix<float, Size, 1>(node.value(key, fallback).data());
}

Eigen::Affine3f local_matrix(const Json& node) {
  if (node.contains("matrix"))
    return Eigen::Affine3f(Eigen::Matrix4f(numbers<16>(node, "matrix", {}).data()));
  return Eigen::Translation3f(numbers<3>(node, "translation", {})) *
         Quat(numbers<4>(node, "rotation", {0, 0, 0, 1})).normalized() *
         Eigen::Scaling(numbers<3>(node, "scale", {1, 1, 1}));
}

void read_humanoid(const Json& json, Rig& rig) {
  const Json extensions = json.value("extensions", Json::object());
  for (const char* name : {"VRMC_vrm", "VRMC_vrm_animation", "VRM"}) {
    if (!extensions.contains(name) || !extensions[name].contains("humanoid") || rig.kind != RigKind::Plain)
      continue;
    const Json& bones = extensions[name]["humanoid"].at("humanBones");
    rig.kind = bones.is_array() ? RigKind::Vrm0 : RigKind::Vrm1;
    for (const auto& item : bones.items()) {
      const std::string given = bones.is_array() ? item.value().value("bone", "") : item.key();
      for (const Bone bone : kAllBones) {
        if (vrm_name(bone, rig.kind == RigKind::Vrm1) == given)
          rig.node_of[bone] = item.value().value("node", kNoNode);
      }
    }
  }
}

/// `place` gets each of the file's nodes' index in the rig.
Rig rig_in(const Json& json, const BoneMap& chosen, std::vector<int>& place) {
  const Json& nodes = json.at("nodes");
  if (nodes.size() > kMaxBones) fail("has {} nodes; the limit is {}", nodes.size(), kMaxBones);
  Rig rig{.name = "posebake"};
  rig.nodes.resize(nodes.size());
  for (int index = 0; index < size_of(rig.nodes); ++index) {
    rig.nodes[index].name = nodes.at(index).value("name", fmt::format("node{}", index));
    for (const int child : nodes[index].value("children", std::vector<int>())) {
      if (child < 0 || child >= size_of(rig.nodes))
        fail("node {} has the child {}, which does not exist", index, child);
      rig.nodes[child].parent = index;
    }
  }
  read_humanoid(json, rig);
  place = sort_parents_first(rig);

  if (rig.kind == RigKind::Vrm0) rig.axes = Quat(0, 0, 1, 0);  // It faces -Z.
  std::vector<Eigen::Affine3f> world(place.size());
  for (std::size_t index = 0; index < place.size(); ++index) world[place[index]] = local_matrix(nodes[index]);
  for (std::size_t index = 0; index < world.size(); ++index) {
    RigNode& node = rig.nodes[index];
    world[index] = (node.parent == kNoNode ? Eigen::Affine3f(rig.axes) : world[node.parent]) * world[index];
    if (!(world[index].matrix().cwiseAbs().sum() < kMaxCoordinate))
      fail("the node {} has no valid transform", node.name);
    node.position = world[index].translation();
    node.rotation = look_rotation(world[index].linear().col(2), world[index].linear().col(1));
    node.scale = world[index].linear().col(1).norm();
    if (std::abs(node.scale - 1) < 1e-4F || node.scale < 1e-8F) node.scale = 1;
  }
  map_humanoid(rig, chosen);
  find_t_pose(rig);
  return rig;
}

/// A row for each element. Rotations may be stored as normalised integers.
Grid<float> read_accessor(const Glb& file, const Json& index, int width) {
  const Json& accessor = file.json.at("accessors").at(index.get<std::size_t>());
  const Json& view = file.json.at("bufferViews").at(accessor.at("bufferView").get<std::size_t>());
  const int type = accessor.at("componentType");
  if (type != 5126 && type != 5122 && type != 5120) fail("an animation has the component type {}", type);
  const std::size_t size = (type == 5126 ? 4 : type == 5122 ? 2 : 1) * static_cast<std::size_t>(width);
  const std::size_t padding = std::max(size, view.value("byteStride", size)) - size;
  ByteReader in(file.binary);
  in.skip(view.value("byteOffset", std::size_t{0}));
  in.skip(accessor.value("byteOffset", std::size_t{0}));
  const auto count = accessor.at("count").get<std::size_t>();
  if (count == 0 || count > in.left() / size)
    fail("is truncated: an animation has {} keys, which its data cannot hold", count);

  Grid<float> values(static_cast<int>(count), width, 0);
  for (int row = 0; row < values.rows(); ++row) {
    in.skip(row > 0 ? padding : 0);
    for (float& value : values.row(row)) {
      value = type == 5126   ? in.get<float>()
              : type == 5122 ? static_cast<float>(in.get<std::int16_t>()) / 32767
                             : static_cast<float>(in.get<std::int8_t>()) / 127;
      if (!std::isfinite(value)) fail("an animation's key {} is not a number", row);
    }
  }
  return values;
}

class Channel {
 public:
  Channel(const Glb& file, const Json& sampler, int target, bool is_rotation)
      : node(target),
        turns(is_rotation),
        times(read_accessor(file, sampler.at("input"), 1)),
        values_(read_accessor(file, sampler.at("output"), turns ? 4 : 3)),
        interpolation_(sampler.value("interpolation", "LINEAR")) {
    if (values_.rows() != times.rows() * (is_cubic() ? 3 : 1) || !std::ranges::is_sorted(times.cells()))
      fail("an animation's times do not rise, or do not match its keys");
  }

  /// A rotation's x, y, z and w, or a translation and 0.
  Eigen::Vector4f at(float time) const {
    const int after =
        static_cast<int>(std::ranges::upper_bound(times.cells(), time + 1e-5F) - times.cells().begin());
    const auto key = [&](int index, int part = 1) {
      Eigen::Vector4f value = Eigen::Vector4f::Zero();
      std::ranges::copy(values_.row(is_cubic() ? 3 * index + part : index), value.data());
      return value;
    };
    if (after == 0 || after == times.rows() || interpolation_ == "STEP") return key(std::max(0, after - 1));
    const float span = times(after, 0) - times(after - 1, 0);
    const float t = std::max(0.0F, (time - times(after - 1, 0)) / span);
    if (is_cubic()) {
      return key(after - 1) + ease(0, 1, t) * (key(after) - key(after - 1)) +
             span * t * (1 - t) * ((1 - t) * key(after - 1, 2) - t * key(after, 0));
    }
    return turns ? Eigen::Vector4f(slerp(Quat(key(after - 1)), Quat(key(after)), t).coeffs())
                 : Eigen::Vector4f(key(after - 1) + t * (key(after) - key(after - 1)));
  }

  int node;
  bool turns;
  Grid<float> times;

 private:
  bool is_cubic() const { return interpolation_ == "CUBICSPLINE"; }

  Grid<float> values_;
  std::string interpolation_;
};

/// Those that move the body; the others are noted.
std::vector<Channel> read_channels(const Glb& file, const Rig& rig, const std::vector<int>& place,
                                   Notes& notes) {
  if (!file.json.contains("animations"))
    fail("holds no animation; if it is a character, give it as --avatar");
  const Json& animation = file.json["animations"].at(0);
  std::vector<Channel> channels;
  std::vector<std::string> others;
  std::size_t keys = 0;
  for (const Json& channel : animation.at("channels")) {
    const std::size_t target = channel.at("target").value("node", place.size());
    const std::string path = channel["target"].at("path");
    const int node = target < place.size() ? place[target] : kNoNode;
    const bool counts = node != kNoNode && std::ranges::any_of(rig.node_of, [&](int mapped) {
                          return rig.descends(mapped, node);
                        });
    if (counts && (path == "rotation" || path == "translation")) {
      keys += channels
                  .emplace_back(file, animation.at("samplers").at(channel.at("sampler").get<std::size_t>()),
                                node, path == "rotation")
                  .times.rows();
      if (keys > 4 * file.binary.size())
        fail("its channels use the same data more often than any animation does");
    } else {
      others.push_back(node == kNoNode ? path : rig.nodes[node].name + ' ' + path);
    }
  }
  note_left_out("channel", others, notes);
  if (channels.empty()) fail("its animation moves no bone of the body");
  return channels;
}

MotionFile read_animation(const Glb& file, const ReadOptions& options, Notes& notes) {
  std::vector<int> place;
  const Rig rig = rig_in(file.json, load_bone_map(options.bone_map), place);
  const std::vector<Channel> channels = read_channels(file, rig, place, notes);
  double end = 0;
  for (const Channel& channel : channels) end = std::max<double>(end, channel.times.cells().back());
  // Keys that are far apart, or uneven, were set by hand, and say nothing of a rate.
  const auto densest = std::ranges::max_element(channels, {}, [](const Channel& channel) {
                         return channel.times.rows();
                       })->times.cells();
  double fps = rate_of({densest.begin(), densest.end()});
  if (fps < 5 ||
      std::abs((densest.back() - densest.front()) * fps + 1 - static_cast<double>(densest.size())) > 0.5)
    fps = 30;

  const int frames = checked_frame_count(end * fps + 1, static_cast<double>(file.binary.size()));
  Motion motion = motion_from_nodes(rig, fps, frames, [&](int frame, NodePose& pose) {
    for (const Channel& channel : channels) {
      const Eigen::Vector4f value = channel.at(static_cast<float>(frame / fps));
      const Quat above = rig.nodes[channel.node].parent == kNoNode ? rig.axes : Quat::Identity();
      if (channel.turns) pose[channel.node].rotation = above * Quat(value).normalized();
      if (!channel.turns)
        pose[channel.node].position = above * Vec3(value.head<3>() * rig.parent_scale(channel.node));
    }
  });
  return {std::move(motion), {}, lacking_bones(rig)};
}

}  // namespace

Rig read_glb_rig(Input& input, const BoneMap& chosen) {
  std::vector<int> place;
  return expecting_gltf([&] { return rig_in(Glb(input).json, chosen, place); });
}

MotionFile read_glb(Input& input, const ReadOptions& options, Notes& notes) {
  return expecting_gltf([&] { return read_animation(Glb(input), options, notes); });
}

}  // namespace posebake
