// A face in the names of what will show it.
#pragma once

#include "posebake/face/face.hpp"
#include "posebake/face/repertoire.hpp"

namespace posebake {

struct TranslatedFace {
  Face face;
  std::vector<std::string> unplaced;  ///< The source's channels that move, and that nothing shows.
  bool lost_gaze = false;
};

/// A channel that the target has keeps its curve. The others are mixed by the map into those that it has.
/// `is_native` says that the face comes from a file of the target's own format.
TranslatedFace translated(Face face, FaceKind kind, const Repertoire& target, const FaceMap& map,
                          bool is_native);

}  // namespace posebake
