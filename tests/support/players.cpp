#include "support/players.hpp"

#include <lo/lo.h>

#include <bit>
#include <future>
#include <nlohmann/json.hpp>

#include "posebake/kinematics/forward.hpp"
#include "support/catch.hpp"
#include "support/loopback.hpp"
#include "support/pmx.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

using nlohmann::json;

Vec3 vector_of(const json& list) {
  return {list[0].get<float>(), list[1].get<float>(), list[2].get<float>()};
}

/// assimp's JSON has quaternions with w first, and a single key for what never changes.
void pose_node(const json& node, const std::map<std::string, const json*>& channels, std::size_t frame,
               Eigen::Isometry3f world, float metres, std::map<std::string, Vec3>& joints) {
  if (const auto found = channels.find(node["name"]); found != channels.end()) {
    const auto key = [&](const char* kind) -> const json& {
      const json& keys = found->second->at(kind);
      return keys[std::min(frame, keys.size() - 1)][1];
    };
    const json& turn = key("rotationkeys");
    world = world * Eigen::Translation3f(vector_of(key("positionkeys"))) *
            Quat(turn[0], turn[1], turn[2], turn[3]);
    joints[node["name"]] = world.translation() * metres;
  }
  if (!node.contains("children")) return;
  for (const json& child : node["children"]) pose_node(child, channels, frame, world, metres, joints);
}

/// Reads OSC's words from the front of `bytes`.
struct OscCursor {
  std::uint32_t word() {
    std::uint32_t value = 0;
    for (const char byte : bytes.substr(0, 4)) value = value << 8U | static_cast<unsigned char>(byte);
    bytes.remove_prefix(4);
    return value;
  }
  float number() { return std::bit_cast<float>(word()); }
  std::string text() {
    std::string value(bytes.substr(0, bytes.find('\0')));
    bytes.remove_prefix(value.size() / 4 * 4 + 4);
    return value;
  }

  std::string_view bytes;
};

void hear(std::string_view packet, std::map<std::string, Eigen::Isometry3f>& bones, Played& played) {
  OscCursor cursor{packet};
  const std::string address = cursor.text();
  if (address == "#bundle") {
    for (cursor.bytes.remove_prefix(8); !cursor.bytes.empty();) {
      const std::size_t size = cursor.word();
      hear(cursor.bytes.substr(0, size), bones, played);
      cursor.bytes.remove_prefix(size);
    }
  } else if (address == "/VMC/Ext/Bone/Pos" && cursor.text() == ",sfffffff") {
    const std::string name = cursor.text();
    std::array<float, 7> n{};
    for (float& number : n) number = cursor.number();
    if (name.ends_with("Eye")) return;
    const Bone bone = bone_named(name).value();
    const Eigen::Isometry3f local = Eigen::Translation3f(n[0], n[1], n[2]) * Quat(n[6], n[3], n[4], n[5]);
    Bone parent = parent_of(bone);
    while (parent != Bone::Hips && !bones.contains(name_of(parent))) parent = parent_of(parent);
    bones[name] = bone == Bone::Hips ? local : bones.at(name_of(parent)) * local;
  } else if (address == "/VMC/Ext/T") {
    auto& joints = played.emplace_back();
    for (const auto& [name, world] : bones) joints[name] = world.translation().cwiseProduct(Vec3(-1, 1, 1));
    bones.clear();
  }
}

}  // namespace

Played play_with_assimp(const std::string& bytes, const std::string& extension, float metres) {
  const Scratch scratch;
  scratch.write("take." + extension, bytes);
  scratch.output_of("assimp export take." + extension + " scene.json -fassjson");
  const json scene = json::parse(scratch.read("scene.json"));
  std::map<std::string, const json*> channels;
  std::size_t frames = 0;
  for (const json& channel : scene["animations"][0]["channels"]) {
    channels[channel["name"]] = &channel;
    frames = std::max(frames, channel["rotationkeys"].size());
  }
  Played played(frames);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    pose_node(scene["rootnode"], channels, frame, Eigen::Isometry3f::Identity(), metres, played[frame]);
  }
  return played;
}

std::string node_command(const std::string& script, const std::string& arguments) {
  return "node '" + (program().parent_path() / "players" / script).string() + "' " + arguments;
}

Played parse_played(const std::string& text, const Vec3& scale) {
  Played played;
  for (const json& frame : json::parse(text)) {
    auto& joints = played.emplace_back();
    for (const auto& joint : frame.items())
      joints[joint.key()] = vector_of(joint.value()).cwiseProduct(scale);
  }
  return played;
}

Played play_with_babylon(const std::string& vmd, const Rig& model, int frames, bool ik) {
  const Scratch scratch;
  scratch.write("model.pmx", pmx_of(model));
  scratch.write("take.vmd", vmd);
  const std::string arguments = "model.pmx take.vmd " + std::to_string(frames) + (ik ? " ik" : " no-ik");
  Played played =
      parse_played(scratch.output_of(node_command("vmd.mjs", arguments)), Vec3(0.08F, 0.08F, -0.08F));
  for (auto& joints : played) {
    for (const Bone bone : kAllBones) {
      if (model.has(bone)) joints[name_of(bone)] = joints.at(model.node(bone).name);
    }
  }
  return played;
}

Played receive_vmc(const std::vector<std::string>& datagrams) {
  Played played;
  std::map<std::string, Eigen::Isometry3f> bones;
  for (const std::string& datagram : datagrams) {
    if (datagram.size() > 1500) FAIL("a datagram has " << datagram.size() << " bytes");
    hear(datagram, bones, played);
  }
  return played;
}

std::vector<std::string> addresses_by_liblo(const std::vector<std::string>& bundles) {
  std::vector<std::string> addresses;
  for (const std::string& bundle : bundles) {
    for (OscCursor cursor{std::string_view(bundle).substr(16)}; !cursor.bytes.empty();) {
      const std::size_t size = cursor.word();
      std::string element(cursor.bytes.substr(0, size));
      cursor.bytes.remove_prefix(size);
      if (lo_message message = lo_message_deserialise(element.data(), size, nullptr)) {
        addresses.emplace_back(lo_get_path(element.data(), static_cast<ssize_t>(size)));
        lo_message_free(message);
      }
    }
  }
  return addresses;
}

Played play_with_liblo(const std::string& vmc) {
  const Scratch scratch;
  scratch.write("take.vmc", vmc);
  const Loopback receiver;
  auto sender = std::async(std::launch::async, [&] {
    return scratch.run("oscsendfile 127.0.0.1 " + std::to_string(receiver.port()) + " take.vmc 4");
  });
  const std::vector<std::string> datagrams =
      receiver.collect([&] { return sender.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
  const Ran ran = sender.get();
  CHECK(ran.status == 0);
  CHECK(ran.err.empty());
  return receive_vmc(datagrams);
}

float worst_distance(const Played& played, const Motion& expected) {
  REQUIRE(size_of(played) == expected.frames());
  float most = 0;
  for (int frame = 0; frame < expected.frames(); ++frame) {
    const WorldPose pose = world_pose(expected, frame);
    for (const Bone bone : expected.skeleton.bones()) {
      // A bone that a rig lacks has no offset, except for toes.
      const bool optional = expected.skeleton.offset[bone].isZero() || on(Side::Left, bone) == Bone::LeftToes;
      if (optional && !played[frame].contains(name_of(bone))) continue;
      const float distance = (played[frame].at(name_of(bone)) - pose.position[bone]).norm();
      most = std::max(most, std::isnan(distance) ? 1e9F : distance);
    }
  }
  return most;
}

}  // namespace posebake::test
