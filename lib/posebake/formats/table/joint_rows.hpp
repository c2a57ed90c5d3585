// The rows of a table that has one joint on each.
#pragma once

#include "posebake/formats/joints/dump.hpp"

namespace posebake {

struct JointRow {
  std::string frame;  ///< The cells that say which frame and body it is, joined.
  double time = kNoTime;
  std::string body = "1";
  std::string name;  ///< Or its number.
  std::optional<Vec3> position;
  std::optional<Vec3> picture;
  std::optional<Quat> turn;
  float confidence = kNoNumber;
};

/// What each cell of such a row holds.
class JointColumns {
 public:
  using Cells = std::vector<std::string_view>;

  /// Nothing unless the names include a joint, x, y and z.
  static std::optional<JointColumns> from_header(const Cells& names);
  /// For rows of a frame's number, a joint's number, x, y, z and perhaps a confidence.
  static JointColumns numbered(std::size_t cells);

  /// Throws on a cell that should be a number. Nothing for a row with too few cells.
  std::optional<JointRow> read(const Cells& cells) const;

  bool counts_frames() const { return at(Field::Time) < 0; }
  bool names_quaternions() const { return at(Field::TurnW) >= 0; }

  double seconds_per_time = 0;
  std::vector<std::string> left_out;

 private:
  enum class Field : std::uint8_t {
    Joint,
    Name,
    Frame,
    Time,
    Body,
    Confidence,
    X,
    Y,
    Z,
    WorldX,
    WorldY,
    WorldZ,
    TurnX,
    TurnY,
    TurnZ,
    TurnW
  };

  static std::optional<Field> field_named(std::string_view name);
  int at(Field field) const { return cells_[field]; }

  EnumArray<Field, int, 16> cells_ = EnumArray<Field, int, 16>::filled(-1);
};

/// A row without a header: what says which frame it is, perhaps "pos" or "rot", a joint's name, and its
/// numbers.
std::optional<JointRow> named_row(const std::vector<std::string_view>& cells);

}  // namespace posebake
