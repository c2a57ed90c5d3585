#include "posebake/formats/mmd/model_readers.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/io/companion.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/formats/mmd/morphs.hpp"
#include "posebake/formats/rigs/skin.hpp"
#include "posebake/formats/table/cells.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

void read_pmd_mesh(ByteReader& in, Mesh& mesh, std::size_t vertices) {
  if (vertices > kMaxVertices) in.skip(38 * vertices);
  for (; vertices > 0 && vertices <= kMaxVertices; --vertices) {
    Vertex& vertex =
        mesh.vertices.emplace_back(Vertex{in.vector(), in.vector(), {in.get<float>(), in.get<float>()}});
    vertex.nodes = {in.get<std::int16_t>(), in.get<std::int16_t>()};
    vertex.weights[0] = static_cast<float>(in.get<std::uint8_t>()) / 100;
    vertex.weights[1] = 1 - vertex.weights[0];
    in.skip(1);
  }
  const std::size_t corners = in.count(2);
  mesh.triangles.resize(std::min<std::size_t>(corners / 3, kMaxTriangles + 1));
  for (auto& triangle : mesh.triangles)
    triangle = {in.get<std::uint16_t>(), in.get<std::uint16_t>(), in.get<std::uint16_t>()};
  in.skip(2 * (corners - 3 * mesh.triangles.size()));
  for (std::size_t left = in.count(70); left > 0; --left) {
    Material& material =
        mesh.materials.emplace_back(Material{.name = fmt::format("material{}", mesh.materials.size())});
    const Vec3 diffuse = in.vector();
    const auto opacity = in.get<float>();
    in.skip(16);  // The highlight.
    material.colour = mmd_colour(diffuse, opacity, in.vector());
    material.double_sided = opacity < 1;
    in.skip(2);
    material.triangles = static_cast<int>(in.get<std::uint32_t>() / 3);
    // A sphere map follows the texture after a star, or stands alone.
    const std::string files = mmd_text(in.take(20));
    material.texture = files.substr(0, files.find('*'));
    if (lowercase(material.texture).ends_with(".sph") || lowercase(material.texture).ends_with(".spa"))
      material.texture.clear();
  }
}

RigNode read_pmd_bone(ByteReader& in) {
  constexpr int kFollows = 5;
  constexpr int kFollowsInPart = 9;
  RigNode node{.name = mmd_text(in.take(20)), .parent = in.get<std::int16_t>()};
  const int tail = in.get<std::int16_t>();
  const int kind = in.get<std::uint8_t>();
  const int other = in.get<std::int16_t>();
  node.position = in.vector();
  if (kind == kFollows) std::tie(node.inherits_from, node.inherited_share) = std::pair(other, 1.0F);
  if (kind == kFollowsInPart)
    std::tie(node.inherits_from, node.inherited_share) = std::pair(tail, static_cast<float>(other) / 100);
  return node;
}

void read_pmd_iks(ByteReader& in, Rig& rig) {
  for (int left = in.left() < 2 ? 0 : in.get<std::uint16_t>(); left > 0; --left) {
    const int node = in.get<std::uint16_t>();
    if (node >= size_of(rig.nodes))
      fail("byte {}: an IK record has the bone {}, which does not exist", in.place() - 2, node);
    rig.nodes[node].ik_target = in.get<std::uint16_t>();
    rig.nodes[node].ik_links.resize(in.get<std::uint8_t>());
    in.skip(6);
    for (int& link : rig.nodes[node].ik_links) link = in.get<std::uint16_t>();
  }
}

/// The morph of panel 0 lists the vertices that the others move, and their indices point into that list.
void read_pmd_morphs(ByteReader& in, std::vector<MmdMorph>& morphs) {
  MmdMorphBudget budget;
  std::vector<std::pair<int, Vec3>> base;
  for (std::size_t left = in.left() < 2 ? 0 : MmdMorphBudget::morphs(in.get<std::uint16_t>()); left > 0;
       --left) {
    MmdMorph morph{mmd_text(in.take(20))};
    const std::size_t entries = budget.entries(in.count(16));
    const bool is_base = in.get<std::uint8_t>() == 0;
    for (std::size_t entry = 0; entry < entries; ++entry) {
      const int index = in.get<std::int32_t>();
      const bool is_listed = index >= 0 && index < size_of(base);
      morph.moves.emplace_back(is_base ? index : is_listed ? base[index].first : -1, in.vector());
    }
    is_base ? base.swap(morph.moves) : morphs.push_back(std::move(morph));
  }
}

bool is_bone_row(std::string_view tag) { return tag == "Bone" || tag == "PmxBone"; }

/// A bone list is commas, unless a spreadsheet has saved it again.
char separator_after_tag(std::string_view line) {
  return line[std::min(line.size() - 1, line.find_first_of(",;\t", 1))];
}

}  // namespace

std::array<float, 4> mmd_colour(const Vec3& diffuse, float opacity, const Vec3& ambient) {
  constexpr float kLight = 0.6F;
  const auto unit = [](float value) { return value > 0 ? std::min(value, 1.0F) : 0; };
  const Vec3 lit = kLight * diffuse + ambient;
  return {unit(lit.x()), unit(lit.y()), unit(lit.z()), unit(opacity)};
}

Rig finished_mmd_model(Rig rig, Mesh mesh, std::size_t vertices, const BoneMap& chosen) {
  rig.kind = RigKind::Mmd;
  const SpaceMap mmd(kMmdSpace);
  for (RigNode& node : rig.nodes) {
    node.position = mmd.to_ours(node.position);
    if (!(std::abs(node.inherited_share) <= 10)) node.inherits_from = kNoNode;
  }
  const std::vector<int> place = sort_parents_first(rig);
  map_humanoid(rig, chosen);
  find_mmd_feet(rig);
  find_mmd_eyes(rig);
  find_t_pose(rig);
  give_mesh(rig, [&] {
    check_mesh_size(vertices, mesh.triangles.size());
    for (Vertex& vertex : mesh.vertices) {
      vertex.position = mmd.to_ours(vertex.position);
      vertex.normal = mmd.to_ours(vertex.normal);
      for (int& node : vertex.nodes) node = node >= 0 && node < size_of(place) ? place[node] : kNoNode;
    }
    for (auto& triangle : mesh.triangles)
      std::swap(triangle[1], triangle[2]);  // MMD's space is a mirror image.
    return std::move(mesh);
  });
  // MMD may still play the morphs of a mesh that is of no use here.
  for (Expression& expression : rig.expressions) {
    if (!rig.mesh) expression.has_other_effect |= !std::exchange(expression.binds, {}).empty();
  }
  return rig;
}

Rig read_pmd(Input& input, const BoneMap& chosen) {
  ByteReader in(input.rest());
  in.skip(7);
  Rig rig{.name = mmd_text(in.take(20))};
  in.skip(256);
  Mesh mesh{.file = input.path()};
  const std::size_t vertices = in.count(38);
  read_pmd_mesh(in, mesh, vertices);
  for (int left = in.get<std::uint16_t>(); left > 0; --left) rig.nodes.push_back(read_pmd_bone(in));
  read_pmd_iks(in, rig);
  give_morphs(rig, mesh, [&](std::vector<MmdMorph>& morphs) { read_pmd_morphs(in, morphs); });
  return finished_mmd_model(std::move(rig), std::move(mesh), vertices, chosen);
}

bool is_bone_list(std::string_view head) {
  return std::ranges::any_of(first_lines(head, 20), [](std::string_view line) {
    return is_bone_row(Cells(separator_after_tag(line)).split(line).front());
  });
}

Rig read_bone_list(Input& input, const BoneMap& chosen) {
  // PMXEditor writes CP932, or else a byte-order mark. The text is converted as a whole, since the second
  // byte of a CP932 character can look like a bracket.
  const std::optional<std::string> utf8 =
      input.has_byte_order_mark() ? std::string(input.rest()) : from_cp932(input.rest());
  if (!utf8) fail("is not CP932, and has no byte-order mark; save it again as UTF-8 with one");
  Input text(input.name(), *utf8);
  Lines lines(text);
  Rig rig{.name = "posebake"};
  std::vector<std::array<std::string, 3>>
      references;                                 // The parent, what it inherits from, and its IK's target.
  std::vector<std::array<std::string, 2>> links;  // An IK bone, and a bone that it turns.
  while (const auto line = lines.next()) {
    Cells splitter(separator_after_tag(*line));
    const auto& cells = splitter.split(*line);
    if (cells.front().ends_with("IKLink") && !cells.front().starts_with(';') && cells.size() > 2 &&
        size_of(links) < kMaxBones)
      links.push_back({std::string(cells[1]), std::string(cells[2])});
    if (!is_bone_row(cells.front())) continue;
    if (cells.size() < 24) fail_at(lines.at(), "a bone has 40 cells, and this has {}", cells.size());
    if (size_of(rig.nodes) == kMaxBones)
      fail_at(lines.at(), "there are more bones than the limit of {}", kMaxBones);
    const auto number = [&](std::size_t cell) {
      return static_cast<float>(blaming(lines.at(), [&] { return cell_number(cells[cell]); }));
    };
    rig.nodes.push_back({.name = std::string(cells[1]),
                         .position = {number(5), number(6), number(7)},
                         .inherited_share = number(22),
                         .inherits_turn = number(20) == 1,
                         .inherits_move = number(21) == 1});
    references.push_back({std::string(cells[13]),
                          std::string(number(20) == 1 || number(21) == 1 ? cells[23] : ""),
                          std::string(number(10) == 1 && cells.size() > 37 ? cells[37] : "")});
  }
  const auto find = [&](const std::string& name) { return name.empty() ? kNoNode : rig.find(name); };
  for (std::size_t index = 0; index < references.size(); ++index) {
    rig.nodes[index].parent = find(references[index][0]);
    rig.nodes[index].inherits_from = find(references[index][1]);
    rig.nodes[index].ik_target = find(references[index][2]);
  }
  for (const auto& [ik, link] : links) {
    if (find(ik) != kNoNode) rig.nodes[find(ik)].ik_links.push_back(find(link));
  }
  return finished_mmd_model(std::move(rig), {}, 0, chosen);
}

}  // namespace posebake
