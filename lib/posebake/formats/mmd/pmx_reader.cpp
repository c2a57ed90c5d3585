#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/io/companion.hpp"
#include "posebake/formats/mmd/model_readers.hpp"
#include "posebake/formats/mmd/morphs.hpp"

namespace posebake {
namespace {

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
    other_sizes_ = sizes;
  }

  Rig read() {
    Rig rig{.name = text()};
    for (int other = 0; other < 3; ++other) text();
    read_mesh();
    const std::size_t count = in_.count(24);
    if (count > kMaxBones) fail("has {} bones; the limit is {}", count, kMaxBones);
    for (std::size_t index = 0; index < count; ++index) rig.nodes.push_back(bone());
    give_morphs(rig, mesh, [&](std::vector<MmdMorph>& morphs) {
      for (std::size_t left = in_.left() == 0 ? 0 : MmdMorphBudget::morphs(in_.count(14)); left > 0; --left)
        morphs.push_back(morph());
    });
    return rig;
  }

  Mesh mesh;
  std::size_t vertex_count = 0;

 private:
  static std::size_t index_size(char size) {
    if (size != 1 && size != 2 && size != 4) fail("has a PMX index size of {}", static_cast<int>(size));
    return size;
  }

  std::string text() {
    const std::string_view bytes = in_.take(in_.count(1));
    return utf8_ ? printable(bytes) : from_utf16(bytes).value_or("?");
  }

  /// Signed, with -1 for none.
  int index(std::size_t size) {
    if (size == 4) return in_.get<std::int32_t>();
    if (size == 2) return in_.get<std::int16_t>();
    const int byte = in_.get<std::uint8_t>();
    return byte < 128 ? byte : byte - 256;
  }
  int bone_index() { return index(bone_index_); }
  int vertex_index() {
    return vertex_index_ == 4 ? index(4) : index(vertex_index_) & (vertex_index_ == 2 ? 0xFFFF : 0xFF);
  }

  Vertex vertex() {
    Vertex own{in_.vector(), in_.vector(), {in_.get<float>(), in_.get<float>()}};
    in_.skip(16 * extra_vectors_);
    // BDEF1, BDEF2, BDEF4, SDEF and QDEF. The last two are taken as linear blends.
    constexpr std::array kBones{1, 2, 4, 2, 4};
    const std::size_t kind = in_.get<std::uint8_t>();
    if (kind >= kBones.size())
      fail("byte {}: a vertex has the unknown weight kind {}", in_.place() - 1, kind);
    for (int slot = 0; slot < kBones[kind]; ++slot) own.nodes[slot] = bone_index();
    own.weights[0] = kBones[kind] == 1 ? 1 : in_.get<float>();
    for (int slot = 1; slot < kBones[kind]; ++slot)
      own.weights[slot] = kBones[kind] == 2 ? 1 - own.weights[0] : in_.get<float>();
    in_.skip(kind == 3 ? 40 : 4);
    return own;
  }

  Material material(const std::vector<std::string>& textures) {
    Material own{.name = text()};
    text();
    const Vec3 diffuse = in_.vector();
    const auto opacity = in_.get<float>();
    in_.skip(16);  // The highlight.
    own.colour = mmd_colour(diffuse, opacity, in_.vector());
    own.double_sided = (in_.get<std::uint8_t>() & 1U) != 0;
    in_.skip(20);  // The outline.
    if (const int texture = index(texture_index_); texture >= 0 && texture < size_of(textures))
      own.texture = textures[texture];
    in_.skip(texture_index_ + 1);                                 // The sphere map,
    in_.skip(in_.get<std::uint8_t>() == 1 ? 1 : texture_index_);  // and the toon ramp.
    text();
    own.triangles = static_cast<int>(in_.get<std::uint32_t>() / 3);
    return own;
  }

  /// Past the limits it is only passed over.
  void read_mesh() {
    vertex_count = in_.count(38);
    for (std::size_t left = vertex_count; left > 0; --left) {
      const Vertex own = vertex();
      if (vertex_count <= kMaxVertices) mesh.vertices.push_back(own);
    }
    const std::size_t corners = in_.count(vertex_index_);
    mesh.triangles.resize(std::min<std::size_t>(corners / 3, kMaxTriangles + 1));
    for (auto& triangle : mesh.triangles) triangle = {vertex_index(), vertex_index(), vertex_index()};
    in_.skip((corners - 3 * mesh.triangles.size()) * vertex_index_);
    std::vector<std::string> textures(in_.count(4));
    for (std::string& texture : textures) texture = text();
    for (std::size_t left = in_.count(80); left > 0; --left) mesh.materials.push_back(material(textures));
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
      node.inherits_from = bone_index();
      node.inherits_turn = has(0x0100);
      node.inherits_move = has(0x0200);
      node.inherited_share = in_.get<float>();
    }
    in_.skip((has(0x0400) ? 12 : 0) + (has(0x0800) ? 24 : 0) +
             (has(0x2000) ? 4 : 0));  // Axes, an outside parent.
    if (!has(0x0020)) return node;
    node.ik_target = bone_index();
    in_.skip(8);
    for (std::size_t links = in_.count(2); links > 0; --links) {
      node.ik_links.push_back(bone_index());
      in_.skip(in_.get<std::uint8_t>() == 1 ? 24 : 0);
    }
    return node;
  }

  /// The size of an entry of a morph that is neither a group nor one of vertices.
  std::size_t entry_bytes(int kind) const {
    if (kind == 2) return bone_index_ + 28;
    if (kind <= 7) return vertex_index_ + 16;                 // Texture coordinates.
    if (kind == 8) return index_size(other_sizes_[4]) + 113;  // A material.
    if (kind == 9) return index_size(other_sizes_[6]) + 4;    // A choice among morphs.
    if (kind == 10) return index_size(other_sizes_[7]) + 25;  // A push of a rigid body.
    fail("byte {}: a morph has the unknown kind {}", in_.place() - 5, kind);
  }

  MmdMorph morph() {
    MmdMorph own{text()};
    text();
    in_.skip(1);  // The panel.
    const int kind = in_.get<std::uint8_t>();
    const std::size_t entries = budget_.entries(in_.count(5));
    own.has_other_effect = kind > 1 && entries > 0;
    if (kind > 1) in_.skip(entries * entry_bytes(kind));
    for (std::size_t left = kind > 1 ? 0 : entries; left > 0; --left) {
      const int which = kind == 0 ? index(index_size(other_sizes_[6])) : vertex_index();
      if (kind == 0) {
        own.members.emplace_back(which, in_.get<float>());
      } else {
        own.moves.emplace_back(which, in_.vector());
      }
    }
    return own;
  }

  ByteReader in_;
  MmdMorphBudget budget_;
  std::string_view other_sizes_;  ///< The header's sizes of indices, of which only morphs need some.
  bool utf8_ = false;
  std::size_t extra_vectors_ = 0;
  std::size_t vertex_index_ = 0;
  std::size_t texture_index_ = 0;
  std::size_t bone_index_ = 0;
};

}  // namespace

Rig read_pmx(Input& input, const BoneMap& chosen) {
  PmxReader reader(input.rest());
  Rig rig = reader.read();
  reader.mesh.file = input.path();
  return finished_mmd_model(std::move(rig), std::move(reader.mesh), reader.vertex_count, chosen);
}

}  // namespace posebake
