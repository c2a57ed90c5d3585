#include "posebake/fit/hold.hpp"

#include "posebake/fit/curve_fit.hpp"
#include "posebake/fit/scales.hpp"

namespace posebake {
namespace {

/// The share of stiffness in the fade, which rounds its corners.
constexpr float kRounding = 0.1F;

/// It grows without a jump to a weight that is exact in a float, so a contact is only the end of a scale.
float odds_squared(float firmness) { return square(firmness) / (square(1 - firmness) + 1e-9F); }

}  // namespace

float Hold::step_weight(int frame, float fps) const {
  return frame == 0 ? 0 : square(2 * kMomentSeconds * fps) * odds_squared(std::min(at(frame - 1), at(frame)));
}

Footing footing_of(Contacts contacts, int frames, float fade_s) {
  Footing footing{.contacts = std::move(contacts), .fade_s = fade_s};
  for (const Contact& contact : footing.contacts) {
    const auto limb = std::ranges::find(kLimbs, contact.part, &Limb::extremity);
    if (limb == kLimbs.end()) continue;
    auto& [firmness, height] = footing.holds[limb - kLimbs.begin()];
    firmness.resize(frames);
    height.resize(frames);
    std::fill_n(firmness.begin() + contact.frames.begin, contact.frames.length(), 1.0F);
    std::fill_n(height.begin() + contact.frames.begin, contact.frames.length(), contact.place.y());
  }
  return footing;
}

void hold_still(std::vector<Vec3>& track, const Hold& hold, float fade_s, float fps) {
  if (hold.firmness.empty()) return;
  const int frames = size_of(track);
  // Axis by axis, since all at once would be the peak of a long take's memory.
  CurveFit<float> fit(frames);
  for (int axis = 0; axis < 3; ++axis) {
    fit.add_smoothness(square(fade_s * fps), kRounding * square(square(fade_s * fps)));
    for (int frame = 0; frame < frames; ++frame) {
      fit.add_goal(frame, 0, 1);
      if (hold.at(frame) == 0) continue;
      fit.add_step(frame, track[std::max(0, frame - 1)][axis] - track[frame][axis],
                   hold.step_weight(frame, fps));
      if (axis == 1 && !hold.height.empty())
        fit.add_goal(frame, hold.height[frame] - track[frame].y(), odds_squared(hold.at(frame)));
    }
    const std::vector<float> corrections = fit.solve();
    for (int frame = 0; frame < frames; ++frame) {
      const bool stays = frame > 0 && std::min(hold.at(frame - 1), hold.at(frame)) == 1;
      track[frame][axis] = stays ? track[frame - 1][axis] : track[frame][axis] + corrections[frame];
    }
  }
}

}  // namespace posebake
