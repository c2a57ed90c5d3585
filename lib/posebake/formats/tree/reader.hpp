// What a tree means: its joints or SMPL's parameters, its times and its people.
#pragma once

#include <set>

#include "posebake/formats/smpl/parameters.hpp"
#include "posebake/formats/tree/face.hpp"
#include "posebake/formats/tree/joints.hpp"
#include "posebake/formats/tree/roster.hpp"

namespace posebake {

/// The take that a whole tree holds: a bare array, a list of frames, or an object of arrays, of frames or of
/// tracks. If it holds SMPL's parameters, the dump is `posed`. Throws if it holds no body.
Dump read_tree(Value root, const ReadOptions& options, Notes& notes);

/// The same for a take that comes in pieces. It keeps nothing of a piece's tree.
class TreeReader {
 public:
  explicit TreeReader(ReadOptions options);

  void add_take(Value take);
  /// An item of a list of frames. It may turn out to be one body of a frame, or a whole track.
  void add_item(Value item);
  /// Members of the object that holds the take. Numbered ones are frames or tracks, and others tell of the
  /// take.
  void add_members(Value object);
  /// What one file of a folder holds, which is one frame.
  void add_file(Value frame, double number);
  /// Frees what was copied of the last piece.
  void end_piece() { copies_.clear(); }

  int frames() const { return roster_.frames(); }
  /// `container` is for the error if there is no body, as in "is JSON, but".
  Dump finish(std::string_view container, Notes& notes);

 private:
  /// Where the body is in some fields, and the sizes of the axes before one body's.
  struct Lead {
    TreeKey key = TreeKey::Other;
    ArrayShape sizes;
  };
  enum class Holds : std::uint8_t { Unknown, Joints, Parameters };

  Fields fields_of(Value value, bool may_hold_frames);
  Lead lead_of(Fields& fields);
  bool prefers_parameters(const Fields& fields);
  void find_world_joints(Fields& fields);
  bool is_track(Fields& fields);
  double time_of(const Fields& fields, double number);

  void read_facts(const Fields& fields, bool is_frame);
  void read_take(Fields fields);
  void read_track(const Fields& fields, std::string id);
  void read_rows(const Fields& fields, const Lead& lead);
  void read_frame(Fields& fields, double number);
  void read_bodies(const Fields& frame);
  void read_people(const Fields& fields, TreeKey key, std::size_t axes, std::string id,
                   bool has_company = false);
  void read_face_alone(const Fields& fields);
  void leave_out(std::string_view name);

  ReadOptions options_;
  Roster roster_;
  JointsReader joints_;
  FaceReader face_;
  SmplReader smpl_;
  ValueTree copies_;
  Holds holds_ = Holds::Unknown;
  std::set<std::string, std::less<>> left_out_;
  std::string found_by_shape_;  ///< The name of the joints, if their key is not a known one.
  std::string world_name_;      ///< Of a list that turned out to be the world landmarks.
  std::optional<std::pair<std::string_view, double>> usual_rate_;  ///< Of a maker that is known by its keys.
  int tracks_ = 0;
  bool has_world_ = false;
  bool has_known_key_ = false;
  bool has_clock_ = false;
  bool is_zed_ = false;
};

}  // namespace posebake
