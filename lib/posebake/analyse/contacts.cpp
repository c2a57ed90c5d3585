#include "posebake/analyse/contacts.hpp"

#include "posebake/analyse/support.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"

namespace posebake {
namespace {

/// By the weight that a part bears, how firmly it rests.
constexpr Ramp kResting{0.1F, 0.4F};
/// Metres. A resting part that seems to get this far has shifted. That is looked for within each of these
/// seconds to either side, so that a quick shift does not loosen the whole stance around it.
constexpr Allowance kShift{0.008F, 5};
constexpr std::array kShiftReaches{0.12F, 0.8F};
/// By that shift, as a share of the allowance.
constexpr Ramp kUnshifted{2.4F, 1};
/// Metres above the ground up to which a part lies flat on it.
constexpr Allowance kFlat{0.004F, 1};

/// A heel may rise by this many times the noise of its ankle, and by at most this many metres.
constexpr float kHeelPlayPerNoise = 6;
constexpr float kMostHeelPlay = 0.04F;

/// Loosens the hold where the steps of a resting part add up to a real shift.
void release_shifts(std::vector<float>& firmness, const std::vector<Vec3>& track,
                    const std::vector<Vec3>& allowances, float reach_frames) {
  const int frames = size_of(track);
  const float keep = reach_frames / (1 + reach_frames);
  // The sum of the steps between a frame and its neighbour and beyond, as far as the part rests there.
  const auto add = [&](Vec3& sum, int frame, int neighbour) {
    sum = square(std::min(firmness[frame], firmness[neighbour])) *
          (keep * sum + track[frame] - track[neighbour]);
  };
  std::vector<Vec3> shifts(frames, Vec3::Zero());
  for (int frame = 1; frame < frames; ++frame) add(shifts[frame] = shifts[frame - 1], frame, frame - 1);
  Vec3 ahead = Vec3::Zero();
  for (int frame = frames - 2; frame >= 0; --frame) {
    add(ahead, frame, frame + 1);
    shifts[frame] -= ahead;
  }
  for (int frame = 0; frame < frames; ++frame)
    firmness[frame] *= kUnshifted(shifts[frame].cwiseQuotient(allowances[frame]).norm());
}

/// Also adds the part's contacts to `contacts`.
Hold hold_of(const Performer& performer, const Support& support, const std::vector<float>& weights,
             const FeetOptions& options, int cut_margin_frames, Contacts& contacts) {
  const int frames = performer.frames();
  Hold hold{std::vector<float>(frames)};
  for (int frame = 0; frame < frames; ++frame)
    hold.firmness[frame] = kResting((weights[frame] + weights[std::min(frame + 1, frames - 1)]) / 2);
  for (const int cut : performer.calibration.cuts) {
    const int margin = std::max(1, cut_margin_frames);
    std::fill(hold.firmness.begin() + std::max(0, cut - margin),
              hold.firmness.begin() + std::min(frames, cut + margin), 0.0F);
  }
  // The top of a jump is still for a moment too.
  hold.firmness = without_peaks(std::move(hold.firmness), performer.points.frames_in(2 * kMomentSeconds) / 2);
  if (std::ranges::max(hold.firmness) == 0) return {};

  std::vector<Vec3> track(frames);
  for (int frame = 0; frame < frames; ++frame) track[frame] = performer.in_room(frame, support.point);
  std::vector<Vec3> allowances = resting_noises(performer, support);
  for (Vec3& allowance : allowances) allowance = options.tolerance * kShift.of(performer, allowance);
  for (const float reach : kShiftReaches)
    release_shifts(hold.firmness, track, allowances, reach * performer.fps());

  std::vector<Vec3> held = track;
  hold_still(held, hold, options.fade_s, performer.fps());
  const float flat = kFlat.of(performer, resting_noise(performer, support.point)).y();
  for (const Vec3& place : held)
    hold.height.push_back(
        mix(support.height, place.y(), ease(flat, 1.5F * flat, place.y() - support.height)));
  for (const Span run : spans_where(frames, [&](int frame) { return hold.firmness[frame] == 1; })) {
    const float above = hold.height[run.begin] - support.height;
    if (run.length() > 1)
      contacts.push_back({support.part, run,
                          Vec3(held[run.begin].x(), hold.height[run.begin], held[run.begin].z()),
                          above > kRaisedHeel * performer.calibration.scale ? above : 0});
  }
  return hold;
}

}  // namespace

Footing find_footing(const Performer& performer, const FeetOptions& options, int cut_margin_frames) {
  const std::vector<Support> supports = supports_of(performer);
  const SupportWeights weights = find_support(performer, options.tolerance);
  const float heel_play = std::min(kMostHeelPlay * performer.calibration.scale,
                                   kHeelPlayPerNoise * resting_noise(performer, Point::LeftAnkle).y());
  Footing footing{.heel_play = heel_play, .fade_s = options.fade_s};
  footing.contacts = parallel_gather<Contact>(size_of(supports), [&](int index, Contacts& found) {
    if (supports[index].part == Bone::Head) return;
    Hold hold = hold_of(performer, supports[index], weights[index], options, cut_margin_frames, found);
    if (const auto limb = std::ranges::find(kLimbs, supports[index].point, &Limb::end); limb != kLimbs.end())
      footing.holds[limb - kLimbs.begin()] = std::move(hold);
  });
  return footing;
}

}  // namespace posebake
