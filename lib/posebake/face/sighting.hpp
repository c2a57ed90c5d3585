// A face as a tracker reports it.
#pragma once

#include <array>
#include <vector>

#include "posebake/core/math.hpp"

namespace posebake {

/// The sizes of MediaPipe's face mesh, without the irises and with them.
inline constexpr int kFaceMeshPoints = 468;
inline constexpr int kFaceMeshPointsWithIrises = 478;

/// The points of that mesh that are measured. Where there are two of a kind, the left one comes first.
enum class FaceMark : std::uint8_t {
  OuterCorner = 0,
  InnerCorner = 2,
  UpperLid = 4,
  LowerLid = 6,
  Iris = 8,
  Brow = 10,
  MouthCorner = 12,
  Temple = 14,
  UpperLip = 16,
  LowerLip,
  Forehead,
  UnderNose,
  Chin,
};

/// The index of each FaceMark in the mesh.
inline constexpr std::array kFaceMarkIndices{263, 33,  362, 133, 386, 159, 374, 145, 473, 468, 334,
                                             105, 291, 61,  454, 234, 13,  14,  10,  2,   152};

/// One face in one frame.
struct FaceSighting {
  bool empty() const { return scores.empty() && landmarks.empty(); }
  /// Stores the score at that index of kArkitNames.
  void set_score(int index, float score);

  /// Takes the landmarks from a whole mesh. `point` gives the one at an index.
  template <class PointAt>
  void set_mesh(int points, const PointAt& point) {
    landmarks.clear();
    for (const int index : kFaceMarkIndices)
      landmarks.push_back(index < points ? point(index) : Vec3::Constant(std::nanf("")));
  }

  std::vector<float> scores;    ///< Empty, or in the order of kArkitNames. NaN where there is none.
  std::vector<Vec3> landmarks;  ///< Empty, or by FaceMark, in the picture's axes.
  int frame = 0;                ///< Of the file.
};

}  // namespace posebake
