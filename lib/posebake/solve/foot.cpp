#include "posebake/core/statistics.hpp"
#include "posebake/fit/curve_fit.hpp"
#include "posebake/fit/terms/contact.hpp"
#include "posebake/kinematics/sole.hpp"
#include "posebake/solve/parts.hpp"
#include "posebake/solve/steady.hpp"

namespace posebake {
namespace {

/// A foot that hangs free points its toes by this much.
constexpr float kRelaxedPitch = radians(15);
/// How far a planted foot can stay behind when its leg turns.
constexpr float kAnklePlay = radians(30);
/// An ankle twists by this share of how far it bends.
constexpr float kTwistShare = 0.75F;
/// Hertz. A tracked foot moves no faster against its shin.
constexpr float kFootBandwidth = 3.5F;
/// A foot is taken to be flat when it is at most this many metres above the other, under a shin that is this
/// upright (a cosine).
constexpr float kLowerFoot = 0.03F;
constexpr float kUprightShin = 0.7F;
/// How far a foot lies along the ground: by its ankle's lift in metres where it is tracked, and where it is
/// not and so may be on tiptoe; by its speed in m/s; and by the cosine of its shin with the vertical.
constexpr Ramp kTrackedLift{0.05F, 0.02F};
constexpr Ramp kTiptoeLift{0.18F, 0.08F};
constexpr Ramp kSlow{1.6F, 0.5F};
constexpr Ramp kShinUp{0.1F, 0.45F};
/// Seconds to either side over which that speed is taken, and that share is blurred.
constexpr float kSpeedReach = 0.05F;
constexpr float kShareReach = 0.025F;
/// The blur never quite reaches 1, and this makes up for it.
constexpr float kShareGain = 1.02F;

bool is_foot_seen(const Performer& performer, Side side) {
  return performer.points.has(on(side, Point::LeftToe)) ||
         performer.orientations.has(on(side, Bone::LeftFoot));
}

/// The foot against the shin as the tracker has it, up to a constant pitch.
SeenTurn seen_foot(const Performer& performer, Side side, int frame, const Quat& shin) {
  const PointTracks& points = performer.points;
  if (const float weight = performer.orientations.weight_at(frame, on(side, Bone::LeftFoot)); weight > 0)
    return {shin.conjugate() * performer.orientations.turn(frame, on(side, Bone::LeftFoot)), weight};
  const Point toe = on(side, Point::LeftToe);
  const Point back = on(side, points.has(on(side, Point::LeftHeel)) ? Point::LeftHeel : Point::LeftAnkle);
  if (!points.has(toe)) return {};
  const Vec3 ahead = shin.conjugate() * (points.at(frame, toe) - points.at(frame, back));
  // Its pitch in the shin's own plane, and then its turn out of that plane.
  const Quat pitched = turn_about(Vec3::UnitX(), arctangent(-ahead.y(), ahead.z()));
  return {aimed(pitched, Vec3::UnitZ(), ahead),
          std::min(points.confidence_at(frame, toe), points.confidence_at(frame, back))};
}

/// Turns the foot as it would be without a floor.
void hang_foot(Solving& job, Side side) {
  const Bone foot = on(side, Bone::LeftFoot);
  const int frames = job.performer.frames();
  if (!is_foot_seen(job.performer, side)) {
    const Quat relaxed = turn_about(Vec3::UnitX(), kRelaxedPitch);
    for (int frame = 0; frame < frames; ++frame) job.world(frame, foot) *= relaxed;
    return;
  }
  // Where on the foot a tracker puts its points varies, so the usual pitch of the lower foot counts as flat.
  std::vector<SeenTurn> seen(frames);
  std::vector<float> pitches;
  for (int frame = 0; frame < frames; ++frame) {
    const Quat& shin = job.world(frame, foot);
    seen[frame] = seen_foot(job.performer, side, frame, shin);
    const float above = job.performer.points.across(frame, Point::LeftAnkle).y() * outwards(side);
    const Vec3 ahead = shin * seen[frame].turn * Vec3::UnitZ();
    if (seen[frame].weight > 0 && above <= kLowerFoot && (shin * Vec3::UnitY()).y() >= kUprightShin)
      pitches.push_back(arctangent(-ahead.y(), ground_length(ahead)));
  }
  const Quat flatten = turn_about(Vec3::UnitX(), -median(std::move(pitches)));
  for (SeenTurn& one : seen) one.turn *= flatten;
  const std::vector<Quat> turns =
      steady(seen, job.options.orientations.steady ? kFootBandwidth : 0, job.performer);
  for (int frame = 0; frame < frames; ++frame) {
    Quat& shin = job.world(frame, foot);
    shin = job.limiter.joint(frame, shin, shin * turns[frame], Vec3::UnitY(), job.options.limits.ankle_deg,
                             kTwistShare * job.options.limits.ankle_deg);
  }
}

/// How far the ankle is above where it would stand: on the floor, or on the step of the nearest contact.
std::vector<float> lifts(const Performer& performer, Bone foot, const std::vector<Vec3>& ankle,
                         const Sole& sole) {
  const auto lower = [&](int frame) {
    return std::min(performer.points.at(frame, Point::LeftAnkle).y(),
                    performer.points.at(frame, Point::RightAnkle).y());
  };
  const float standing = performer.calibration.has_floor
                             ? sole.ankle_height()
                             : percentile(sampled(performer.frames(), lower), 0.25F);
  std::vector<float> ground(ankle.size(), 0);
  const Contact* last = nullptr;
  for (const Contact& contact : performer.contacts) {
    if (contact.part != foot) continue;
    const int halfway = last == nullptr ? 0 : (last->frames.end + contact.frames.begin) / 2;
    if (last != nullptr) std::fill(ground.begin() + last->frames.end, ground.begin() + halfway, last->ground);
    std::fill(ground.begin() + halfway, ground.begin() + contact.frames.end, contact.ground);
    last = &contact;
  }
  for (std::size_t frame = 0; frame < ankle.size(); ++frame)
    ground[frame] = ankle[frame].y() - standing - ground[frame];
  return ground;
}

/// The pitch at which the ball touches the ground when the ankle is `lift` above its standing height.
float tiptoe_pitch(const Sole& sole, float lift) {
  constexpr float kSteepest = 0.995F;  // The sine of a foot that is not quite upright.
  if (lift <= 0) return 0;
  const float radius = std::sqrt(square(sole.ball.y()) + square(sole.ball.z()));
  const float height = std::min(sole.ankle_height() + lift, kSteepest * radius);
  return arctangent(height, std::sqrt(square(radius) - square(height))) -
         arctangent(sole.ankle_height(), sole.ball.z());
}

/// Where the foot heads over the floor: where it would in the air, but held while the foot is planted.
std::vector<float> headings(const Solving& job, Bone foot, const std::vector<bool>& planted) {
  constexpr float kHeld = 1e9F;
  const int frames = job.performer.frames();
  std::vector<float> free(frames);
  for (int frame = 0; frame < frames; ++frame) {
    job.world.fetch_ahead(frame, foot);
    const Vec3 ahead = (job.world(frame, foot) * Vec3::UnitX()).cross(Vec3::UnitY());
    const float heading = arctangent(ahead.x(), ahead.z());
    free[frame] = frame == 0 ? heading : free[frame - 1] + wrap_angle(heading - free[frame - 1]);
  }
  if (job.performer.contacts.empty()) return free;
  CurveFit<float> fit(frames, job.performer.calibration.cuts);
  for (int frame = 0; frame < frames; ++frame) {
    fit.add_goal(frame, 0, 1);  // The unknown is the turn away from `free`.
    if (frame > 0)
      fit.add_step(frame, free[frame - 1] - free[frame],
                   planted[frame - 1] && planted[frame] ? kHeld : square(job.performer.fps() / 30));
  }
  const std::vector<float> held = fit.solve();
  for (int frame = 0; frame < frames; ++frame)
    free[frame] += std::clamp(held[frame], -kAnklePlay, kAnklePlay);
  return free;
}

}  // namespace

void solve_foot(Solving& job, Side side, float fade_s) {
  hang_foot(job, side);
  const Performer& performer = job.performer;
  const int frames = performer.frames();
  const Bone bone = on(side, Bone::LeftFoot);
  const Sole sole(job.skeleton, side);
  std::vector<Vec3> ankle(frames);
  for (int frame = 0; frame < frames; ++frame)
    ankle[frame] = performer.points.at(frame, on(side, Point::LeftAnkle));
  hold_in_contacts(ankle, performer.contacts, bone, fade_s * performer.fps());
  const std::vector<bool> planted = resting_frames(performer.contacts, bone, frames);
  const std::vector<float> lift = lifts(performer, bone, ankle, sole);
  const std::vector<float> heading = headings(job, bone, planted);

  const bool is_seen = is_foot_seen(performer, side);
  const int reach = performer.points.frames_in(kSpeedReach);
  const float scale = performer.calibration.scale;
  std::vector<float> on_ground(frames);
  for (int frame = 0; frame < frames; ++frame) {
    job.world.fetch_ahead(frame, parent_of(bone));
    const float speed =
        ground_length(ankle[std::min(frames - 1, frame + reach)] - ankle[std::max(0, frame - reach)]) *
        performer.fps() / static_cast<float>(2 * reach);
    on_ground[frame] = (is_seen && !planted[frame] ? kTrackedLift : kTiptoeLift)(lift[frame] / scale) *
                       kSlow(speed / scale) *
                       kShinUp((job.world(frame, parent_of(bone)) * Vec3::UnitY()).y());
  }
  blur(on_ground, kShareReach * performer.fps());

  for (int frame = 0; frame < frames; ++frame) {
    job.world.fetch_ahead(frame, bone);
    Quat& foot = job.world(frame, bone);
    Quat& toes = job.world(frame, on(side, Bone::LeftToes)) = foot;
    if (on_ground[frame] > 1e-3F) {
      const Quat flat = turn_about(Vec3::UnitY(), wrap_angle(heading[frame]));
      const float share = std::min(1.0F, kShareGain * on_ground[frame]);
      foot = blend(foot, flat * turn_about(Vec3::UnitX(), tiptoe_pitch(sole, lift[frame])), share);
      toes = blend(toes, flat, share);
    }
    // A foot behind a lying shin rests on its instep or side, and must not be turned flat.
    if ((foot * Vec3::UnitY()).y() > 0) sole.fit(sole.ankle_height() + lift[frame], true, foot, toes);
  }
}

}  // namespace posebake
