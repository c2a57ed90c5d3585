#include "posebake/formats/joints/dump.hpp"

#include "posebake/core/limits.hpp"

namespace posebake {
namespace {

/// Appends an optional row. Where only some sightings have one, the others get `fill`.
template <class T>
void append_optional(Grid<T>& grid, const std::vector<T>& cells, const Grid<Vec3>& position, const T& fill) {
  if (cells.empty() && grid.empty()) return;
  if (grid.empty()) grid = Grid<T>(position.rows() - 1, position.columns(), fill);
  if (size_of(cells) == position.columns()) {
    grid.append(cells);
  } else {
    grid.append(std::vector<T>(position.columns(), fill));
  }
}

/// The mean over the joints that both have.
float pose_distance(std::span<const Vec3> a, std::span<const Vec3> b) {
  float sum = 0;
  float count = 0;
  for (std::size_t joint = 0; joint < std::min(a.size(), b.size()); ++joint) {
    if (!is_present(a[joint]) || !is_present(b[joint])) continue;
    sum += (a[joint] - b[joint]).norm();
    ++count;
  }
  return count > 0 ? sum / count : kMaxCoordinate;
}

}  // namespace

void Dump::begin_frame(double time) {
  if (size_of(times) == kMaxFrames) fail("there are more frames than the limit of {}", kMaxFrames);
  times.push_back(std::abs(time) < 1e300 ? time : kNoTime);
}

bool Dump::is_in_frame(const std::string& id) const {
  const auto found = body_of_id_.find(id);
  return found != body_of_id_.end() && bodies[found->second].frames.back() == size_of(times) - 1;
}

void Dump::continue_frame(const std::string& id, double time, double tolerance) {
  if (times.empty() || is_in_frame(id) || std::abs(time - times.back()) > tolerance) begin_frame(time);
}

void Dump::add(const std::string& id, const Sighting& sighting) {
  const int joints = size_of(sighting.position);
  if (bodies.empty()) joint_count = joints;
  if (joints != joint_count) fail("this body has {} joints, and those before it {}", joints, joint_count);
  if (joints > kMaxBones) fail("this body has {} joints; the limit is {}", joints, kMaxBones);
  if (is_in_frame(id)) fail("two bodies of one frame have the id {}", id);

  const auto [entry, is_new] = body_of_id_.try_emplace(id, bodies.size());
  if (is_new) {
    if (size_of(bodies) == kMaxBodies) fail("there are more body ids than the limit of {}", kMaxBodies);
    Body& body = bodies.emplace_back();
    body.id = id;
    body.position = Grid<Vec3>(joints);
    if (bodies.size() == 1) body.position.reserve(expected_frames);
  }
  Body& body = bodies[entry->second];
  body.frames.push_back(size_of(times) - 1);
  body.position.append(sighting.position);
  append_optional(body.confidence, sighting.confidence, body.position, kNoNumber);
  append_optional(body.picture, sighting.picture, body.position, Vec3(Vec3::Zero()));
  if (!sighting.hands.empty() && body.hands.empty())
    body.hands = Grid<Vec3>(body.position.rows() - 1, 2 * kHandPoints, Vec3::Zero());
  if (body.hands.columns() > 0)
    body.hands.append(sighting.hands.empty() ? std::vector<Vec3>(body.hands.columns(), Vec3::Zero())
                                             : sighting.hands);
  append_optional(body.quaternions, sighting.orientation, body.position, Quat(0, 0, 0, 0));
  add_face(id, sighting.face);
}

void Dump::add_face(const std::string& id, FaceSighting face) {
  if (face.empty()) return;
  face.frame = size_of(times) - 1;
  faces[id].push_back(std::move(face));
}

void Dump::add_anonymous(const std::vector<Sighting>& sightings) {
  if (size_of(sightings) > kMaxBodiesInFrame)
    fail("a frame has more bodies than the limit of {}", kMaxBodiesInFrame);
  // Closest pairs first. A body that has been away is a worse match, so that one person keeps one id.
  std::vector<std::tuple<float, std::size_t, std::size_t>> pairs;
  for (std::size_t known = 0; known < bodies.size(); ++known) {
    const Body& body = bodies[known];
    const float absence =
        std::min(2.0F, 1 + 0.1F * static_cast<float>(size_of(times) - 2 - body.frames.back()));
    for (std::size_t seen = 0; seen < sightings.size(); ++seen) {
      pairs.emplace_back(
          absence * pose_distance(body.position.row(body.position.rows() - 1), sightings[seen].position),
          known, seen);
    }
  }
  std::ranges::sort(pairs);
  std::vector<bool> placed(sightings.size());
  for (const auto& [distance, known, seen] : pairs) {
    if (placed[seen] || is_in_frame(bodies[known].id)) continue;
    add(bodies[known].id, sightings[seen]);
    placed[seen] = true;
  }
  for (std::size_t seen = 0; seen < sightings.size(); ++seen) {
    if (!placed[seen]) add(std::to_string(bodies.size() + 1), sightings[seen]);
  }
}

void Dump::pick_joints(const std::vector<int>& columns) {
  joint_count = size_of(columns);
  for (Body& body : bodies) {
    body.position = body.position.picked(columns, Vec3::Zero());
    if (!body.confidence.empty()) body.confidence = body.confidence.picked(columns, 0);
    if (!body.picture.empty()) body.picture = body.picture.picked(columns, Vec3::Zero());
    if (!body.quaternions.empty()) body.quaternions = body.quaternions.picked(columns, Quat(0, 0, 0, 0));
  }
}

Note cut_short(long line) {
  return warning("read", "cut_short",
                 fmt::format("line {} is cut short, so the last frame is left out", line));
}

}  // namespace posebake
