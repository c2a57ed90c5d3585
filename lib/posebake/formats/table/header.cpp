#include <map>

#include "posebake/core/text.hpp"
#include "posebake/face/names.hpp"
#include "posebake/formats/names.hpp"
#include "posebake/formats/table/columns.hpp"

namespace posebake {
namespace {

using Words = std::vector<std::string>;

/// Removes the last word that is one of the space-separated `wanted`, and returns its place among them.
std::optional<int> take(Words& words, std::string_view wanted) {
  const std::vector<std::string_view> choices = split(wanted, ' ');
  for (auto word = words.end(); word != words.begin();) {
    const auto choice = std::ranges::find(choices, *--word);
    if (choice == choices.end()) continue;
    words.erase(word);
    return static_cast<int>(choice - choices.begin());
  }
  return std::nullopt;
}

/// A column that belongs to no joint.
std::optional<Role> general_role(Words words, Columns& result) {
  if (take(words, "timecode")) return Role::Timecode;
  if (take(words, "time timestamp timestamps t ticks seconds")) {
    constexpr std::array kSeconds{1e-3, 1e-3, 1e-6, 1e-6};
    if (const auto unit = take(words, "ms msec us usec"); unit && !result.has(Role::Time))
      result.seconds_per_time = kSeconds[*unit];
    return Role::Time;
  }
  if (take(words, "frame frameid framenumber sync") && !take(words, "sub")) return Role::Frame;
  const bool is_id = take(words, "id").has_value();
  while (take(words, "idx index no")) continue;
  const bool of_body =
      take(words, "body person tracking track skeleton user subject bodyid trackingid personid").has_value();
  return words.empty() && (of_body || is_id) ? std::optional(Role::Id) : std::nullopt;
}

/// The column of one of ARKit's expressions, such as "jawOpen" or "blendshape_jaw_open".
std::optional<int> score_index(Words words) {
  while (take(words, "face bs blend shape shapes blendshape blendshapes")) continue;
  return arkit_index(joined(words, ""));
}

class HeaderReader {
 public:
  void add(std::string_view name, int width) {
    Words words = words_of(name);
    if (const auto score = width == 1 ? score_index(words) : std::nullopt)
      return result.columns.push_back({Role::Score, *score});
    const bool is_turn = take(words, "q quat quaternion rot rotation ori orient orientation").has_value();
    const bool in_picture = take(words, "depth color colour pixel px screen").has_value();
    while (take(words, "pos position camera m mm cm 3d")) continue;
    if (width == 1 && !in_picture) {
      if (const auto role = joint_role(words, is_turn)) return add_column(words, *role);
    }
    if (width == 1 || in_picture) {
      std::optional<Role> role = in_picture ? std::nullopt : general_role(words_of(name), result);
      if (role && result.has(*role)) role.reset();
      result.columns.insert(result.columns.end(), width, {role.value_or(Role::Skip)});
      return;
    }
    using enum Role;
    const std::vector<Role> turn{TurnW, TurnX, TurnY, TurnZ};
    std::vector<Role> roles = is_turn ? turn : std::vector{X, Y, Z};
    if (width >= 7) roles.insert(roles.end(), turn.begin(), turn.end());
    if (width >= 4) result.quaternion_order_known = false;
    roles.push_back(Confidence);
    roles.resize(width, Skip);
    for (const Role role : roles) add_column(words, role);
  }

  Columns result;

 private:
  /// Takes the word that says which of a joint's numbers this is.
  static std::optional<Role> joint_role(Words& words, bool is_turn) {
    if (take(words,
             "c conf confidence confidencelevel visibility vis score state trackingstate likelihood")) {
      while (take(words, "level tracking")) continue;
      return Role::Confidence;
    }
    if (const auto axis = take(words, "qx qy qz qw")) return static_cast<Role>(index_of(Role::TurnX) + *axis);
    std::optional<int> axis = take(words, "x y z w");
    if (!axis && !words.empty() && words.back().size() > 1) {  // Written without a break: "headx".
      const std::size_t letter = std::string_view("xyz").find(words.back().back());
      Words shorter = words;
      shorter.back().pop_back();
      if (letter != std::string_view::npos && is_joint_key(name_key(shorter)))
        std::tie(words, axis) = std::pair(shorter, static_cast<int>(letter));
    }
    if (!axis) return std::nullopt;
    return static_cast<Role>(*axis + (is_turn || axis == 3 ? index_of(Role::TurnX) : 0));
  }

  /// A name that comes round again with the same role is another joint.
  void add_column(const Words& words, Role role) {
    const std::string name = joined(words, " ");
    auto [entry, is_new] = latest_.try_emplace(name_key(words));
    const unsigned bit = 1U << static_cast<unsigned>(role);
    if (is_new || ((entry->second.roles & bit) != 0 && role != Role::Skip)) {
      entry->second = {result.joint_count++, 0};
      result.joint_names.push_back(name);
    }
    entry->second.roles |= bit;
    result.columns.push_back({role, entry->second.joint});
  }

  struct Seen {
    int joint = 0;
    unsigned roles = 0;
  };
  std::map<std::string, Seen> latest_;
};

/// Drops the joints without a whole position, which has x and y alone if no joint has a z. Returns how many
/// of them were only orientations.
int keep_whole_joints(Columns& result) {
  std::vector<unsigned> roles(result.joint_count, 0);
  for (const Column column : result.columns) {
    if (column.role < Role::Confidence) roles[column.joint] |= 1U << static_cast<unsigned>(column.role);
  }
  const bool is_flat = std::ranges::none_of(roles, [](unsigned own) { return (own & 7U) == 7; });
  const unsigned whole = is_flat ? 3 : 7;
  int turns = 0;
  std::vector<int> renumbered(roles.size(), -1);
  Words names;
  for (std::size_t joint = 0; joint < roles.size(); ++joint) {
    // Beside a w, plain x, y and z are the rest of a quaternion.
    const bool only_turn =
        (roles[joint] & 0x40U) != 0 && ((roles[joint] & 0x38U) == 0 || (roles[joint] & 7U) == 0);
    turns += only_turn ? 1 : 0;
    if ((roles[joint] & 7U) != whole || only_turn) continue;
    renumbered[joint] = size_of(names);
    names.push_back(result.joint_names[joint]);
  }
  for (Column& column : result.columns) {
    if (column.role > Role::Confidence) continue;
    column = renumbered[column.joint] < 0 ? Column() : Column{column.role, renumbered[column.joint]};
  }
  result.joint_count = size_of(names);
  result.joint_names = std::move(names);
  return turns;
}

}  // namespace

std::optional<Columns> columns_from_header(const std::vector<std::string_view>& names,
                                           const std::vector<int>& widths) {
  HeaderReader reader;
  for (std::size_t cell = 0; cell < widths.size(); ++cell)
    reader.add(cell < names.size() ? names[cell] : "", widths[cell]);
  const int turns = keep_whole_joints(reader.result);
  if (reader.result.joint_count >= 4 || reader.result.has(Role::Score)) return std::move(reader.result);
  if (turns >= 4) fail("holds the joints' orientations but not their positions, which posebake needs");
  return std::nullopt;
}

}  // namespace posebake
