#include "posebake/formats/input_formats.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/json/reader.hpp"
#include "posebake/formats/ntu/reader.hpp"
#include "posebake/formats/pos_txt/reader.hpp"
#include "posebake/formats/table/reader.hpp"

namespace posebake {

std::span<const InputFormat> input_formats() {
  static constexpr std::array kFormats{
      InputFormat{"json", is_json, read_json},
      InputFormat{"ntu", is_ntu, read_ntu},
      InputFormat{"pos-txt", is_pos_txt, read_pos_txt},
      InputFormat{"joint-list", is_joint_list, read_joint_list},
      InputFormat{"table", is_table, read_table},
  };
  return kFormats;
}

const InputFormat& input_format(const Input& input, const ReadOptions& options) {
  const std::string_view head = input.window();
  std::vector<std::string> names;
  for (const InputFormat& format : input_formats()) {
    if (options.format == "auto" ? format.recognises(head) : options.format == format.name) return format;
    names.emplace_back(format.name);
  }
  if (is_binary(head))
    fail_at(input.at(), "is binary data of no format that posebake reads ({})", joined(names));
  const auto lines = first_lines(head, 1);
  fail_at(input.at(), "is in no format that posebake reads ({}): it starts with {}", joined(names),
          quote(lines.empty() ? head : lines[0]));
}

Recording read_recording(Input& input, const ReadOptions& options, Notes& notes) {
  const InputFormat& format = input_format(input, options);
  Recording recording = blaming(
      input.name(), [&] { return interpret(format.read_joints(input, options, notes), options, notes); });
  recording.format = format.name;
  return recording;
}

}  // namespace posebake
