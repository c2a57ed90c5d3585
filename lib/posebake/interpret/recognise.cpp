#include "posebake/formats/input_formats.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/interpret/interpret.hpp"

namespace posebake {
namespace {

bool holds_joints(const InputFormat& format, Input& input, const ReadOptions& options) {
  try {
    Notes ignored;
    interpret(format.read_joints(input, options, ignored), options, ignored);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

bool seems_to_hold_motion(const std::filesystem::path& file, const ReadOptions& options) {
  try {
    Input whole(file);
    const std::string_view head = whole.window();
    const InputFormat& format = input_format(whole, options);
    const auto mentions = [&](const char* word) { return head.find(word) != std::string_view::npos; };
    if (format.holds_take != nullptr) return format.holds_take(whole);
    if (format.read_motion != nullptr || mentions("\"bone_list\"") || mentions("\"joint_positions\""))
      return true;
    if (is_binary(head)) return holds_joints(format, whole, options);  // An array cannot be read in part.
    // A bad row further down must not hide a table, nor a long wait for the performer a JSON dump.
    Input start(whole.name(), head);
    std::string rows;
    for (const std::string_view line : first_lines(head, 3)) rows.append(line) += '\n';
    Input top(whole.name(), rows);
    return holds_joints(format, start, options) ||
           holds_joints(format, format.may_start_empty ? whole : top, options);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace posebake
