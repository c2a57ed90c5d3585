// One body's joints, in any of the shapes that a tree gives them.
#pragma once

#include "posebake/formats/joints/dump.hpp"
#include "posebake/formats/tree/fields.hpp"

namespace posebake {

/// Fewer are a stray vector or two, such as a floor plane.
inline constexpr std::size_t kFewestJoints = 4;

/// Whether a value is one joint, and not a body or a frame.
bool is_joint(Value value);

/// How a value holds joints, if it does.
struct JointsForm {
  std::size_t lead = 0;   ///< The axes, of frames and people, that come before one body's.
  std::size_t count = 0;  ///< Of a body's joints; 0 if it has none.
  std::size_t width = 3;  ///< The numbers of a joint; 1 where they all lie in one run.
};
JointsForm joints_form(Value value);

/// Reads body after body, and keeps its memory between them.
class JointsReader {
 public:
  /// `joints` is a list of joints, a run of numbers, or an object of joints or of axes. The result has no
  /// positions if none is present.
  void read(Value joints);
  /// The joints of one of the fields, with the picture, hands, orientations and confidences beside them.
  void read(const Fields& fields, TreeKey key);

  Sighting sighting;
  std::vector<std::string_view> names;  ///< Empty where the joints have none. They point into the tree.
  bool had_labels = false;              ///< A run of numbers had a label at one end.

 private:
  void add_joint(Value joint);
  void add_listed_joint(Value joint);
  void add_run(Value run);
  void add_axes(Value axes);
  void drop_numbering(Value joints);
  void place_by_number();
  void add_hands(const Fields& fields);

  std::size_t run_length_ = 0;  ///< Of the last run that showed a body, whose width holds for others as long.
  std::size_t run_width_ = 0;
  std::vector<double> numbers_;      ///< The `id` of each joint that has one.
  std::size_t numbered_places_ = 0;  ///< Of a body, once one has left out some of its numbered joints.
};

}  // namespace posebake
