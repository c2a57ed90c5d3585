#include "posebake/formats/joints/dump.hpp"

#include "posebake/core/limits.hpp"

namespace posebake {

void Dump::begin_frame() {
  if (++frame_count > kMaxFrames) fail("there are more frames than the limit of {}", kMaxFrames);
}

void Dump::add(const std::string& id, const Sighting& sighting) {
  const int joints = size_of(sighting.position);
  if (bodies.empty()) joint_count = joints;
  if (joints != joint_count) fail("this body has {} joints, and those before it {}", joints, joint_count);

  const auto [entry, is_new] = body_of_id_.try_emplace(id, bodies.size());
  if (is_new) {
    Body& body = bodies.emplace_back();
    body.id = id;
    body.position = Grid<Vec3>(joints);
    if (bodies.size() == 1) body.position.reserve(expected_frames);
  }
  Body& body = bodies[entry->second];
  body.frames.push_back(frame_count - 1);
  body.position.append(sighting.position);
}

}  // namespace posebake
