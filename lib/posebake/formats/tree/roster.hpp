// Puts bodies into a dump's frames, whether they come frame by frame, track by track or in any order.
#pragma once

#include <map>

#include "posebake/formats/joints/named_joints.hpp"

namespace posebake {

class Roster {
 public:
  Roster() = default;
  Roster(const Roster&) = delete;
  Roster& operator=(const Roster&) = delete;

  /// Within a track, or with `is_unordered`, bodies wait under their time until finish().
  void begin_frame(double time, bool is_unordered = false);
  /// `id` may be empty, and so may `names`. Named joints are put in the order of the dump's.
  void add(const std::string& id, Sighting& sighting, const std::vector<std::string_view>& names = {});
  /// A face without a body. It is dropped unless the dump has at most one person so far.
  void add_face(FaceSighting face);
  void end_frame();

  /// Until end_track(), the frames are one person's, and those without a time count from 0.
  void begin_track(std::string id);
  void end_track() { track_.clear(); }
  bool is_in_track() const { return !track_.empty(); }
  bool has_named_joints() const { return named_.size() > 0; }

  int frames() const { return size_of(dump.times) + size_of(waiting_); }
  void finish();

  Dump dump;

 private:
  using Waiting = std::vector<std::pair<std::string, Sighting>>;

  void order_by_name(Sighting& sighting, const std::vector<std::string_view>& names);
  void complete(Sighting& sighting) const;

  NamedJoints named_{dump};
  std::vector<Sighting> anonymous_;
  std::map<double, Waiting> waiting_;
  Waiting* open_ = nullptr;  ///< Null where bodies go straight into the dump.
  std::string track_;
  double track_frames_ = 0;
};

}  // namespace posebake
