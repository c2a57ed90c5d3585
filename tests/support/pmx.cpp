#include "support/pmx.hpp"

#include "posebake/core/platform/system.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/mmd/model.hpp"

namespace posebake::test {
namespace {

void put_text(ByteWriter& out, std::string_view text) {
  out.put(size_of(text));
  out.bytes += text;
}

void put_mesh(ByteWriter& out) {
  out.put(3);
  for (int corner = 0; corner < 3; ++corner) {
    out.put(Vec3(Vec3::Unit(corner)));
    out.put_padded("", 20 + 1 + 4 + 4);  // Normal and UV; one bone, the first; edge.
  }
  for (const int number : {3, 0, 1, 2, 0, 1}) out.put(number);  // The face, no textures, one material.
  put_text(out, "skin");
  put_text(out, "");
  out.put_padded("", 65);
  for (const int texture : {-1, -1}) out.put(texture);
  for (const char byte : {'\0', '\1', '\0'}) out.put(byte);
  put_text(out, "");
  out.put(3);
}

void put_ik(ByteWriter& out, const Rig& rig, int target, int links) {
  out.put(target);
  out.put(links == 2 ? 40 : 3);
  out.put(2.0F);
  out.put(links);
  for (int node = rig.nodes[target].parent; links > 0; --links, node = rig.nodes[node].parent) {
    const bool is_knee = links == 2;
    out.put(node);
    out.put(static_cast<char>(is_knee));
    if (!is_knee) continue;
    out.put(Vec3(-kPi, 0, 0));
    out.put(Vec3(radians(-0.5F), 0, 0));
  }
}

}  // namespace

std::string pmx_of(const Rig& rig) {
  ByteWriter out{"PMX "};
  out.put(2.0F);
  out.bytes.append("\x08\x01\x00\x04\x04\x04\x04\x04\x04", 9);
  for (const std::string& text : {rig.name, std::string(), std::string(), std::string()}) put_text(out, text);
  put_mesh(out);

  out.put(size_of(rig.nodes));
  for (const RigNode& node : rig.nodes) {
    int target = kNoNode;
    int links = 0;
    for (const Side side : kSides) {
      if (node.name == mmd_sided(side, "足ＩＫ"))
        std::tie(target, links) = std::pair(rig.find(mmd_sided(side, "足首")), 2);
      if (node.name == mmd_sided(side, "つま先ＩＫ"))
        std::tie(target, links) = std::pair(rig.find(mmd_sided(side, "つま先")), 1);
    }
    put_text(out, node.name);
    put_text(out, "");
    out.put(SpaceMap(kMmdSpace).from_ours(node.position));
    out.put(node.parent);
    out.put(0);
    out.put(static_cast<std::uint16_t>(links > 0 ? 0x3E : 0x1E));
    out.put(Vec3(Vec3::Zero()));
    if (links > 0) put_ik(out, rig, target, links);
  }
  for (int section = 0; section < 4; ++section) out.put(0);  // Morphs, frames, rigid bodies, joints.
  return out.bytes;
}

std::string pmd_of(const Rig& rig) {
  ByteWriter out{"Pmd"};
  out.put(1.0F);
  out.put_padded("", 276 + 12);
  const int count = size_of(rig.nodes);
  out.put(static_cast<std::uint16_t>(count));
  for (int at = count - 1; at >= 0; --at) {
    const RigNode& node = rig.nodes[at];
    out.put_padded(*to_cp932(node.name) + '\0' + "\xFD\xFD", 20);
    out.put(static_cast<std::int16_t>(node.parent == kNoNode ? -1 : count - 1 - node.parent));
    out.put_padded("", 5);
    out.put(SpaceMap(kMmdSpace).from_ours(node.position));
  }
  return out.bytes;
}

std::string bone_list_of(const Rig& rig, const std::string& tag) {
  std::string text = ";" + tag + ",ボーン名\n";
  for (const RigNode& node : rig.nodes) {
    const Vec3 at = SpaceMap(kMmdSpace).from_ours(node.position);
    text += fmt::format(
        "{},\"{}\",\"\",0,0,{},{},{},1,0,0,1,1,\"{}\",0,\"\",0,0,0,0,0,0,1,\"\",0,0,0,0,0,1,0,0,0,0,1,0,0,"
        "\"\",0,57.29\n;IKLink\n",
        tag, node.name, at.x(), at.y(), at.z(), node.parent == kNoNode ? "" : rig.nodes[node.parent].name);
  }
  return text;
}

}  // namespace posebake::test
