// The expressions that a take of an FBX animates.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/formats/fbx/take.hpp"

namespace posebake {

/// One person's blend shapes, and the properties that stand for them in a file of posebake's without a mesh.
class FbxFace {
 public:
  FbxFace(const FbxDocument& file, const FbxRig& skeleton, const RigPerson& person, FbxTake& take);

  bool has_keys() const { return !weights_.empty(); }
  /// Gives the motion, whose first frame lies at `start_seconds`, each expression that ever leaves its rest.
  void sample(double start_seconds, Motion& motion, Notes& notes) const;

 private:
  struct AnimatedWeight {
    std::string name;
    FbxTrack track;
    double full;  ///< The track's value at a weight of 1.
  };

  std::vector<AnimatedWeight> weights_;
};

}  // namespace posebake
