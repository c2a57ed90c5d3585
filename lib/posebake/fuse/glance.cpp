#include "posebake/fuse/glance.hpp"

#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake::fuse {
namespace {

/// Fewer joints tell nothing of a pose.
constexpr int kFewestJoints = 3;
/// In frames. A moment that is so near to a frame is that frame.
constexpr double kSameMoment = 1e-4;
/// A joint far outside the picture must not go behind the camera.
constexpr float kLeastRayCosine = 0.1F;

Point across_the_mirror(Point point) { return on(opposite(side_of(point).value_or(Side::Left)), point); }

}  // namespace

Reach reach_of(const Observations& seen) {
  const Vec3& known = seen.path.known;
  if (known.z() > 0 && known.z() < 1) return Reach::Rays;
  // A path whose floor creeps was estimated, and no two estimates of it agree.
  return known == Vec3::Ones() && seen.tracker.floor_drift == 0 ? Reach::Room : Reach::Pose;
}

Lengths lengths_of(const Observations& seen) {
  Lengths lengths{};
  const auto shows = [&](int joint) {
    return seen.points.has(kJointPoints[joint]) && has_been_seen(seen.points, kJointPoints[joint]);
  };
  for (const Edge& edge : kEdges) {
    if (!shows(edge.from) || !shows(edge.to)) continue;
    const float length = median_distance(seen.points, kJointPoints[edge.from], kJointPoints[edge.to]);
    float& shared = lengths[edge.length];
    shared = shared > 0 ? (shared + length) / 2 : length;
  }
  return lengths;
}

float scale_between(const Lengths& own, const Lengths& wanted) {
  float from = 0;
  float to = 0;
  for (int index = 0; index < kLengthCount; ++index) {
    if (own[index] <= 0 || wanted[index] <= 0) continue;
    from += own[index];
    to += wanted[index];
  }
  return from > 0 ? to / from : 1;
}

Glance::Glance(const Witness& witness, const Camera& camera, double seconds)
    : reach(reach_of(*witness.seen)),
      depth_factor(witness.seen->tracker.depth_factor),
      witness_(&witness),
      camera_(&camera) {
  joints.fill(Vec3::Zero());
  const PointTracks& points = witness.seen->points;
  const double frame = points.timeline.frame_at(camera.clock_at(seconds) * points.fps);
  const auto stretch =
      std::ranges::upper_bound(witness.astray, seconds, {}, &std::pair<double, double>::second);
  const bool is_astray = stretch != witness.astray.end() && stretch->first <= seconds;
  const bool is_filmed = frame > -0.5 && frame < points.frames() - 0.5;
  if (is_astray || !is_filmed) return;
  nearest_ = nearest_int(frame);
  const double beyond = frame - nearest_;
  other_ = std::clamp(nearest_ + (beyond < 0 ? -1 : 1), 0, points.frames() - 1);
  share_ = std::abs(beyond) < kSameMoment ? 0 : static_cast<float>(std::abs(beyond));

  int count = 0;
  for (int joint = 0; joint < kJoints; ++joint) {
    const Sighting own = own_sighting(kJointPoints[joint]);
    if (own.confidence <= 0) continue;
    joints[joint] = own.place;
    weights[joint] = weight_for(own.confidence);
    centre += own.place;
    ++count;
  }
  is_seen_ = count >= kFewestJoints;
  if (!is_seen_) {
    weights.fill(0);
    return;
  }
  centre /= static_cast<float>(count);
  if (reach == Reach::Rays) {
    // A longer lens sees the same picture of a body that is further away.
    const Vec3 zoomed(centre.x(), centre.y(), camera.zoom * centre.z());
    own_axis_ = unit_or(centre, own_axis_);
    zoomed_axis_ = unit_or(zoomed, zoomed_axis_);
    added_distance_ = zoomed.norm() - centre.norm();
  }
  sight = camera.turn * zoomed_axis_;
  centre = placed(centre);
  for (int joint = 0; joint < kJoints; ++joint)
    joints[joint] = weights[joint] > 0 ? placed(joints[joint]) : centre;
}

Sighting Glance::own_sighting(Point point) const {
  const Observations& seen = *witness_->seen;
  if (camera_->is_mirrored) point = across_the_mirror(point);
  if (!seen.points.has(point)) return {};
  Sighting own{seen.in_room(nearest_, point), seen.points.confidence_at(nearest_, point)};
  if (own.confidence <= 0) return {};
  if (share_ > 0 && seen.points.is_seen(other_, point)) {
    own = {mix(own.place, seen.in_room(other_, point), share_),
           mix(own.confidence, seen.points.confidence_at(other_, point), share_)};
  }
  if (camera_->is_mirrored) own.place = mirrored(own.place);
  return own;
}

Vec3 Glance::placed(const Vec3& own) const {
  Vec3 place = camera_->zoom * own;
  if (reach == Reach::Rays) {
    const Vec3 ray = unit_or(Vec3(own.x(), own.y(), place.z()), zoomed_axis_);
    place = ray * ((own.dot(own_axis_) + added_distance_) / std::max(ray.dot(zoomed_axis_), kLeastRayCosine));
  }
  return camera_->place + camera_->turn * (witness_->scale * place);
}

Sighting Glance::sighting(Point point) const {
  const Sighting own = is_seen_ ? own_sighting(point) : Sighting();
  return {placed(own.place), own.confidence};
}

std::pair<Quat, float> Glance::orientation(Bone bone) const {
  const Orientations& given = witness_->seen->orientations;
  const Bone own = camera_->is_mirrored ? mirrored(bone) : bone;
  if (!is_seen_ || index_of(own) >= given.turn.count()) return {Quat::Identity(), 0};
  Quat turn = given.turn(nearest_, own);
  if (share_ > 0 && given.weight(other_, own) > 0) turn = blend(turn, given.turn(other_, own), share_);
  if (camera_->is_mirrored) turn = mirrored(turn);
  return {index_of(bone) < kBodyBoneCount ? camera_->turn * turn : turn, given.weight(nearest_, own)};
}

Vec3 Glance::shift_to(const Joints& others, const JointWeights& counted) const {
  Vec3 sum = Vec3::Zero();
  float total = 0;
  for (int joint = 0; joint < kJoints; ++joint) {
    const float weight = std::min(weights[joint], counted[joint]);
    sum += weight * (others[joint] - joints[joint]);
    total += weight;
  }
  return total > 0 ? Vec3(sum / total) : Vec3(hips_of(others) - centre);
}

Glances glances_at(const Subject& subject, const std::vector<Camera>& cameras, double seconds) {
  Glances glances;
  glances.reserve(subject.witnesses.size());
  for (int index = 0; index < size_of(subject.witnesses); ++index) {
    const Witness& witness = subject.witnesses[index];
    if (const Glance glance(witness, cameras[witness.camera], seconds); glance.is_seen())
      glances.emplace_back(index, glance);
  }
  return glances;
}

}  // namespace posebake::fuse
