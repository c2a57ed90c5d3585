// What a joint file holds.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "posebake/core/channels.hpp"
#include "posebake/core/motion.hpp"
#include "posebake/core/point.hpp"
#include "posebake/core/space.hpp"
#include "posebake/core/tracker_model.hpp"

namespace posebake {

/// How much of the performer's path through the room a source knows.
enum class Travel : std::uint8_t {
  Full,
  NoDepth,  ///< Across the picture and up, but not towards the camera.
  None,     ///< The body is centred in every frame.
};

/// What interpreting found out about a source. It ends at the Observations, which hold only its consequences.
struct SourceTraits {
  Travel travel = Travel::Full;
  bool knows_height = true;  ///< False where the pelvis, or the lowest joint, stays at one height.
  bool levelled = false;     ///< Its producer has taken out the camera's tilt, and chosen the origin.
  bool on_rays = false;  ///< One camera placed the body by its size in the picture, so its distance is rough.
  bool depth_camera = false;  ///< Positions are measured in a fixed room.
};

/// The confidence of a point that the tracker could not see, and inferred from the others.
inline constexpr float kInferred = 0.25F;

/// A confidence under this share of the trunk's marks a point that the tracker made up, such as one outside
/// the picture.
inline constexpr float kGuessed = 0.06F;

/// The wrist, and then four points along each finger from the thumb on, as MediaPipe and OpenPose have them.
inline constexpr int kHandPoints = 21;

/// A tracker's own rotations, by frame and Bone. Both are empty where it has none, and have channels for
/// the fingers only where it tracks them.
struct Orientations {
  Channels<Quat>
      turn;  ///< Away from the T-pose: a body bone's in the world, and a finger's against its parent.
  Channels<float> weight;  ///< From 0, where the tracker gave none, to 1.

  bool empty() const { return turn.empty(); }
  float weight_at(int frame, Bone bone) const { return empty() ? 0 : weight(frame, bone); }
  bool has(Bone bone) const {
    return !empty() && std::ranges::any_of(weight[bone], [](float value) { return value > 0; });
  }
  bool has_fingers() const { return turn.count() > kBodyBoneCount; }
};

/// Points by frame and column.
struct Samples {
  Grid<Vec3> position;
  Grid<float> confidence;  ///< 0 is missing, 1 is sure.
  Orientations orientations;

  /// Keeps the rows from `first` up to, but not including, `last`.
  void crop(int first, int last) {
    position.crop(first, last);
    confidence.crop(first, last);
    if (orientations.empty()) return;
    orientations.turn.crop(first, last);
    orientations.weight.crop(first, last);
  }

  /// Keeps these columns of the points. A negative one is missing throughout.
  void pick(const std::vector<int>& columns) {
    position = position.picked(columns, Vec3::Zero());
    confidence = confidence.picked(columns, 0);
  }
};

/// Every sighting of one tracked body.
struct Body : Samples {
  std::string id;           ///< Text, since Kinect v2's ids do not fit a double.
  std::vector<int> frames;  ///< The source frame of each row, rising.
  Grid<Quat> quaternions;  ///< As the file has them, for each joint. Interpreting makes orientations of them.
  Grid<Vec3> picture;      ///< Image landmarks, where the file has them beside its world landmarks.
  Grid<Vec3> hands;        ///< The points of the left hand and of the right, as the file has them.
  /// Where the tracker gives rotations, the skeleton that they turn.
  std::shared_ptr<const Skeleton> skeleton;
};

/// Its points are in posebake's space.
struct Recording {
  std::string layout;
  Space space;                ///< The file's own.
  std::vector<Point> points;  ///< What each column is.
  SourceTraits traits;
  TrackerModel tracker;
  int frame_count = 0;
  double fps = 30;
  std::vector<double> times;  ///< Seconds at each source frame, rising; empty where frames come evenly.
  int start_frame = 0;        ///< Frames of the video that went by before the first of the file.
  std::vector<Body> bodies;

  /// -1 for a point that the layout lacks.
  int column_of(Point point) const {
    const auto found = std::ranges::find(points, point);
    return found == points.end() ? -1 : static_cast<int>(found - points.begin());
  }
};

}  // namespace posebake
