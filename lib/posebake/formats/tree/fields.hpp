// The one search through an object: for each thing that a file may say, the member that says it best.
#pragma once

#include <array>

#include "posebake/formats/tree/keys.hpp"
#include "posebake/formats/tree/value.hpp"

namespace posebake {

/// A Field of at least this rank has a key that is known. Any other was found by its shape.
inline constexpr int kKnownRank = 30;

struct Field {
  std::string_view name;
  Value value;
  int rank = 0;  ///< Of two members for one key, the higher wins. 0 where there is none.
};

class Fields {
 public:
  Fields() = default;
  /// Searches an object, and the objects within it. A list is taken for joints, or else for bodies.
  explicit Fields(Value value, int depth = 0);

  const Field& operator[](TreeKey key) const { return fields_[static_cast<std::size_t>(key)]; }
  Field& operator[](TreeKey key) { return fields_[static_cast<std::size_t>(key)]; }
  bool has(TreeKey key) const { return (*this)[key].rank > 0; }
  /// A single number, however many lists lie around it. NaN for anything else.
  double number(TreeKey key) const;

  /// The best joints, the joints that are in the picture beside those, and SMPL's pose. Other where there are
  /// none.
  TreeKey joints_key() const;
  TreeKey picture_key() const;
  TreeKey pose_key() const;
  bool has_body() const { return joints_key() != TreeKey::Other || pose_key() != TreeKey::Other; }
  bool has_face() const { return has(TreeKey::FaceScores) || has(TreeKey::FaceMesh); }

  /// The fields of one of `count` frames or people. A field that has no such axis stays as it is.
  Fields row(std::size_t index, std::size_t count) const;

  bool has_known_key = false;            ///< It names joints, bodies or a face, even if it has none.
  std::vector<std::string_view> unused;  ///< The names of arrays and objects that no field took.

 private:
  void search(const ValueMember& member, int depth);
  void search_within(const ValueMember& member, TreeKey key, int depth);
  void search_list(const ValueMember& member, TreeKey key, int depth);
  bool offer_joints(const ValueMember& member, TreeKey key);
  void offer(TreeKey key, Field field);

  std::array<Field, static_cast<std::size_t>(TreeKey::Name)> fields_{};
};

}  // namespace posebake
