#include "posebake/kinematics/timeline.hpp"

#include <functional>
#include <numeric>

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

int checked_length(double frames) {
  if (frames > kMaxFrames) fail("the motion would have {:.0f} frames; the limit is {}", frames, kMaxFrames);
  return std::max(1, nearest_int(frames));
}

void copy_frame(const Motion& from, int source, Motion& to, int target) {
  to.hips[target] = from.hips[source];
  std::ranges::copy(from.rotation.row(source), to.rotation.row(target).begin());
}

/// The contacts with their frames as `moved` gives them, without those that fall outside `kept`.
template <class Move>
Contacts retimed(Contacts contacts, Span kept, const Move& moved) {
  for (Contact& contact : contacts) {
    const Span span = moved(contact.frames);
    contact.frames = {std::max(span.begin, kept.begin), std::min(span.end, kept.end)};
  }
  std::erase_if(contacts, [](const Contact& contact) { return contact.frames.length() <= 0; });
  return contacts;
}

}  // namespace

Motion resampled(const Motion& motion, double fps) {
  Motion result(motion.skeleton, fps, checked_length(motion.frames() * fps / motion.fps));
  const int last = motion.frames() - 1;
  parallel_frames(result.frames(), [&](int frame) {
    const double place = std::min<double>(frame * motion.fps / fps, last);
    const int before = static_cast<int>(place + 1e-6);
    const auto t = static_cast<float>(place - before);
    copy_frame(motion, before, result, frame);
    if (t < 1e-5F) return;
    result.hips[frame] = mix(motion.hips[before], motion.hips[before + 1], t);
    for (const Bone bone : motion.skeleton.bones()) {
      result.rotation(frame, bone) =
          slerp(motion.rotation(before, bone), motion.rotation(before + 1, bone), t);
    }
  });
  const double ratio = fps / motion.fps;
  result.contacts = retimed(motion.contacts, {0, result.frames()}, [&](Span span) {
    return Span{static_cast<int>(std::ceil(span.begin * ratio - 1e-6)),
                span.end > last ? result.frames() : static_cast<int>((span.end - 1) * ratio + 1e-6) + 1};
  });
  return result;
}

void hold_ends(Motion& motion, int before, int after) {
  if (before == 0 && after == 0) return;
  Motion result(motion.skeleton, motion.fps,
                checked_length(static_cast<double>(motion.frames()) + before + after));
  for (int frame = 0; frame < result.frames(); ++frame) {
    copy_frame(motion, std::clamp(frame - before, 0, motion.frames() - 1), result, frame);
  }
  result.contacts = retimed(motion.contacts, {0, result.frames()}, [&](Span span) {
    return Span{span.begin == 0 ? 0 : span.begin + before,
                span.end == motion.frames() ? result.frames() : span.end + before};
  });
  motion = std::move(result);
}

void key_held_fingers(Motion& motion) {
  if (motion.held_fingers.empty()) return;
  Grid<Quat> all(motion.frames(), kBoneCount, Quat::Identity());
  for (int frame = 0; frame < motion.frames(); ++frame) {
    for (const Bone bone : kAllBones) all(frame, bone) = motion.local(frame, bone);
  }
  motion.rotation = std::move(all);
  motion.skeleton.has_fingers = true;
  motion.held_fingers.clear();
}

void prepend_t_pose(Motion& motion) {
  key_held_fingers(motion);
  std::vector<Footprint> path = std::move(motion.root_path);
  hold_ends(motion, 1, 0);
  if (!path.empty()) path.insert(path.begin(), Footprint());
  motion.root_path = std::move(path);
  copy_frame(Motion(motion.skeleton, motion.fps, 1), 0, motion, 0);
  motion.contacts = retimed(motion.contacts, {1, motion.frames()}, std::identity());
}

void crop(Motion& motion, Span range) {
  motion.hips = {motion.hips.begin() + range.begin, motion.hips.begin() + range.end};
  motion.contacts = retimed(motion.contacts, {0, range.length()}, [&](Span span) {
    return Span{span.begin - range.begin, span.end - range.begin};
  });
  motion.rotation.crop(range.begin, range.end);
}

void mirror(Motion& motion) {
  const Skeleton original = motion.skeleton;
  for (const Bone bone : kAllBones) {
    motion.skeleton.offset[bone] = mirrored(original.offset[mirrored(bone)]);
    motion.skeleton.tip[bone] = mirrored(original.tip[mirrored(bone)]);
  }
  if (motion.loop_shift) motion.loop_shift = mirrored(*motion.loop_shift);
  for (Contact& contact : motion.contacts) {
    contact.part = mirrored(contact.part);
    contact.place = mirrored(contact.place);
  }
  parallel_frames(motion.frames(), [&](int frame) {
    motion.hips[frame] = mirrored(motion.hips[frame]);
    for (Quat& turn : motion.rotation.row(frame)) turn = mirrored(turn);
    for (const Bone bone : motion.skeleton.bones()) {
      if (side_of(bone) != Side::Left) continue;
      std::swap(motion.rotation(frame, bone), motion.rotation(frame, mirrored(bone)));
    }
  });
}

void append(Motion& motion, const Motion& next, const Vec3& shift) {
  const int seam = motion.frames();
  checked_length(static_cast<double>(seam) + next.frames());
  for (int frame = 0; frame < next.frames(); ++frame) {
    motion.hips.emplace_back(next.hips[frame] + shift);
    motion.rotation.append(next.rotation.row(frame));
  }
  for (Contact contact : next.contacts) {
    const auto before = std::ranges::find_if(motion.contacts, [&](const Contact& other) {
      return other.part == contact.part && other.frames.end == seam && contact.frames.begin == 0;
    });
    contact.frames = {contact.frames.begin + seam, contact.frames.end + seam};
    contact.place += shift;
    if (before != motion.contacts.end()) {
      before->frames.end = contact.frames.end;
    } else {
      motion.contacts.push_back(contact);
    }
  }
}

void drop_fingers(Motion& motion) {
  std::vector<int> body(kBodyBoneCount);
  std::iota(body.begin(), body.end(), 0);
  motion.rotation = motion.rotation.picked(body, Quat::Identity());
  motion.skeleton.has_fingers = false;
}

}  // namespace posebake
