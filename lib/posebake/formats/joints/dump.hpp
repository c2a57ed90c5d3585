// A joint file's numbers as they stand, before anyone has decided what they mean.
#pragma once

#include <limits>
#include <map>
#include <unordered_map>

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/notes.hpp"
#include "posebake/face/sighting.hpp"
#include "posebake/formats/joints/layout.hpp"
#include "posebake/formats/options.hpp"

namespace posebake {

inline constexpr double kNoTime = std::numeric_limits<double>::quiet_NaN();
inline constexpr float kNoNumber = std::numeric_limits<float>::quiet_NaN();

/// Whether a file's numbers are a position, and not a way to say that the joint is missing.
inline bool is_present(const Vec3& position) {
  const float size = position.cwiseAbs().sum();
  return size > 0 && size < kMaxCoordinate;
}

/// One body in one frame, in the file's joint order, axes and unit.
struct Sighting {
  std::vector<Vec3> position;     ///< NaN or all zeros where missing. A 2D keypoint has a z of 0.
  std::vector<float> confidence;  ///< Empty, or on the file's own scale.
  std::vector<Quat> orientation;  ///< Empty, or as the file has them.
  std::vector<Vec3> picture;      ///< Empty, or the image landmarks beside the world ones.
  std::vector<Vec3> hands;        ///< Empty, or the points of both hands where the file keeps them apart.
  FaceSighting face;

  void clear() {
    position.clear();
    confidence.clear();
    orientation.clear();
    picture.clear();
    hands.clear();
    face = {};
  }
};

/// What is known of a source that gives rotations. Its bodies are already in posebake's space, with the
/// skeleton_points() and an orientation for every bone.
struct PosedSource {
  TrackerModel tracker;
  Space space;              ///< The file's own.
  bool is_centred = false;  ///< It has no translation.
};

/// Readers fill one in, frame by frame. Its Errors have no location: the reader adds that.
class Dump {
 public:
  /// Sightings that follow belong to a new frame. Its time is in the file's own unit.
  void begin_frame(double time = kNoTime);
  /// For a file that lists bodies and not frames: begins a frame unless this body fits in the current one,
  /// which it does if it is not there yet and the times are within `tolerance`.
  void continue_frame(const std::string& id, double time, double tolerance = 0);
  /// Throws if the sighting does not match those before it.
  void add(const std::string& id, const Sighting& sighting);
  /// A frame's bodies, from a file without ids. Each gets the id of the most similar pose before.
  void add_anonymous(const std::vector<Sighting>& sightings);
  /// A face in the current frame, whose body may be missing. `add` does this for that of a sighting.
  void add_face(const std::string& id, FaceSighting face);

  /// Keeps these joints of every body, in this order. A negative one is missing throughout.
  void pick_joints(const std::vector<int>& columns);

  int joint_count = 0;
  std::vector<double> times;  ///< One for each frame.
  std::vector<Body> bodies;   ///< Their columns are the file's joints, the orientations' too.
  std::map<std::string, std::vector<FaceSighting>> faces;  ///< By the id of their body.

  // What the format or the file says about itself.
  std::vector<std::string> joint_names;
  std::string layout;  ///< Where the format allows only one.
  SpaceHints space;
  double seconds_per_time = 0;  ///< 0 where the unit of `times` has to be guessed.
  bool times_are_frames = false;
  bool may_hold_markers = false;  ///< Its format is one of optical capture.
  double fps = 0;
  float picture_width = 0;  ///< Of the video, in pixels.
  float picture_height = 0;
  bool quaternion_order_known = true;
  int start_frame = 0;
  std::optional<PosedSource> posed;
  int expected_frames = 0;  ///< An estimate from the file's size, to reserve memory by.

 private:
  bool is_in_frame(const std::string& id) const;

  std::unordered_map<std::string, std::size_t> body_of_id_;
};

/// The warning for a file that ends within a frame, as a killed tracker leaves it.
Note cut_short(long line);

}  // namespace posebake
