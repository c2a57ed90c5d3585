#include "posebake/formats/mmd/model_readers.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/formats/table/cells.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

/// The nodes come in MMD's space and in the file's order.
Rig finished(Rig rig, const BoneMap& chosen) {
  rig.kind = RigKind::Mmd;
  const SpaceMap mmd(kMmdSpace);
  for (RigNode& node : rig.nodes) {
    node.position = mmd.to_ours(node.position);
    if (!(std::abs(node.inherited_share) <= 10)) node.inherits_from = kNoNode;
  }
  sort_parents_first(rig);
  map_humanoid(rig, chosen);
  find_t_pose(rig);
  return rig;
}

class PmxReader {
 public:
  explicit PmxReader(std::string_view bytes) : in_(bytes) {
    in_.skip(8);
    const std::string_view sizes = in_.take(in_.get<std::uint8_t>());
    if (sizes.size() < 8) fail("has a PMX header that is too short");
    utf8_ = sizes[0] != 0;
    extra_vectors_ = static_cast<std::uint8_t>(sizes[1]);
    vertex_index_ = index_size(sizes[2]);
    texture_index_ = index_size(sizes[3]);
    bone_index_ = index_size(sizes[5]);
  }

  Rig read() {
    Rig rig{.name = text()};
    for (int other = 0; other < 3; ++other) text();
    skip_mesh();
    const std::size_t count = in_.count(24);
    if (count > kMaxBones) fail("has {} bones; the limit is {}", count, kMaxBones);
    for (std::size_t index = 0; index < count; ++index) rig.nodes.push_back(bone());
    return rig;
  }

 private:
  static std::size_t index_size(char size) {
    if (size != 1 && size != 2 && size != 4) fail("has a PMX index size of {}", static_cast<int>(size));
    return size;
  }

  std::string text() {
    const std::string_view bytes = in_.take(in_.count(1));
    return utf8_ ? printable(bytes) : from_utf16(bytes);
  }

  int bone_index() {
    if (bone_index_ == 4) return in_.get<std::int32_t>();
    if (bone_index_ == 2) return in_.get<std::int16_t>();
    const int byte = in_.get<std::uint8_t>();
    return byte < 128 ? byte : byte - 256;
  }

  void skip_mesh() {
    const std::array kWeightBytes{bone_index_, 2 * bone_index_ + 4, 4 * bone_index_ + 16,
                                  2 * bone_index_ + 40, 4 * bone_index_ + 16};
    for (std::size_t vertices = in_.count(38); vertices > 0; --vertices) {
      in_.skip(32 + 16 * extra_vectors_);
      const std::size_t kind = in_.get<std::uint8_t>();
      if (kind >= kWeightBytes.size())
        fail("byte {}: a vertex has the unknown weight kind {}", in_.place() - 1, kind);
      in_.skip(kWeightBytes[kind] + 4);
    }
    in_.skip(in_.count(vertex_index_) * vertex_index_);
    for (std::size_t textures = in_.count(4); textures > 0; --textures) text();
    for (std::size_t materials = in_.count(80); materials > 0; --materials) {
      text();
      text();
      in_.skip(65 + 2 * texture_index_ + 1);
      in_.skip(in_.get<std::uint8_t>() == 1 ? 1 : texture_index_);
      text();
      in_.skip(4);
    }
  }

  RigNode bone() {
    RigNode node{.name = text()};
    text();
    node.position = in_.vector();
    node.parent = bone_index();
    in_.skip(4);
    const unsigned flags = in_.get<std::uint16_t>();
    const auto has = [&](unsigned flag) { return (flags & flag) != 0; };
    in_.skip(has(0x0001) ? bone_index_ : 12);  // The tail.
    if (has(0x0300)) {
      const int source = bone_index();
      node.inherits_from = has(0x0100) ? source : kNoNode;
      node.inherited_share = in_.get<float>();
    }
    in_.skip((has(0x0400) ? 12 : 0) + (has(0x0800) ? 24 : 0) +
             (has(0x2000) ? 4 : 0));  // Axes, an outside parent.
    if (!has(0x0020)) return node;
    in_.skip(bone_index_ + 8);
    for (std::size_t links = in_.count(2); links > 0; --links) {
      in_.skip(bone_index_);
      in_.skip(in_.get<std::uint8_t>() == 1 ? 24 : 0);
    }
    return node;
  }

  ByteReader in_;
  bool utf8_ = false;
  std::size_t extra_vectors_ = 0;
  std::size_t vertex_index_ = 0;
  std::size_t texture_index_ = 0;
  std::size_t bone_index_ = 0;
};

bool is_bone_row(std::string_view tag) { return tag == "Bone" || tag == "PmxBone"; }

/// A bone list is commas, unless a spreadsheet has saved it again.
char separator_after_tag(std::string_view line) {
  return line[std::min(line.size() - 1, line.find_first_of(",;\t", 1))];
}

}  // namespace

Rig read_pmx(Input& input, const BoneMap& chosen) { return finished(PmxReader(input.rest()).read(), chosen); }

Rig read_pmd(Input& input, const BoneMap& chosen) {
  ByteReader in(input.rest());
  in.skip(7);
  Rig rig{.name = mmd_text(in.take(20))};
  in.skip(256);
  for (const std::size_t record : {38, 2, 70})
    in.skip(in.count(record) * record);  // Vertices, faces, materials.
  for (int bones = in.get<std::uint16_t>(); bones > 0; --bones) {
    RigNode node{.name = mmd_text(in.take(20)), .parent = in.get<std::int16_t>()};
    in.skip(5);
    node.position = in.vector();
    rig.nodes.push_back(std::move(node));
  }
  return finished(std::move(rig), chosen);
}

bool is_bone_list(std::string_view head) {
  return std::ranges::any_of(first_lines(head, 20), [](std::string_view line) {
    return is_bone_row(Cells(separator_after_tag(line)).split(line).front());
  });
}

Rig read_bone_list(Input& input, const BoneMap& chosen) {
  // As a whole, since the second byte of a CP932 character can look like a bracket.
  Input text(input.name(), decoded(input.rest()));
  Lines lines(text);
  Rig rig{.name = "posebake"};
  std::vector<std::array<std::string, 2>> references;  // The parent, and what it inherits from.
  while (const auto line = lines.next()) {
    Cells splitter(separator_after_tag(*line));
    const auto& cells = splitter.split(*line);
    if (!is_bone_row(cells.front())) continue;
    if (cells.size() < 24) fail_at(lines.at(), "a bone has 40 cells, and this has {}", cells.size());
    if (size_of(rig.nodes) == kMaxBones)
      fail_at(lines.at(), "there are more bones than the limit of {}", kMaxBones);
    const auto number = [&](std::size_t cell) {
      return static_cast<float>(blaming(lines.at(), [&] { return cell_number(cells[cell]); }));
    };
    rig.nodes.push_back({.name = std::string(cells[1]),
                         .position = {number(5), number(6), number(7)},
                         .inherited_share = number(22)});
    references.push_back({std::string(cells[13]), std::string(number(20) == 1 ? cells[23] : "")});
  }
  for (std::size_t index = 0; index < references.size(); ++index) {
    const auto find = [&](const std::string& name) { return name.empty() ? kNoNode : rig.find(name); };
    rig.nodes[index].parent = find(references[index][0]);
    rig.nodes[index].inherits_from = find(references[index][1]);
  }
  return finished(std::move(rig), chosen);
}

}  // namespace posebake
