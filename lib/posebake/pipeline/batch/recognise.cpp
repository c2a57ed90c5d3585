#include "posebake/pipeline/batch/recognise.hpp"

#include "posebake/core/text.hpp"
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

bool starts_with_joints(const InputFormat& format, Input& whole, const ReadOptions& options) {
  const std::string_view head = whole.window();
  const auto mentions = [&](const char* word) { return head.find(word) != std::string_view::npos; };
  if (mentions("\"bone_list\"") || mentions("\"joint_positions\"")) return true;  // It is a Kinect's dump.
  if (is_binary(head)) return holds_joints(format, whole, options);  // An array cannot be read in part.
  // A bad row further down must not hide a table, nor a long wait for the performer a JSON dump.
  Input start(whole.name(), head);
  std::string rows;
  for (const std::string_view line : first_lines(head, 3)) rows.append(line) += '\n';
  Input top(whole.name(), rows);
  return holds_joints(format, start, options) ||
         holds_joints(format, format.may_start_empty ? whole : top, options);
}

bool has_any_extension(const std::filesystem::path& file, std::initializer_list<const char*> extensions) {
  return std::ranges::any_of(extensions,
                             [&](const char* extension) { return has_extension(file, extension); });
}

}  // namespace

bool is_take(const std::filesystem::path& file, const ReadOptions& options) {
  const std::string name = lowercase(to_utf8(file.filename()));
  if (name == "smoothed.txt" || name == "depth.txt" || name == "start_frame.txt") return false;
  if (name.starts_with("pos") && name.ends_with(".txt") && (name[3] < 'a' || name[3] > 'z')) return true;
  if (has_any_extension(file, {".bvh", ".vmd", ".vmc", ".vrma", ".skeleton", ".trc", ".c3d", ".smpl"}))
    return true;
  const InputFormat* format = nullptr;
  try {
    Input input(file);
    format = &input_format(input, options);
    if (format->holds_take != nullptr) return format->holds_take(input);
    if (format->read_joints == nullptr || starts_with_joints(*format, input, options)) return true;
    Input again(file);
    return format->is_cut_short != nullptr && format->is_cut_short(again);
  } catch (const Error&) {
    return format != nullptr || has_any_extension(file, {".npy", ".npz", ".glb", ".gltf", ".fbx"});
  }
}

}  // namespace posebake
