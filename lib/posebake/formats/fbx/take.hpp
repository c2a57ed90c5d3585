// One animation of an FBX, with its layers.
#pragma once

#include <map>

#include "posebake/formats/fbx/curve.hpp"
#include "posebake/formats/fbx/rig.hpp"

namespace posebake {

/// What the layers of a take do to one property.
class FbxTrack {
 public:
  /// How a layer acts on those below it.
  struct Blending {
    bool adds = false;
    bool composes_turns = false;  ///< Otherwise Euler angles are treated as three numbers.
    bool multiplies_scales = false;
    double percent = 100;
    const FbxCurve* animated_percent = nullptr;
  };
  struct LayerValue {
    Blending blending;
    Eigen::Vector3d fixed;  ///< For an axis without a curve.
    std::array<const FbxCurve*, 3> curves{};
  };

  bool has_keys() const;
  /// Each gives `own` where no layer acts. A property of one number has it on the first axis.
  Eigen::Vector3d numbers(double seconds, Eigen::Vector3d own, bool is_scaling = false) const;
  Quat turn(double seconds, Eigen::Vector3d own, int order) const;

  std::vector<LayerValue> layers;
};

class FbxTake {
 public:
  FbxTake(const FbxDocument& file, FbxDocument::Object stack);
  FbxTake(const FbxTake&) = delete;
  FbxTake& operator=(const FbxTake&) = delete;

  /// Whether any layer has a key for the property.
  bool animates(FbxDocument::Object object, std::string_view property) const;
  /// The track lasts as long as the take, whose range and rate it counts for from now on.
  FbxTrack track(FbxDocument::Object object, std::string_view property, const Eigen::Vector3d& own);
  FbxTrack track_of_number(FbxDocument::Object object, const std::string& property);

  /// These two need a track with a key. The range is the take's own, unless that is a stale one which holds
  /// little of the motion.
  FbxInterval range(Notes& notes) const;
  double fps() const;

 private:
  using Object = FbxDocument::Object;

  FbxTrack gather(Object object, std::string_view property, std::span<const std::string> axes,
                  const Eigen::Vector3d& own);
  const FbxCurve* curve_of(Object group, std::string_view axis);

  const FbxDocument& file_;
  Object stack_;
  std::vector<FbxTrack::Blending> layers_;
  std::map<Object, int> layer_of_;  ///< For each AnimationCurveNode.
  std::map<Object, FbxCurve> curves_;
};

}  // namespace posebake
