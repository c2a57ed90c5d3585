#include "posebake/fit/terms/contact.hpp"

#include "posebake/fit/curve_fit.hpp"

namespace posebake {
namespace {

/// Against 1 for a correction of zero. It is large enough to be exact in a float.
constexpr float kContactWeight = 1e12F;
/// The share of stiffness in the fade, which rounds its corners.
constexpr float kRounding = 0.1F;

/// Frames of a contact that hold the correction's value and slope at the edge of a gap.
constexpr int kEdge = 2;

}  // namespace

// The correction is known within a contact, so each gap between two is a small fit of its own.
void hold_in_contacts(std::vector<Vec3>& track, const Contacts& contacts, Bone part, float fade_frames) {
  if (std::ranges::find(contacts, part, &Contact::part) == contacts.end()) return;
  const int frames = size_of(track);
  const std::vector<bool> rests = resting_frames(contacts, part, frames);
  std::vector<Vec3> held = track;
  for (const Contact& contact : contacts) {
    if (contact.part == part)
      std::fill(held.begin() + contact.frames.begin, held.begin() + contact.frames.end, contact.place);
  }
  for (const Span gap : spans_where(frames, [&](int frame) { return !rests[frame]; })) {
    const Span span{std::max(0, gap.begin - kEdge), std::min(frames, gap.end + kEdge)};
    CurveFit<Lanes> fit(span.length());
    fit.add_smoothness(square(fade_frames), kRounding * square(square(fade_frames)));
    for (int frame = span.begin; frame < span.end; ++frame)
      fit.add_goal(frame - span.begin, to_lanes(held[frame] - track[frame]),
                   Lanes::Constant(rests[frame] ? kContactWeight : 1));
    const std::vector<Lanes> corrections = fit.solve();
    for (int frame = gap.begin; frame < gap.end; ++frame)
      held[frame] += to_vec3(corrections[frame - span.begin]);
  }
  track = std::move(held);
}

}  // namespace posebake
