// Cuts a JSON file of any size into records that are small enough to parse whole.
#pragma once

#include <optional>
#include <string>

#include "posebake/formats/io/input.hpp"

namespace posebake {

/// A record is each value of a JSON Lines file, each element of a file that is one list, or each
/// element of the "frames" in a file that is one object, or each member of it whose key is a number. Only one
/// is in memory at a time.
class JsonRecords {
 public:
  /// What a record is: the file's only value, an item of a list or a line, or some members of the file's
  /// object.
  enum class Part : std::uint8_t { Whole, Item, Members };

  explicit JsonRecords(Input& input);

  /// The one value of a file that holds one frame, as next() would give it. Nothing if it is cut short.
  /// Throws if more follows.
  static std::optional<std::string> only_value(Input& input);

  /// Puts the next record into `record`, without white space, and with Python's NaN as null.
  /// False at the end, also where that comes too soon.
  bool next(std::string& record);

  /// Where the last record starts.
  Location at() const { return input_.at(record_line_); }
  /// Once next() is false: whether the file ended within a record, or before its last bracket.
  bool was_cut_short() const { return cut_short_; }
  Part part() const { return part_; }

 private:
  /// The next character that is not white space, left unread; '\0' at the end.
  char peek();
  void expect(char wanted);
  bool copy_value(std::string& out);
  bool next_in_object(std::string& record);
  bool take_members(std::string& record, Part part);
  bool is_short_list();

  Input& input_;
  Part part_ = Part::Item;
  bool has_begun_ = false;
  bool is_first_ = false;
  long line_ = 1;
  long record_line_ = 1;
  bool one_list_ = false;
  bool in_list_ = false;
  bool in_object_ = false;
  bool object_had_frames_ = false;
  bool cut_short_ = false;
  std::string members_;
};

}  // namespace posebake
