// An FBX's blend shapes as the morph targets of one mesh.
#pragma once

#include <span>

#include "posebake/core/mesh.hpp"
#include "posebake/core/notes.hpp"
#include "posebake/formats/fbx/deformers.hpp"

namespace posebake {

/// One of a mesh's own points, of which each differing corner becomes a vertex.
struct FbxControlPoint {
  Vertex vertex;
  Eigen::Matrix3f turn = Eigen::Matrix3f::Identity();  ///< From the mesh's axes to the rest pose.
  std::vector<int> vertices;
};

/// Shapes of one name become one target, whichever meshes they are on.
class FbxMorphReader {
 public:
  explicit FbxMorphReader(const FbxDocument& file) : file_(file) {}

  /// A weight that was set and never animated is a part of the character's look, so it moves `vertices`.
  void add(FbxDocument::Object geometry, std::span<const FbxControlPoint> points, std::span<Vertex> vertices);
  /// The notes name the shapes that were damaged or past a limit, which are left out.
  std::vector<MorphTarget> finish(Notes& notes);

 private:
  using Offsets = std::map<int, Vec3>;

  Offsets offsets_of(const FbxBlendShape& shape, std::span<const FbxControlPoint> points);

  const FbxDocument& file_;
  std::vector<MorphTarget> targets_;
  std::size_t offset_count_ = 0;
  std::vector<std::string> with_steps_;
  std::vector<std::string> faults_;
};

}  // namespace posebake
