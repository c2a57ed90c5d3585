// The bones that a VMD keys on a model, and their values in every frame.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/rig.hpp"
#include "posebake/core/spans.hpp"

namespace posebake {

/// A joint of the model as MMD moves it: it has no rest rotation, and its rest offset turns with its parent.
struct VmdTrack {
  enum class Kind : std::uint8_t { Centre, LegIk, Turn, Twist, Tip };

  Kind kind = Kind::Turn;
  std::string name;  ///< Empty for a tip, which has no keys but counts for the error.
  int parent = -1;   ///< A track that comes earlier.
  Vec3 offset;       ///< From the parent, at rest.
  Bone bone = Bone::Hips;
  int twist = -1;  ///< The track that takes this one's twist about `axis`.
  Vec3 axis = Vec3::UnitX();
};

/// The tracks that MMD's leg IK ties together.
struct VmdLeg {
  int ik = -1;  ///< -1 in a model without one.
  int thigh = -1;
  int knee = -1;
  int ankle = -1;
};

/// A row for each track and a column for each frame.
struct VmdSamples {
  Grid<Quat> local;
  Grid<Quat> world;
  Grid<Vec3> position;
};

class VmdTracks {
 public:
  /// `motion` has been retargeted onto `rig`.
  VmdTracks(const Motion& source, const Rig& rig);

  VmdSamples sample(Span frames) const;

  const Motion& motion;
  /// The leg IKs, the centre, and then parents first.
  std::vector<VmdTrack> tracks;
  PerSide<VmdLeg> legs{};
  int centre = -1;
  std::vector<int>
      idle_iks;  ///< The rig's IK bones that have no keys, and would pull a limb if they stayed on.

 private:
  int add(VmdTrack track, const Vec3& position);
  void add_bone(Bone bone);
  /// Adds the twist bone of that name under `parent`, if the model has it above `below`.
  int add_twist(const std::string& name, int parent, Bone below);

  const Rig& rig_;
  PerBone<int> track_of_ = PerBone<int>::filled(-1);  ///< The track from which a bone's children hang.
  std::vector<Vec3> rest_;
};

}  // namespace posebake
