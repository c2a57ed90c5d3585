#include "posebake/formats/face/mesh_joints.hpp"

#include <numeric>

#include "posebake/core/text.hpp"

namespace posebake {
namespace {

constexpr int kHolisticBodyPoints = 33;
constexpr std::array kMeshSizes{kFaceMeshPoints, kFaceMeshPointsWithIrises};

std::vector<int> named_mesh_joints(const Dump& dump) {
  std::vector<int> joints;
  for (int joint = 0; joint < std::min(size_of(dump.joint_names), dump.joint_count); ++joint) {
    if (lowercase(dump.joint_names[joint]).starts_with("face")) joints.push_back(joint);
  }
  return std::ranges::count(kMeshSizes, size_of(joints)) > 0 ? joints : std::vector<int>();
}

std::vector<int> counted_mesh_joints(int joint_count) {
  for (const int points : kMeshSizes) {
    if (joint_count != points && joint_count != kHolisticBodyPoints + points + 2 * kHandPoints) continue;
    std::vector<int> joints(points);
    std::iota(joints.begin(), joints.end(), joint_count == points ? 0 : kHolisticBodyPoints);
    return joints;
  }
  return {};
}

void add_meshes(const Body& body, const std::vector<int>& joints, std::vector<FaceSighting>& faces) {
  std::vector<FaceSighting> scored = std::exchange(faces, {});
  for (int row = 0; row < size_of(body.frames); ++row) {
    const int frame = body.frames[row];
    const auto own = std::ranges::lower_bound(scored, frame, {}, &FaceSighting::frame);
    faces.push_back(own != scored.end() && own->frame == frame ? *own : FaceSighting{.frame = frame});
    faces.back().set_mesh(size_of(joints), [&](int index) { return body.position(row, joints[index]); });
  }
}

}  // namespace

void take_face_meshes(Dump& dump) {
  const std::vector<int> named = named_mesh_joints(dump);
  const std::vector<int> joints = named.empty() ? counted_mesh_joints(dump.joint_count) : named;
  if (joints.empty()) return;
  for (const Body& body : dump.bodies) add_meshes(body, joints, dump.faces[body.id]);
  if (size_of(joints) == dump.joint_count) dump.bodies.clear();
  if (named.empty() || dump.bodies.empty() || size_of(dump.joint_names) != dump.joint_count) return;
  // They have been used, so they are no unknown joints.
  std::vector<int> kept;
  std::vector<std::string> names;
  for (int joint = 0; joint < dump.joint_count; ++joint) {
    if (std::ranges::binary_search(named, joint)) continue;
    kept.push_back(joint);
    names.push_back(dump.joint_names[joint]);
  }
  dump.pick_joints(kept);
  dump.joint_names = std::move(names);
}

}  // namespace posebake
