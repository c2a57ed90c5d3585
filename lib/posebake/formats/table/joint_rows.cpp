#include "posebake/formats/table/joint_rows.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/io/input.hpp"
#include "posebake/formats/names.hpp"
#include "posebake/formats/table/cells.hpp"

namespace posebake {

std::optional<JointColumns::Field> JointColumns::field_named(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  const auto take = [&](std::string_view choices) {
    const std::vector<std::string_view> wanted = split(choices, ' ');
    return std::erase_if(words,
                         [&](const std::string& word) { return std::ranges::count(wanted, word) > 0; }) > 0;
  };
  const bool is_turn = take("q quat quaternion rot rotation orientation");
  const bool is_world = take("world");
  for (const auto& [axis, letters] : {std::pair{0, "x qx"}, {1, "y qy"}, {2, "z qz"}, {3, "w qw"}}) {
    const bool has_q = std::ranges::count(words, std::string_view(letters).substr(2)) > 0;
    if (take(letters))
      return static_cast<Field>(axis + index_of(is_turn || has_q || axis == 3 ? Field::TurnX
                                                : is_world                    ? Field::WorldX
                                                                              : Field::X));
  }
  if (take("confidence conf visibility vis score likelihood state trackingstate")) return Field::Confidence;
  if (take("time timestamp t seconds")) return Field::Time;
  if (take("frame frameid framenumber sync")) return Field::Frame;
  if (take("body person track tracking subject skeleton user pose") && !take("landmark joint part"))
    return Field::Body;
  words = words_of(name);
  if (take("name label type")) return Field::Name;
  return take("joint landmark keypoint point marker part bodypart lm kp id index idx")
             ? std::optional(Field::Joint)
             : std::nullopt;
}

std::optional<JointColumns> JointColumns::from_header(const Cells& names) {
  constexpr std::size_t kMostColumns = 40;
  JointColumns result;
  int axes = 0;
  for (int cell = 0; cell < size_of(names) && names.size() <= kMostColumns; ++cell) {
    const std::optional<Field> field = field_named(names[cell]);
    axes += field == Field::X ? 1 : 0;
    if (field && result.at(*field) < 0) {
      result.cells_[*field] = cell;
    } else if (!names[cell].empty()) {
      result.left_out.emplace_back(names[cell]);
    }
  }
  const auto has_all = [&](Field x) {
    return std::ranges::min(std::span(result.cells_).subspan(index_of(x), 3)) >= 0;
  };
  if (std::max(result.at(Field::Joint), result.at(Field::Name)) < 0 || axes > 2) return std::nullopt;
  if (std::min(result.at(Field::X), result.at(Field::Y)) < 0 && !has_all(Field::WorldX)) return std::nullopt;
  if (!result.counts_frames() && std::ranges::count(words_of(names[result.at(Field::Time)]), "ms") > 0)
    result.seconds_per_time = 1e-3;
  return result;
}

JointColumns JointColumns::numbered(std::size_t cells) {
  JointColumns result;
  constexpr std::array kOrder{Field::Frame, Field::Joint, Field::X, Field::Y, Field::Z, Field::Confidence};
  for (std::size_t cell = 0; cell < std::min(cells, kOrder.size()); ++cell)
    result.cells_[kOrder[cell]] = static_cast<int>(cell);
  return result;
}

std::optional<JointRow> JointColumns::read(const Cells& cells) const {
  if (std::ranges::max(cells_) >= size_of(cells)) return std::nullopt;
  const auto text = [&](Field field) { return at(field) < 0 ? std::string_view() : cells[at(field)]; };
  const auto number = [&](Field first, int step = 0) {
    return static_cast<float>(cell_number(text(static_cast<Field>(index_of(first) + step))));
  };
  const auto vector = [&](Field x) { return Vec3(number(x), number(x, 1), number(x, 2)); };
  JointRow row{
      .frame = fmt::format("{} {}", text(Field::Frame), at(Field::Frame) < 0 ? text(Field::Time) : ""),
      .name = checked_name(text(at(Field::Name) >= 0 ? Field::Name : Field::Joint))};
  const std::string_view clock = text(counts_frames() ? Field::Frame : Field::Time);
  const std::optional<double> time = parse_time(clock);
  if (!time && !counts_frames()) fail("{} is not a time", quote(clock));
  row.time = time.value_or(kNoTime);
  if (!text(Field::Body).empty()) row.body = text(Field::Body);
  const bool has_world = at(Field::WorldZ) >= 0;
  row.position = vector(has_world ? Field::WorldX : Field::X);
  if (!has_world && at(Field::Z) < 0) row.position->z() = 0;
  if (has_world && at(Field::Y) >= 0) row.picture = Vec3(number(Field::X), number(Field::Y), 0);
  if (names_quaternions())
    row.turn = Quat(number(Field::TurnW), number(Field::TurnX), number(Field::TurnY), number(Field::TurnZ));
  row.confidence = static_cast<float>(parse_cell(text(Field::Confidence)).value_or(kNoTime));
  return row;
}

std::optional<JointRow> named_row(const std::vector<std::string_view>& cells) {
  JointRow row;
  bool is_turn = false;
  std::vector<float> numbers;
  for (const std::string_view cell : cells) {
    const std::string word = lowercase(cell);
    const std::optional<double> number = row.name.empty() ? parse_time(cell) : parse_cell(cell);
    if (word == "pos" || word == "position" || word == "rot" || word == "orientation") {
      is_turn = word[0] != 'p';
    } else if (!number) {
      if (!row.name.empty()) return std::nullopt;
      row.name = cell;
    } else if (!row.name.empty()) {
      numbers.push_back(static_cast<float>(*number));
    } else {
      if (row.frame.empty()) row.time = *number;
      row.frame.append(cell).append(" ");
    }
  }
  if (cells.back().empty() && numbers.size() > 3 && !is_turn) numbers.pop_back();  // A trailing separator.
  if (numbers.size() < (is_turn ? 4U : 3U)) return std::nullopt;
  if (!is_turn) row.position = Vec3(numbers.data());
  if (!is_turn && numbers.size() % 4 == 0) row.confidence = numbers.back();
  if (const std::size_t at = is_turn ? 0 : 3; numbers.size() >= at + 4)
    row.turn = Quat(numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3]);
  return row;
}

}  // namespace posebake
