// What one view shows of one person at one moment, in the first view's space and time.
#pragma once

#include "posebake/core/observations.hpp"
#include "posebake/fuse/body.hpp"
#include "posebake/fuse/options.hpp"

namespace posebake::fuse {

/// How a view's axes and clock lie in the first view's.
struct Camera {
  /// What its clock reads at the first view's `seconds`.
  double clock_at(double seconds) const { return offset + rate * seconds; }

  Quat turn = Quat::Identity();
  Vec3 place = Vec3::Zero();
  /// Its focal length against the one that was assumed. For a view without rays, a factor on its size.
  float zoom = 1;
  double offset = 0;
  double rate = 1;
  bool is_mirrored = false;
};

/// What a view can tell of where the body is.
enum class Reach : std::uint8_t {
  Pose,  ///< Nothing that another view could share.
  Rays,  ///< The direction to each joint, and roughly the distance.
  Room,  ///< Each joint's place.
};

Reach reach_of(const Observations& seen);

/// One person as one view tracked them.
struct Witness {
  const Observations* seen;
  int camera = 0;   ///< An index, where 0 is the first view.
  float scale = 1;  ///< It gives the body the size that it has in the first view.
  /// The first view's seconds in which this view is not believed, as pairs of a start and an end.
  std::vector<std::pair<double, double>> astray;
};

/// One person in all views that show them. The first witness is that of the first view.
struct Subject {
  std::vector<Witness> witnesses;
  Lengths lengths{};
};

/// The median length of each of the body's edges.
Lengths lengths_of(const Observations& seen);

/// The factor that gives a body with the lengths `own` the size of one with the lengths `wanted`.
float scale_between(const Lengths& own, const Lengths& wanted);

/// The seconds of its own clock at which a view shows a frame.
inline double seconds_of(const Observations& seen, double frame) {
  return seen.points.timeline.number_at(frame) / seen.points.fps;
}

struct Sighting {
  Vec3 place = Vec3::Zero();
  float confidence = 0;
};

/// A tracker that doubts a joint is still right more often than not, so the joint keeps some weight.
constexpr float weight_for(float confidence) { return mix(0.1F, 1, confidence); }

class Glance {
 public:
  /// The witness and the camera must outlive it.
  Glance(const Witness& witness, const Camera& camera, double seconds);

  bool is_seen() const { return is_seen_; }
  Sighting sighting(Point point) const;
  /// A bone's orientation and its weight, which is 0 where the view gives none.
  std::pair<Quat, float> orientation(Bone bone) const;
  /// The unit direction in which the view looks at a place.
  Vec3 ray_to(const Vec3& place) const {
    return reach == Reach::Rays ? unit_or(place - camera_->place, sight) : sight;
  }
  /// Metres from the camera to the body, for a view with rays, and else 0.
  float distance() const { return reach == Reach::Rays ? (centre - camera_->place).norm() : 0; }
  /// The shift that brings the joints nearest to `others`, of which those with a weight count.
  Vec3 shift_to(const Joints& others, const JointWeights& counted) const;

  Reach reach;
  float depth_factor;
  Joints joints;
  JointWeights weights{};  ///< From 0, for a joint that is not seen, to 1.
  Vec3 centre = Vec3::Zero();
  Vec3 sight = -Vec3::UnitZ();  ///< Towards the centre.

 private:
  Sighting own_sighting(Point point) const;
  Vec3 placed(const Vec3& own) const;

  const Witness* witness_;
  const Camera* camera_;
  bool is_seen_ = false;
  int nearest_ = 0;  ///< The two frames around the moment, and the share of the second.
  int other_ = 0;
  float share_ = 0;
  Vec3 own_axis_ = -Vec3::UnitZ();  ///< To the centre in the view's axes, before and after the zoom.
  Vec3 zoomed_axis_ = -Vec3::UnitZ();
  float added_distance_ = 0;
};

/// Each has the index of its witness.
using Glances = std::vector<std::pair<int, Glance>>;

/// Of those witnesses that see the subject at that moment.
Glances glances_at(const Subject& subject, const std::vector<Camera>& cameras, double seconds);

}  // namespace posebake::fuse
