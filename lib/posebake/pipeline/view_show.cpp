#include "posebake/pipeline/view_show.hpp"

#include "posebake/core/text.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// Metres. A view that does not tell its place is drawn so far away, and none that does is nearer than the
/// second.
constexpr float kUnknownDistance = 3;
constexpr float kLeastDistance = 1;
constexpr float kUnknownFov = radians(40);

/// Takes the space of the fusion to that of the finished motion.
struct Carriage {
  Vec3 direction(const Vec3& vector) const { return turn * (is_mirrored ? mirrored(vector) : vector); }
  Vec3 place(const Vec3& point) const { return to + scale * direction(point - from); }

  bool is_mirrored;
  float scale;
  Quat turn = Quat::Identity();
  Vec3 from = Vec3::Zero();  ///< The mean of the hips in either space.
  Vec3 to = Vec3::Zero();
};

/// In the order of fuse::kJointPoints, or with the sides exchanged.
fuse::Joints limb_joints(const Motion& motion, int frame, bool is_mirrored) {
  fuse::Joints joints;
  int joint = 0;
  for (const Side side : kSides) {
    for (const bool is_leg : {true, false}) {
      const LimbPose limb = limb_pose(motion, frame, {is_mirrored ? opposite(side) : side, is_leg});
      for (const Vec3& place : {limb.root, limb.joint, limb.end}) joints[joint++] = place;
    }
  }
  return joints;
}

/// The clean-up has levelled and shifted the take, and edits may have turned it, so the poses are laid over
/// each other.
std::optional<Carriage> carriage_for(const Keyposes& poses, const Take& take, const Motion& shown,
                                     bool is_mirrored) {
  Carriage carriage{is_mirrored, shown.skeleton.leg_length() / take.motion.skeleton.leg_length()};
  Mat3 products = Mat3::Zero();
  float count = 0;
  for (const auto& [number, fused] : poses.by_number) {
    const int frame = shown.timeline.frame(number);
    if (frame < 0 || frame >= shown.frames()) continue;
    const fuse::Joints finished = limb_joints(shown, frame, is_mirrored);
    for (const fuse::Edge& edge : fuse::kEdges) {
      if (const Vec3 own = fuse::along(fused, edge); own.allFinite())
        products += fuse::along(finished, edge) * carriage.direction(own).transpose();
    }
    ++count;
    carriage.from = mix(carriage.from, fuse::hips_of(fused), 1 / count);
    carriage.to = mix(carriage.to, fuse::hips_of(finished), 1 / count);
  }
  carriage.turn = fuse::Alignment(products).turn;
  return count > 0 ? std::optional(carriage) : std::nullopt;
}

}  // namespace

std::vector<ShownCamera> shown_cameras(const Baked& baked, const Take& take, const Motion& shown,
                                       bool is_mirrored) {
  const Filming& filming = baked.filming;
  const auto poses = std::ranges::find(filming.poses, take.person, &Keyposes::person);
  const std::optional<Carriage> carriage =
      poses == filming.poses.end() ? std::nullopt : carriage_for(*poses, take, shown, is_mirrored);
  if (!carriage) return {};
  std::vector<ShownCamera> cameras;
  for (const View& view : filming.views) {
    if (!view.is_fused()) continue;
    const fuse::Camera& camera = view.found.camera;
    const bool is_placed = view.found.reach != fuse::Reach::Pose &&
                           filming.views.front().found.reach != fuse::Reach::Pose &&
                           (camera.place - carriage->from).norm() > kLeastDistance;
    const Vec3 ahead = camera.turn * -Vec3::UnitZ();
    const bool is_first = cameras.empty();
    cameras.push_back(
        {to_utf8(to_path(is_first ? baked.source.name : view.name).filename()),
         carriage->place(is_placed ? camera.place : Vec3(carriage->from - kUnknownDistance * ahead)),
         carriage->direction(ahead), carriage->direction(camera.turn * Vec3::UnitY()),
         field_of_view(view, is_first ? baked.notes : view.notes).value_or(kUnknownFov), is_placed});
  }
  return cameras;
}

}  // namespace posebake
