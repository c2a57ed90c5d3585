#include "posebake/formats/tree/roster.hpp"

namespace posebake {

void Roster::begin_frame(double time, bool is_unordered) {
  if (!is_unordered && !is_in_track()) return dump.begin_frame(time);
  open_ = &waiting_[std::isfinite(time) ? time : track_frames_];
  ++track_frames_;
  if (size_of(waiting_) > kMaxFrames) fail("there are more frames than the limit of {}", kMaxFrames);
}

void Roster::begin_track(std::string id) {
  track_ = std::move(id);
  track_frames_ = 0;
}

void Roster::add(const std::string& id, Sighting& sighting, const std::vector<std::string_view>& names) {
  if (!names.empty()) order_by_name(sighting, names);
  if (open_ != nullptr) {
    open_->emplace_back(is_in_track() ? track_ : id, sighting);
  } else if (id.empty()) {
    anonymous_.push_back(sighting);
  } else {
    complete(sighting);
    dump.add(id, sighting);
  }
  if ((open_ != nullptr ? size_of(*open_) : size_of(anonymous_)) > kMaxBodiesInFrame)
    fail("a frame has more bodies than the limit of {}", kMaxBodiesInFrame);
}

void Roster::add_face(FaceSighting face) {
  if (open_ == nullptr && dump.bodies.size() <= 1)
    dump.add_face(dump.bodies.empty() ? "1" : dump.bodies.front().id, std::move(face));
}

void Roster::order_by_name(Sighting& sighting, const std::vector<std::string_view>& names) {
  if (has_named_joints() && std::ranges::equal(dump.joint_names, names)) return;
  std::vector<std::size_t> columns;
  columns.reserve(names.size());
  for (const std::string_view name : names) columns.push_back(named_.column_of(name));
  const Sighting given = sighting;
  std::ranges::fill(sighting.position, Vec3::Zero());
  std::ranges::fill(sighting.orientation, Quat(0, 0, 0, 0));
  std::ranges::fill(sighting.picture, Vec3::Zero());
  named_.complete(sighting, columns.size());
  for (std::size_t joint = 0; joint < columns.size(); ++joint) {
    sighting.position[columns[joint]] = given.position[joint];
    if (!given.confidence.empty()) sighting.confidence[columns[joint]] = given.confidence[joint];
    if (!given.picture.empty()) sighting.picture[columns[joint]] = given.picture[joint];
    if (!given.orientation.empty()) sighting.orientation[columns[joint]] = given.orientation[joint];
  }
}

/// A later body may have named more joints.
void Roster::complete(Sighting& sighting) const {
  if (sighting.position.size() < named_.size()) named_.complete(sighting, sighting.position.size());
}

void Roster::end_frame() {
  for (Sighting& sighting : anonymous_) complete(sighting);
  if (!anonymous_.empty()) dump.add_anonymous(anonymous_);
  anonymous_.clear();
  open_ = nullptr;
}

void Roster::finish() {
  for (auto& [number, bodies] : waiting_) {
    dump.begin_frame(number);
    try {
      for (auto& [id, sighting] : bodies) add(id, sighting);
      end_frame();
    } catch (const Error& error) {
      fail("frame {}: {}", number, error.what());
    }
    bodies = {};
  }
  waiting_.clear();
}

}  // namespace posebake
