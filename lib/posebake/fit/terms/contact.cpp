#include "posebake/fit/terms/contact.hpp"

#include "posebake/fit/curve_fit.hpp"

namespace posebake {
namespace {

/// Against 1 for a correction of zero. It is large enough to be exact in a float.
constexpr float kContactWeight = 1e12F;
/// The share of stiffness in the fade, which rounds its corners.
constexpr float kRounding = 0.1F;

}  // namespace

void hold_in_contacts(std::vector<Vec3>& track, const Contacts& contacts, Bone part, float fade_frames) {
  if (std::ranges::find(contacts, part, &Contact::part) == contacts.end()) return;
  CurveFit<Lanes> fit(size_of(track));
  fit.add_smoothness(square(fade_frames), kRounding * square(square(fade_frames)));
  for (int frame = 0; frame < size_of(track); ++frame) fit.add_goal(frame, Lanes::Zero(), Lanes::Ones());
  for (const Contact& contact : contacts) {
    for (int frame = contact.frames.begin; contact.part == part && frame < contact.frames.end; ++frame)
      fit.add_goal(frame, to_lanes(contact.place - track[frame]), Lanes::Constant(kContactWeight));
  }
  const std::vector<Lanes> corrections = fit.solve();
  for (int frame = 0; frame < size_of(track); ++frame) track[frame] += to_vec3(corrections[frame]);
}

}  // namespace posebake
