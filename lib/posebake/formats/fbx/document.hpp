// An FBX's objects, their properties, and the connections between them.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "posebake/core/math.hpp"
#include "posebake/formats/fbx/record.hpp"

namespace posebake {

using Affine = Eigen::Affine3d;

/// FBX's own unit, of which a file's is a multiple.
inline constexpr double kFbxMetresPerUnit = 0.01;

/// The frame rate of each TimeMode; 0 for the default and for a custom one.
inline constexpr std::array<double, 19> kFbxRates{
    0,  120, 100,  60,         50, 48, 30, 30,         30 / 1.001, 30 / 1.001,
    25, 24,  1000, 24 / 1.001, 0,  96, 72, 60 / 1.001, 120 / 1.001};
inline constexpr int kFbxCustomRate = 14;

class FbxDocument {
 public:
  using Object = const FbxRecord*;

  /// `bytes` must outlive it.
  explicit FbxDocument(std::string_view bytes);
  FbxDocument(const FbxDocument&) = delete;
  FbxDocument& operator=(const FbxDocument&) = delete;

  /// In the file's order.
  std::vector<Object> objects(std::string_view kind) const;
  /// The objects of a kind that are connected to `parent`, or to one of its properties.
  std::vector<Object> children(Object parent, std::string_view kind, std::string_view property = {}) const;
  /// The same for all of its properties together.
  std::vector<Object> children_of_properties(Object parent, std::string_view kind) const;

  /// The object's own, or else the default that the file gives for its kind. Its numbers start at value 4.
  const FbxRecord& property(const FbxRecord& object, std::string_view name) const;
  double number(const FbxRecord& object, std::string_view name, double fallback = 0) const;
  std::string_view text(const FbxRecord& object, std::string_view name) const;
  Eigen::Vector3d vector(const FbxRecord& object, std::string_view name, double fallback = 0) const;

  /// From the file's axes and unit to posebake's.
  Affine to_ours() const;
  /// 0 where the file states none.
  double fps() const;
  double ticks_per_second() const;

 private:
  FbxRecord root_;
  std::multimap<std::pair<std::int64_t, std::string_view>, Object> children_;  ///< By parent and property.
};

std::string fbx_name(const FbxRecord& object);

/// Whether an AnimationCurveNode has a curve with a key. Maya writes many without.
bool fbx_has_keys(const FbxDocument& file, FbxDocument::Object group);

/// Nothing unless the value is an array of 16 numbers.
std::optional<Affine> fbx_matrix(const FbxValue& value);

/// Degrees about X, Y and Z. `order` is a RotationOrder, where 0 turns about X first and about Z last.
Quat fbx_turn(const Eigen::Vector3d& angles, int order = 0);
inline Affine fbx_rotation(const Quat& turn) { return Affine(turn.cast<double>().normalized()); }

}  // namespace posebake
