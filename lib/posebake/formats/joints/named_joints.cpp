#include "posebake/formats/joints/named_joints.hpp"

#include <numeric>

#include "posebake/core/limits.hpp"

namespace posebake {

std::size_t NamedJoints::column_of(std::string_view name) {
  if (const auto known = columns_.find(name); known != columns_.end()) return known->second;
  if (size_of(columns_) == kMaxBones) fail("there are more joints than the limit of {}", kMaxBones);
  dump_.joint_names.resize(size());
  dump_.joint_names.emplace_back(name);
  if (!dump_.bodies.empty() && size_of(columns_) >= dump_.joint_count) {
    if (++late_ > kMaxLateJoints)
      fail("more joints than the limit of {} are not in the first frame", kMaxLateJoints);
    std::vector<int> columns(dump_.joint_count);
    std::iota(columns.begin(), columns.end(), 0);
    columns.push_back(-1);
    dump_.pick_joints(columns);
  }
  return columns_.emplace(name, size()).first->second;
}

void NamedJoints::complete(Sighting& sighting, std::size_t given) const {
  if (size() > kMaxJointsPerGiven * given)
    fail("this body has {} of the file's {} joints; the limit is one in {}", given, size(),
         kMaxJointsPerGiven);
  sighting.position.resize(size(), Vec3::Zero());
  if (!sighting.confidence.empty()) sighting.confidence.resize(size(), 0);
  if (!sighting.picture.empty()) sighting.picture.resize(size(), Vec3::Zero());
  if (!sighting.orientation.empty()) sighting.orientation.resize(size(), Quat(0, 0, 0, 0));
}

}  // namespace posebake
