#include "posebake/kinematics/retime.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/kinematics/hand_pose.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

int checked_length(double frames) {
  if (frames > kMaxFrames) fail("the motion would have {:.0f} frames; the limit is {}", frames, kMaxFrames);
  return std::max(1, nearest_int(frames));
}

/// A place between two frames.
struct Between {
  Between(const FrameMap& map, int frame, int last) {
    const double place = std::clamp<double>(map.first + frame * map.step, 0, last);
    before = static_cast<int>(place + Timeline::kRounding);
    share = static_cast<float>(place - before);
  }

  bool is_on_frame() const { return share < 1e-5F; }

  int before;
  float share;
};

float value_between(float a, float b, float share) { return a + share * (b - a); }
Vec3 value_between(const Vec3& a, const Vec3& b, float share) { return mix(a, b, share); }
Quat value_between(const Quat& a, const Quat& b, float share) { return slerp(a, b, share); }
Footprint value_between(const Footprint& a, const Footprint& b, float share) {
  return {mix(a.place, b.place, share), wrap_angle(a.heading + share * wrap_angle(b.heading - a.heading))};
}

template <class T>
void sample_channel(std::vector<T>& to, const std::vector<T>& from, const FrameMap& map) {
  to.reserve(map.frames);
  for (int frame = 0; frame < map.frames; ++frame) {
    const Between at(map, frame, size_of(from) - 1);
    to.push_back(at.is_on_frame() ? from[at.before]
                                  : value_between(from[at.before], from[at.before + 1], at.share));
  }
}

template <class T>
void sample_channel(Channels<T>& to, const Channels<T>& from, const FrameMap& map) {
  to = Channels<T>(0, from.count(), from(0, 0));
  parallel_for(from.count(), [&](int channel) { sample_channel(to[channel], from[channel], map); });
}

template <class T>
void append_channel(std::vector<T>& to, const std::vector<T>& from) {
  to.insert(to.end(), from.begin(), from.end());
}

template <class T>
void append_channel(Channels<T>& to, const Channels<T>& from) {
  for (int channel = 0; channel < to.count(); ++channel) append_channel(to[channel], from[channel]);
}

/// Gives the face these channels, and a gaze if asked. What it lacked is at rest.
void widen_face(Motion& motion, const std::vector<std::string>& names, bool with_gaze) {
  Channels<float> wide(motion.frames(), size_of(names), 0);
  for (int channel = 0; channel < motion.expression.count(); ++channel) {
    const auto place = std::ranges::find(names, motion.expression_names[channel]) - names.begin();
    wide[place] = std::move(motion.expression[channel]);
  }
  motion.expression = std::move(wide);
  motion.expression_names = names;
  if (with_gaze) motion.gaze.resize(motion.frames(), Quat::Identity());
}

/// A contact has the new frames that lie within it. One that reaches an end of the motion lasts while that
/// pose is held.
Contacts sample_contacts(const Motion& motion, const FrameMap& map) {
  const Timeline places{map.first, map.step};
  Contacts contacts;
  for (Contact contact : motion.contacts) {
    const auto [begin, end] = contact.frames;
    const double first = begin == 0 ? 0 : std::ceil(places.frame_at(begin) - Timeline::kRounding);
    const double last =
        end == motion.frames() ? map.frames : std::floor(places.frame_at(end - 1) + Timeline::kRounding);
    contact.frames = Span{nearest_int(first), nearest_int(last) + 1}.within({0, map.frames});
    if (contact.frames.length() > 0) contacts.push_back(contact);
  }
  return contacts;
}

Motion sample_motion(const Motion& motion, const FrameMap& map) {
  Motion result(static_cast<const MotionHeader&>(motion));
  for_each_channel(result, motion, [&](auto& to, const auto& from) {
    if (!from.empty()) sample_channel(to, from, map);
  });
  result.contacts = sample_contacts(motion, map);
  return result;
}

/// Plays the loop for as many rounds as the map reaches into.
Motion sample_loop(const Motion& loop, const Vec3& shift, FrameMap map) {
  const auto round_at = [&](double place) { return nearest_int(std::floor(place / loop.frames())); };
  const auto round_of = [&](int round) {
    Motion moved = loop;
    translate(moved, static_cast<float>(round) * shift);
    return moved;
  };
  const int first = round_at(map.first);
  Motion rounds = round_of(first);
  for (int round = first + 1; round <= round_at(std::ceil(map.first + (map.frames - 1) * map.step)); ++round)
    append(rounds, round_of(round));
  map.first -= first * loop.frames();
  return sample_motion(rounds, map);
}

}  // namespace

Motion retime(const Motion& motion, const FrameMap& map) {
  checked_length(map.frames);
  Motion result =
      motion.loop_shift ? sample_loop(motion, *motion.loop_shift, map) : sample_motion(motion, map);
  result.fps = motion.fps / map.step;
  result.timeline = {motion.timeline.number_at(map.first), motion.timeline.step * map.step};
  const bool is_one_round = std::abs(map.frames * map.step - motion.frames()) < Timeline::kRounding;
  result.loop_shift = is_one_round ? motion.loop_shift : std::nullopt;
  return result;
}

void crop(Motion& motion, Span frames) {
  if (frames != Span{0, motion.frames()}) motion = retime(motion, frames);
}

Motion resampled(const Motion& motion, double fps) {
  const int frames = checked_length(motion.frames() * fps / motion.fps);
  const double step = motion.loop_shift ? static_cast<double>(motion.frames()) / frames : motion.fps / fps;
  Motion result = retime(motion, FrameMap{0, step, frames});
  result.fps = fps;
  return result;
}

void append(Motion& motion, const Motion& next) {
  if (motion.expression_names != next.expression_names || motion.gaze.empty() != next.gaze.empty()) {
    std::vector<std::string> names = motion.expression_names;
    for (const std::string& name : next.expression_names) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    if (motion.expression.empty() && motion.gaze.empty()) motion.face_format = next.face_format;
    const bool has_gaze = !motion.gaze.empty() || !next.gaze.empty();
    Motion widened = next;
    for (Motion* side : {&motion, &widened}) widen_face(*side, names, has_gaze);
    return append(motion, widened);
  }
  const int seam = motion.frames();
  checked_length(static_cast<double>(seam) + next.frames());
  for_each_channel(motion, next, [](auto& to, const auto& from) { append_channel(to, from); });
  motion.loop_shift.reset();
  for (Contact contact : next.contacts) {
    contact.frames = {contact.frames.begin + seam, contact.frames.end + seam};
    const auto latest = contact.frames.begin > seam
                            ? motion.contacts.rend()
                            : std::find_if(motion.contacts.rbegin(), motion.contacts.rend(),
                                           [&](const Contact& other) { return other.part == contact.part; });
    if (latest != motion.contacts.rend() && latest->frames.end == seam) {
      latest->frames.end = contact.frames.end;
    } else {
      motion.contacts.push_back(contact);
    }
  }
}

void translate(Motion& motion, const Vec3& by) {
  for (Vec3& hips : motion.hips) hips += by;
  for (Footprint& root : motion.root_path) root.place += by;
  for (Contact& contact : motion.contacts) contact.place += by;
}

void prepend_t_pose(Motion& motion) {
  key_held_fingers(motion);
  Motion result = retime(motion, Span{-1, 0});
  result.hips.front() = motion.skeleton.offset[Bone::Hips];
  result.rotation.fill(0, Quat::Identity());
  result.expression.fill(0, 0);
  std::ranges::fill(result.gaze, Quat::Identity());
  std::ranges::fill(result.root_path, Footprint());
  result.contacts.clear();
  append(result, motion);
  motion = std::move(result);
}

}  // namespace posebake
