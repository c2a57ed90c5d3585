#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/core/wide.hpp"
#include "posebake/fit/curve_fit.hpp"
#include "posebake/fit/scales.hpp"
#include "posebake/fit/terms/limit.hpp"
#include "posebake/kinematics/sole.hpp"
#include "posebake/solve/steady.hpp"

namespace posebake {
namespace {

/// A foot that hangs free points its toes by this much.
constexpr float kRelaxedPitch = radians(15);
/// How far a planted foot can stay behind when its leg turns.
constexpr float kAnklePlay = radians(30);
/// An ankle twists by this share of how far it bends.
constexpr float kTwistShare = 0.75F;
/// An estimator's knees wander, and mostly inwards. A foot that follows its knee keeps these shares of a turn
/// inwards and outwards from the pelvis's heading, and points out by this much more.
constexpr float kInwardShare = 0.2F;
constexpr float kOutwardShare = 0.6F;
constexpr float kToeOut = radians(5);
/// How far a foot lies along the ground: by its ankle's lift in metres where it is tracked, and where it is
/// not and so may be on tiptoe; by its speed in m/s; and by the cosine of its shin with the vertical.
constexpr Ramp kTrackedLift{0.05F, 0.02F};
constexpr Ramp kTiptoeLift{0.18F, 0.08F};
constexpr Ramp kSlow{1.6F, 0.5F};
constexpr Ramp kShinUp{0.1F, 0.45F};

bool is_foot_seen(const Performer& performer, Side side) {
  return performer.points.has(on(side, Point::LeftToe)) ||
         performer.orientations.has(on(side, Bone::LeftFoot));
}

/// The foot's world rotation as the tracker has it, up to a constant pitch, and its weight.
std::pair<Quat, float> seen_foot(const Performer& performer, Side side, int frame, const Quat& shin) {
  const PointTracks& points = performer.points;
  if (const float weight = performer.orientations.weight_at(frame, on(side, Bone::LeftFoot)); weight > 0)
    return {performer.orientations.turn(frame, on(side, Bone::LeftFoot)), weight};
  const Point toe = on(side, Point::LeftToe);
  const Point back = on(side, points.has(on(side, Point::LeftHeel)) ? Point::LeftHeel : Point::LeftAnkle);
  if (!points.has(toe)) return {shin, 0};
  const Vec3 ahead = shin.conjugate() * (points.at(frame, toe) - points.at(frame, back));
  // Its pitch in the shin's own plane, and then its turn out of that plane.
  const Quat pitched = turn_about(Vec3::UnitX(), arctangent(-ahead.y(), ahead.z()));
  return {shin * aimed(pitched, Vec3::UnitZ(), ahead),
          std::min(points.confidence_at(frame, toe), points.confidence_at(frame, back))};
}

/// Twists the foot, which so far follows its shin, towards the pelvis's heading.
POSEBAKE_WIDE void head_with_pelvis(Solving& job, Side side) {
  const float doubt = 1 - job.belief(0);
  for (int frame = 0; doubt > 0 && frame < job.performer.frames(); ++frame) {
    Quat& foot = job.world(frame, on(side, Bone::LeftFoot));
    const Vec3 left = foot.conjugate() * (job.world(frame, Bone::Hips) * Vec3::UnitX());
    const float out = outwards(side) * arctangent(left.z(), left.x());
    const float wanted = (out < 0 ? kInwardShare : kOutwardShare) * out + kToeOut;
    // A leg that points sideways, or is turned right round, has no heading to compare.
    const float share = doubt * square(ground_length(left)) * plausibility(out, kPi / 2);
    foot *= turn_about(Vec3::UnitY(), share * outwards(side) * (wanted - out));
  }
}

/// Turns the foot as it would be without a floor.
void hang_foot(Solving& job, Side side) {
  const Performer& performer = job.performer;
  const Bone foot = on(side, Bone::LeftFoot);
  const int frames = performer.frames();
  head_with_pelvis(job, side);
  if (!is_foot_seen(performer, side)) {
    const Quat relaxed = turn_about(Vec3::UnitX(), kRelaxedPitch);
    for (int frame = 0; frame < frames; ++frame) job.world(frame, foot) *= relaxed;
    return;
  }
  // Where on the foot a tracker puts its points varies, so the usual pitch of the lower foot counts as flat.
  std::vector<std::pair<Quat, float>> tracked;
  std::vector<float> pitches;
  for (int frame = 0; frame < frames; ++frame) {
    const Quat& shin = job.world(frame, parent_of(foot));
    const auto& [turn, weight] = tracked.emplace_back(seen_foot(performer, side, frame, shin));
    const float above = performer.points.across(frame, Point::LeftAnkle).y() * outwards(side);
    const Vec3 ahead = turn * Vec3::UnitZ();
    if (weight > 0 && above <= kTrackedLift.to && (shin * Vec3::UnitY()).y() >= kShinUp.to)
      pitches.push_back(arctangent(-ahead.y(), ground_length(ahead)));
  }
  const Quat flatten = turn_about(Vec3::UnitX(), -median(std::move(pitches)));
  std::vector<SeenTurn> seen(frames);
  for (int frame = 0; frame < frames; ++frame)
    seen[frame] = seen_joint(job.world(frame, foot), tracked[frame].first * flatten, tracked[frame].second);
  const std::vector<Vec3> turns = steady(seen, performer.tracker.turn_error, job);
  const float belief = job.belief(performer.tracker.feet);
  const float range = job.options.limits.ankle_deg;
  for (int frame = 0; frame < frames; ++frame) {
    Quat& turn = job.world(frame, foot);
    turn = job.limiter.joint(frame, job.world(frame, parent_of(foot)),
                             turn * from_rotation_vector(belief * turns[frame]), Vec3::UnitY(), range,
                             kTwistShare * range);
  }
}

/// How far the ankle is above where it would stand: on the floor, or on the step of the nearest contact.
std::vector<float> lifts(const Solving& job, Bone foot, const std::vector<Vec3>& ankle, const Sole& sole) {
  const Performer& performer = job.performer;
  const auto lower = [&](int frame) {
    return std::min(performer.in_room(frame, Point::LeftAnkle).y(),
                    performer.in_room(frame, Point::RightAnkle).y());
  };
  const float standing = performer.calibration.has_floor
                             ? sole.ankle_height()
                             : percentile(sampled(performer.frames(), lower), 0.25F);
  std::vector<float> ground(ankle.size(), 0);
  const Contact* last = nullptr;
  for (const Contact& contact : job.footing.contacts) {
    if (contact.part != foot || !performer.calibration.has_steps) continue;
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
std::vector<float> headings(const Solving& job, Bone foot, const Hold& hold) {
  const int frames = job.performer.frames();
  std::vector<float> free(frames);
  each_frame({0, frames}, [&](int frame) {
    const Vec3 ahead = (job.world(frame, foot) * Vec3::UnitX()).cross(Vec3::UnitY());
    const float heading = arctangent(ahead.x(), ahead.z());
    free[frame] = frame == 0 ? heading : free[frame - 1] + wrap_angle(heading - free[frame - 1]);
  });
  if (hold.firmness.empty()) return free;
  CurveFit<float> fit(frames, job.performer.calibration.cuts);
  for (int frame = 0; frame < frames; ++frame) {
    fit.add_goal(frame, 0, 1);  // The unknown is the turn away from `free`.
    if (frame > 0)
      fit.add_step(frame, free[frame - 1] - free[frame],
                   square(job.performer.fps() / 30) + hold.step_weight(frame, job.performer.fps()));
  }
  const std::vector<float> held = fit.solve();
  for (int frame = 0; frame < frames; ++frame)
    free[frame] += std::clamp(held[frame], -kAnklePlay, kAnklePlay);
  return free;
}

}  // namespace

void solve_foot(Solving& job, Side side) {
  hang_foot(job, side);
  const Performer& performer = job.performer;
  const int frames = performer.frames();
  const Bone bone = on(side, Bone::LeftFoot);
  const Sole sole(job.skeleton, side);
  std::vector<Vec3> ankle(frames);
  for (int frame = 0; frame < frames; ++frame)
    ankle[frame] = performer.in_room(frame, on(side, Point::LeftAnkle));
  const Hold& hold = job.footing.holds[index_of(side)];
  hold_still(ankle, hold, job.footing.fade_s, performer.fps());
  const std::vector<float> lift = lifts(job, bone, ankle, sole);
  const std::vector<float> heading = headings(job, bone, hold);

  const bool is_seen = is_foot_seen(performer, side);
  const int reach = performer.points.frames_in(kMomentSeconds);
  const float scale = performer.calibration.scale;
  std::vector<float> on_ground(frames);
  each_frame({0, frames}, [&](int frame) {
    const float speed =
        ground_length(ankle[std::min(frames - 1, frame + reach)] - ankle[std::max(0, frame - reach)]) *
        performer.fps() / static_cast<float>(2 * reach);
    on_ground[frame] = mix(kTrackedLift(lift[frame] / scale), kTiptoeLift(lift[frame] / scale),
                           is_seen ? hold.at(frame) : 1) *
                       kSlow(speed / scale) *
                       kShinUp((job.world(frame, parent_of(bone)) * Vec3::UnitY()).y());
  });
  blur(on_ground, kMomentSeconds / 2 * performer.fps());

  each_frame({0, frames}, [&](int frame) {
    Quat& foot = job.world(frame, bone);
    Quat& toes = job.world(frame, on(side, Bone::LeftToes)) = foot;
    // The blur never quite reaches either end.
    if (const float share = std::min(1.0F, 1.02F * on_ground[frame] - 1e-3F); share > 0) {
      const Quat flat = turn_about(Vec3::UnitY(), wrap_angle(heading[frame]));
      foot = blend(foot, flat * turn_about(Vec3::UnitX(), tiptoe_pitch(sole, lift[frame])), share);
      toes = blend(toes, flat, share);
    }
    // A foot behind a lying shin rests on its instep or side, and must not be turned flat.
    if ((foot * Vec3::UnitY()).y() > 0) sole.fit(sole.ankle_height() + lift[frame], true, foot, toes);
  });
}

}  // namespace posebake
