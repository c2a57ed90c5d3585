// The expressions and the gaze of a glTF animation or a VRM Animation.
#pragma once

#include "posebake/formats/gltf/channel.hpp"
#include "posebake/formats/gltf/rig.hpp"
#include "posebake/formats/gltf/targets.hpp"

namespace posebake {

/// One expression for all targets of a name. Where the file's own clips key such targets differently, each of
/// them has one for itself too, which adds the difference.
std::vector<Expression> plain_expressions(const GltfDocument& file);

/// Knows which of a document's channels belong to a face. The document must outlive this.
class GltfFaceReader {
 public:
  explicit GltfFaceReader(const GltfDocument& file);

  /// The width of a channel that holds expressions or a gaze; 0 for any other.
  int width_of(int node, const std::string& path) const;

  /// Gives the motion the face that one person's channels hold. `channels` may have others too.
  void read(const std::vector<const GltfChannel*>& channels, Motion& motion) const;

 private:
  bool holds_face(int node) const;

  const GltfDocument& file_;
  std::map<int, MorphedNode> owners_;
  std::multimap<int, std::string> expression_nodes_;  ///< A VRM Animation's.
  int gaze_node_;
};

}  // namespace posebake
