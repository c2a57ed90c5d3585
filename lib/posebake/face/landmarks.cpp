#include "posebake/face/landmarks.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/face/gaze.hpp"
#include "posebake/face/names.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// From the forehead to the chin, over the width between the temples.
constexpr float kUsualFaceLength = 1.17F;
/// A face that is wider than this is given in pixels, and not in shares of the picture.
constexpr float kLeastFacePixels = 4;
/// In widths between the temples. A mesh whose nose stands out by less has no usable depth.
constexpr float kLeastFaceDepth = 0.2F;
/// The radius of an eyeball, in widths of the eye.
constexpr float kEyeballRadius = 0.42F;
/// A mesh whose usual direction is further from that of the ears shows something else.
constexpr float kMostHeadDisagreement = radians(35);

class FaceShape {
 public:
  explicit FaceShape(const std::vector<Vec3>& landmarks) : points_(landmarks) {}

  const Vec3& at(FaceMark mark, Side side = Side::Left) const {
    return points_[index_of(mark) + index_of(side)];
  }
  Vec3 across(FaceMark mark) const { return at(mark) - at(mark, Side::Right); }
  Vec3 middle(FaceMark mark) const { return midpoint(at(mark), at(mark, Side::Right)); }
  Vec3 eye(Side side) const {
    return midpoint(at(FaceMark::OuterCorner, side), at(FaceMark::InnerCorner, side));
  }

  /// From the points that no expression moves.
  Quat turn() const {
    return frame_from_left(across(FaceMark::Temple) + across(FaceMark::OuterCorner),
                           at(FaceMark::Forehead) - at(FaceMark::UnderNose));
  }

  bool is_face() const {
    for (int index = 0; index < size_of(points_); ++index) {
      const bool is_iris = index / 2 == index_of(FaceMark::Iris) / 2;
      if (!is_iris && !(points_[index].cwiseAbs().sum() < kMaxCoordinate)) return false;
    }
    return across(FaceMark::InnerCorner).norm() > 0 &&
           across(FaceMark::OuterCorner).norm() > across(FaceMark::InnerCorner).norm() &&
           across(FaceMark::Temple).norm() > across(FaceMark::OuterCorner).norm();
  }

 private:
  const std::vector<Vec3>& points_;
};

template <class Measure>
std::vector<float> measured_on(const std::vector<FaceSighting>& sightings, const Measure& measure) {
  std::vector<float> values;
  for (const FaceSighting& sighting : sightings) {
    if (sighting.landmarks.empty()) continue;
    if (const float value = measure(FaceShape(sighting.landmarks)); std::isfinite(value))
      values.push_back(value);
  }
  return values;
}

/// The picture's x and z count in its width, and y in its height.
float estimated_aspect(const std::vector<FaceSighting>& sightings) {
  float low = 0.4F;
  float high = 2.5F;
  for (int round = 0; round < 8; ++round) {
    const Vec3 scale((low + high) / 2, 1, (low + high) / 2);
    const float length = median(measured_on(sightings, [&](const FaceShape& face) {
      return (face.at(FaceMark::Forehead) - face.at(FaceMark::Chin)).cwiseProduct(scale).norm() /
             face.across(FaceMark::Temple).cwiseProduct(scale).norm();
    }));
    (length > kUsualFaceLength ? low : high) = scale.x();
  }
  return (low + high) / 2;
}

/// Sets a score in each frame with a mesh, from how far `measure` is from its value at rest. `share` of the
/// take lies below that value, which is held within `usual`. The score is 1 at a change of `full`.
struct MeshScorer {
  template <class Measure>
  void score(int index, const Measure& measure, float share, std::pair<float, float> usual,
             float full) const {
    const float rest =
        std::clamp(percentile(measured_on(sightings, measure), share), usual.first, usual.second);
    for (FaceSighting& sighting : sightings) {
      if (!sighting.landmarks.empty())
        sighting.set_score(index, (measure(FaceShape(sighting.landmarks)) - rest) / full);
    }
  }

  std::vector<FaceSighting>& sightings;
};

/// The lengths are in widths of the eye, or between the outer corners of both.
void score_side(std::vector<FaceSighting>& sightings, Side side) {
  using enum FaceMark;
  const MeshScorer scorer{sightings};
  const int own = index_of(side);
  const auto width = [=](const FaceShape& face) {
    return (face.at(OuterCorner, side) - face.at(InnerCorner, side)).norm();
  };
  const auto local = [](const FaceShape& face, const Vec3& v) -> Vec3 { return face.turn().conjugate() * v; };
  const auto gap = [&](const FaceShape& face) {
    return local(face, face.at(UpperLid, side) - face.at(LowerLid, side)).y() / width(face);
  };
  const float open = std::max(0.15F, percentile(measured_on(sightings, gap), 0.6F));
  scorer.score(arkit("eyeBlinkLeft") + own, gap, 0, {open, open}, -open);
  scorer.score(arkit("eyeWideLeft") + own, gap, 0, {1.15F * open, 1.15F * open}, 0.35F * open);
  const auto brow = [&](const FaceShape& face) {
    return local(face, face.at(Brow, side) - face.eye(side)).y() / face.across(OuterCorner).norm();
  };
  scorer.score(arkit("browOuterUpLeft") + own, brow, 0.5F, {0, 1}, 0.08F);
  scorer.score(arkit("browDownLeft") + own, brow, 0.5F, {0, 1}, -0.08F);
  const auto mouth = [](const FaceShape& face) {
    return face.across(MouthCorner).norm() / face.across(OuterCorner).norm();
  };
  scorer.score(arkit("mouthSmileLeft") + own, mouth, 0.4F, {0.48F, 0.62F}, 0.2F);
  scorer.score(arkit("mouthPucker"), mouth, 0.4F, {0.48F, 0.62F}, -0.15F);

  const auto iris = [&](const FaceShape& face) -> Vec3 {
    return local(face, face.at(Iris, side) - face.eye(side)) / (kEyeballRadius * width(face));
  };
  const auto outward = [&](const FaceShape& face) { return outwards(side) * iris(face).x(); };
  const auto upward = [&](const FaceShape& face) { return iris(face).y(); };
  scorer.score(arkit("eyeLookOutLeft") + own, outward, 0.5F, {-0.2F, 0.2F}, kFullLook);
  scorer.score(arkit("eyeLookInLeft") + own, outward, 0.5F, {-0.2F, 0.2F}, -kFullLook);
  scorer.score(arkit("eyeLookUpLeft") + own, upward, 0.5F, {0, 0.4F}, kFullLook);
  scorer.score(arkit("eyeLookDownLeft") + own, upward, 0.5F, {0, 0.4F}, -kFullLook);
}

struct HeadRow {
  int row;
  Quat turn;
  Vec3 centre;
};

/// The body's rows that have both a mesh and all of the head's points.
std::vector<HeadRow> head_rows(const Body& body, const std::vector<int>& columns,
                               const std::vector<FaceSighting>& sightings) {
  std::vector<HeadRow> rows;
  for (const FaceSighting& sighting : sightings) {
    const auto found = std::ranges::lower_bound(body.frames, sighting.frame);
    if (sighting.landmarks.empty() || found == body.frames.end() || *found != sighting.frame) continue;
    const int row = static_cast<int>(found - body.frames.begin());
    if (std::ranges::any_of(columns, [&](int column) { return body.confidence(row, column) <= 0; })) continue;
    Vec3 sum = Vec3::Zero();
    for (const int column : columns) sum += body.position(row, column);
    rows.push_back({row, FaceShape(sighting.landmarks).turn(), sum / static_cast<float>(columns.size())});
  }
  return rows;
}

}  // namespace

void square_up_meshes(std::vector<FaceSighting>& sightings, float aspect) {
  for (FaceSighting& sighting : sightings) {
    if (!sighting.landmarks.empty() && !FaceShape(sighting.landmarks).is_face()) sighting.landmarks.clear();
  }
  const float width = median(
      measured_on(sightings, [](const FaceShape& face) { return face.across(FaceMark::Temple).norm(); }));
  if (width > kLeastFacePixels) aspect = 1;
  if (aspect == 0) aspect = estimated_aspect(sightings);
  for (FaceSighting& sighting : sightings) {
    for (Vec3& point : sighting.landmarks) point = point.cwiseProduct(Vec3(aspect, -1, -aspect));
  }
}

void score_meshes(std::vector<FaceSighting>& sightings) {
  const auto lacks_scores = [](const FaceSighting& sighting) {
    return std::ranges::none_of(sighting.scores, [](float score) { return score > 0; });
  };
  if (std::ranges::all_of(sightings, lacks_scores)) {
    for (FaceSighting& sighting : sightings) sighting.scores.clear();
    for (const Side side : kSides) score_side(sightings, side);
    const auto gape = [](const FaceShape& face) {
      return (face.at(FaceMark::UpperLip) - face.at(FaceMark::LowerLip)).norm() /
             face.across(FaceMark::OuterCorner).norm();
    };
    MeshScorer{sightings}.score(arkit("jawOpen"), gape, 0.2F, {0, 0.04F}, 0.5F);
  }
  // A recorder writes zeros for a face that it has lost. A jaw alone may well be at zero.
  std::erase_if(sightings, [&](const FaceSighting& sighting) {
    return sighting.scores.empty() || (sighting.landmarks.empty() && lacks_scores(sighting) &&
                                       !std::isnan(sighting.scores[arkit("mouthClose")]));
  });
}

bool steady_head(Body& body, const Recording& recording, const std::vector<FaceSighting>& sightings) {
  std::vector<int> columns;
  for (const Point point : {Point::LeftEar, Point::RightEar, Point::Nose, Point::LeftEye, Point::RightEye})
    columns.push_back(recording.column_of(point));
  const float depth = median(measured_on(sightings, [](const FaceShape& face) {
    return (face.turn().conjugate() * (face.at(FaceMark::UnderNose) - face.middle(FaceMark::Temple))).z() /
           face.across(FaceMark::Temple).norm();
  }));
  if (std::ranges::min(columns) < 0 || depth < kLeastFaceDepth) return false;
  const std::vector<HeadRow> rows = head_rows(body, columns, sightings);
  const float disagreement =
      median(sampled(size_of(rows),
                     [&](int at) {
                       const auto& [row, turn, centre] = rows[at];
                       return angle_between(turn * Vec3::UnitX(),
                                            body.position(row, columns[0]) - body.position(row, columns[1]));
                     }),
             kPi);
  if (disagreement > kMostHeadDisagreement) return false;
  for (const int column : columns) {
    Vec3 offset;
    for (int axis = 0; axis < 3; ++axis) {
      offset[axis] = median(sampled(size_of(rows), [&](int at) {
        return (rows[at].turn.conjugate() * (body.position(rows[at].row, column) - rows[at].centre))[axis];
      }));
    }
    for (const auto& [row, turn, centre] : rows) body.position(row, column) = centre + turn * offset;
  }
  return true;
}

}  // namespace posebake
