#include "posebake/clean/feet.hpp"

#include "posebake/clean/floor.hpp"
#include "posebake/clean/smooth.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/contacts.hpp"
#include "posebake/kinematics/point_tree.hpp"
#include "posebake/kinematics/smoother.hpp"

namespace posebake {
namespace {

std::vector<Contact> pin_foot(Capture& capture, Side side, const FeetOptions& options) {
  const Point ankle = on(side, Point::LeftAnkle);
  const float scale = body_scale(capture);
  Vec3 noise = ankle_doubt(capture, side);
  // Depth that was pieced together from the feet is a poor witness against them.
  if (capture.traits.travel == Travel::NoDepth) noise.z() *= 3;
  const Footing footing{capture.fps, scale, kAnkleHeight * scale, noise, options.tolerance};
  std::vector<Vec3> track(capture.frames());
  for (int frame = 0; frame < capture.frames(); ++frame) track[frame] = capture.at(frame, ankle);
  std::vector<Contact> contacts;
  for (const Span shot : capture.shots()) {
    for (const Contact& contact : find_contacts(track, shot, footing)) contacts.push_back(contact);
  }

  // The correction is exact within a contact, and dies away on both sides of it.
  Smoother<Lanes> correction(capture.frames());
  const float fade = options.fade_s * static_cast<float>(capture.fps);
  std::ranges::fill(correction.drag, Lanes::Constant(square(fade)));
  std::ranges::fill(correction.stiffness, Lanes::Constant(0.1F * square(square(fade))));
  correction.release(capture.cuts);
  const float flat = footing.standing_height + 0.004F * scale + 2 * footing.noise.y();
  for (Contact& contact : contacts) {
    if (contact.place.y() < flat) contact.place.y() = footing.standing_height;  // Else it is on tiptoe.
    for (int frame = contact.frames.begin; frame < contact.frames.end; ++frame) {
      correction.value[frame] = to_lanes(contact.place - track[frame]);
      correction.trust[frame] = 1e12F;
    }
  }
  const std::vector<Lanes>& moves = correction.solve();
  for (const Point point : branch(capture, ankle)) {
    for (int frame = 0; frame < capture.frames(); ++frame) capture.at(frame, point) += to_vec3(moves[frame]);
  }
  return contacts;
}

}  // namespace

Vec3 ankle_doubt(const Capture& capture, Side side) {
  const Vec3& noise = capture.noise[on(side, Point::LeftAnkle)];
  // A tracker that shakes at all also wanders, more slowly than its noise can be measured.
  return is_clean(capture) ? noise : Vec3(noise.cwiseMax(0.005F * body_scale(capture)));
}

void pin_feet(Capture& capture, const FeetOptions& options, Notes& notes) {
  if (!options.enabled || !capture.grounded) return;
  PerSide<std::vector<Contact>> found;
  for (const Side side : kSides) found[side] = pin_foot(capture, side, options);
  lift_out_of_floor(capture);

  capture.contacts.assign(capture.frames(), {});
  Note note{"feet", "contacts", "", 0};
  for (const Side side : kSides) {
    for (const Contact& contact : found[side]) {
      for (int frame = contact.frames.begin; frame < contact.frames.end; ++frame)
        capture.contacts[frame][side] = true;
      note.frames.push_back(contact.frames);
      ++note.count;
    }
  }
  note.frames = merged(std::move(note.frames));
  note.text = counted(note.count, "foot contact") + " planted";
  notes.push_back(std::move(note));
}

}  // namespace posebake
