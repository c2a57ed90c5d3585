#include "support/pmx.hpp"

#include "posebake/core/mesh.hpp"
#include "posebake/core/platform/system.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/mmd/model.hpp"

namespace posebake::test {
namespace {

void put_text(ByteWriter& out, std::string_view text) {
  out.put(size_of(text));
  out.bytes += text;
}

/// The rig's own, or else one triangle.
Mesh mesh_of(const Rig& rig) {
  if (rig.mesh) return *rig.mesh;
  return {.vertices = {{Vec3::UnitX() / 10}, {Vec3::UnitY() / 10}, {Vec3::UnitZ() / 10}},
          .triangles = {{0, 1, 2}},
          .materials = {{"skin"}}};
}

void put_vertex(ByteWriter& out, const Vertex& vertex) {
  const SpaceMap mmd(kMmdSpace);
  out.put(mmd.from_ours(vertex.position));
  out.put(Vec3(mmd.from_ours(vertex.normal).normalized()));
  for (const float part : vertex.uv) out.put(part);
}

void put_mesh(ByteWriter& out, const Mesh& mesh) {
  out.put(size_of(mesh.vertices));
  for (const Vertex& vertex : mesh.vertices) {
    put_vertex(out, vertex);
    out.put('\0');  // It follows one bone.
    out.put(vertex.nodes[0]);
    out.put(1.0F);
  }
  out.put(3 * size_of(mesh.triangles));
  for (const auto& triangle : mesh.triangles) {
    for (const int corner : {0, 2, 1}) out.put(triangle[corner]);
  }
  const Material& material = mesh.materials.front();
  out.put(material.texture.empty() ? 0 : 1);
  if (!material.texture.empty()) put_text(out, material.texture);
  out.put(1);
  put_text(out, material.name);
  put_text(out, "");
  for (const float part : material.colour) out.put(part);
  out.put_padded("", 49);
  for (const int texture : {material.texture.empty() ? -1 : 0, -1}) out.put(texture);
  for (const char byte : {'\0', '\1', '\0'}) out.put(byte);
  put_text(out, "");
  out.put(3 * size_of(mesh.triangles));
}

void put_offsets(ByteWriter& out, const MorphTarget& target) {
  for (std::size_t at = 0; at < target.vertices.size(); ++at) {
    out.put(target.vertices[at]);
    out.put(SpaceMap(kMmdSpace).from_ours(target.offsets[at]));
  }
}

void put_morphs(ByteWriter& out, const Mesh& mesh) {
  out.put(size_of(mesh.morph_targets));
  for (const MorphTarget& target : mesh.morph_targets) {
    put_text(out, target.name);
    put_text(out, "");
    out.bytes += "\x02\x01";  // It is on the panel of the eyes, and moves vertices.
    out.put(size_of(target.vertices));
    put_offsets(out, target);
  }
}

/// The first lists every vertex, so that the others' indices into it are those of the mesh.
void put_pmd_morphs(ByteWriter& out, const Mesh& mesh) {
  std::vector<MorphTarget> targets{{"base"}};
  for (int vertex = 0; vertex < size_of(mesh.vertices); ++vertex) {
    targets[0].vertices.push_back(vertex);
    targets[0].offsets.push_back(mesh.vertices[vertex].position);
  }
  targets.insert(targets.end(), mesh.morph_targets.begin(), mesh.morph_targets.end());
  out.put(static_cast<std::uint16_t>(targets.size()));
  for (const MorphTarget& target : targets) {
    out.put_padded(*to_cp932(target.name), 20);
    out.put(size_of(target.vertices));
    out.put(target.name == "base" ? '\0' : '\2');
    put_offsets(out, target);
  }
}

void put_ik(ByteWriter& out, const Rig& rig, RigNode node) {
  const auto is_knee = [&](int link) {
    return link == rig.node_of[Bone::LeftLowerLeg] || link == rig.node_of[Bone::RightLowerLeg];
  };
  // The stock rig names only its targets.
  if (node.ik_links.empty()) node.ik_links = {rig.nodes[node.ik_target].parent};
  if (node.ik_links.size() == 1 && is_knee(node.ik_links[0]))
    node.ik_links.push_back(rig.nodes[node.ik_links[0]].parent);
  out.put(node.ik_target);
  out.put(node.ik_links.size() == 2 ? 40 : 3);
  out.put(2.0F);
  out.put(size_of(node.ik_links));
  for (const int link : node.ik_links) {
    out.put(link);
    out.put(static_cast<char>(is_knee(link)));
    if (!is_knee(link)) continue;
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
  put_mesh(out, mesh_of(rig));

  out.put(size_of(rig.nodes));
  for (const RigNode& node : rig.nodes) {
    put_text(out, node.name);
    put_text(out, "");
    out.put(SpaceMap(kMmdSpace).from_ours(node.position));
    out.put(node.parent);
    out.put(0);
    const bool appends = node.inherits_from != kNoNode;
    out.put(static_cast<std::uint16_t>(0x1E + (node.ik_target == kNoNode ? 0 : 0x20) +
                                       (appends && node.inherits_turn ? 0x100 : 0) +
                                       (appends && node.inherits_move ? 0x200 : 0)));
    out.put(Vec3(Vec3::Zero()));
    if (appends) {
      out.put(node.inherits_from);
      out.put(node.inherited_share);
    }
    if (node.ik_target != kNoNode) put_ik(out, rig, node);
  }
  put_morphs(out, mesh_of(rig));
  for (int section = 0; section < 3; ++section) out.put(0);  // Frames, rigid bodies, joints.
  return out.bytes;
}

std::string pmd_of(const Rig& rig) {
  ByteWriter out{"Pmd"};
  out.put(1.0F);
  out.put_padded("", 276);
  const int count = size_of(rig.nodes);
  const Mesh mesh = rig.mesh ? *rig.mesh : Mesh();
  out.put(size_of(mesh.vertices));
  for (const Vertex& vertex : mesh.vertices) {
    put_vertex(out, vertex);
    for (const int word : {count - 1 - vertex.nodes[0], 0, 100}) out.put(static_cast<std::uint16_t>(word));
  }
  out.put(3 * size_of(mesh.triangles));
  for (const auto& triangle : mesh.triangles) {
    for (const int corner : {0, 2, 1}) out.put(static_cast<std::uint16_t>(triangle[corner]));
  }
  out.put(0);  // No materials.
  out.put(static_cast<std::uint16_t>(count));
  for (int at = count - 1; at >= 0; --at) {
    const RigNode& node = rig.nodes[at];
    out.put_padded(*to_cp932(node.name) + '\0' + "\xFD\xFD", 20);
    out.put(static_cast<std::int16_t>(node.parent == kNoNode ? -1 : count - 1 - node.parent));
    out.put_padded("", 5);
    out.put(SpaceMap(kMmdSpace).from_ours(node.position));
  }
  out.put(std::uint16_t{0});  // No IK.
  if (!mesh.morph_targets.empty()) put_pmd_morphs(out, mesh);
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
