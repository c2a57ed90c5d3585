#include "posebake/formats/input_formats.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/bvh/reader.hpp"
#include "posebake/formats/c3d/reader.hpp"
#include "posebake/formats/fbx/reader.hpp"
#include "posebake/formats/frame_probe.hpp"
#include "posebake/formats/gltf/reader.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/json/reader.hpp"
#include "posebake/formats/mmd/model_readers.hpp"
#include "posebake/formats/mmd/vmd_reader.hpp"
#include "posebake/formats/ntu/reader.hpp"
#include "posebake/formats/numpy/array.hpp"
#include "posebake/formats/pickle/reader.hpp"
#include "posebake/formats/pos_txt/reader.hpp"
#include "posebake/formats/poses/csv.hpp"
#include "posebake/formats/poses/npz.hpp"
#include "posebake/formats/table/reader.hpp"
#include "posebake/formats/trc/reader.hpp"
#include "posebake/formats/tree/containers.hpp"
#include "posebake/formats/vmc/reader.hpp"
#include "posebake/formats/yolo/reader.hpp"

namespace posebake {
namespace {

bool always(Input& /*input*/) { return true; }
bool never(std::string_view /*head*/) { return false; }

/// For a reader that gives one person, and uses up its input. For each further clip the file is opened again.
template <auto Read>
ClipReader alone(Input& input, const ReadOptions& options) {
  return [&input, own = options, is_used = false](const std::string& clip, Notes& notes) mutable {
    if (std::exchange(is_used, true)) input = Input(input.path());
    own.clip = clip;
    std::vector<MotionFile> people;
    people.push_back(Read(input, own, notes));
    return people;
  };
}

}  // namespace

std::span<const InputFormat> input_formats() {
  static constexpr std::array kFormats{
      InputFormat{.name = "vmd",
                  .recognises = is_vmd,
                  .read_motion = alone<read_vmd>,
                  .lacks_rig = true,
                  .has_fixed_bones = true},
      InputFormat{"vrma", is_vrma, nullptr, read_gltf, true},
      InputFormat{.name = "glb",
                  .recognises = is_gltf,
                  .read_motion = read_gltf,
                  .has_clips = true,
                  .holds_take = gltf_holds_take},
      InputFormat{"posebake-npz", is_pose_npz, nullptr, alone<read_pose_npz>},
      InputFormat{"posebake-csv", is_pose_csv, nullptr, alone<read_pose_csv>},
      InputFormat{.name = "smpl",
                  .recognises = never,
                  .read_joints = read_container,
                  .has_clips = true,
                  .has_open_up = true,
                  .holds_rotations = true,
                  .reads_folders = true},
      InputFormat{.name = "fbx",
                  .recognises = is_fbx,
                  .read_motion = read_fbx,
                  .has_clips = true,
                  .holds_take = fbx_holds_take},
      InputFormat{.name = "c3d", .recognises = is_c3d, .read_joints = read_c3d, .holds_take = always},
      InputFormat{.name = "npy",
                  .recognises = is_npy,
                  .read_joints = read_container,
                  .is_cut_short = npy_is_cut_short,
                  .reads_folders = true},
      InputFormat{.name = "npz",
                  .recognises = is_npz,
                  .read_joints = read_container,
                  .is_cut_short = archive_is_cut_short,
                  .reads_folders = true},
      InputFormat{.name = "pickle",
                  .recognises = is_pickle,
                  .read_joints = read_container,
                  .is_cut_short = archive_is_cut_short,
                  .reads_folders = true},
      InputFormat{.name = "trc", .recognises = is_trc, .read_joints = read_trc, .holds_take = always},
      InputFormat{.name = "bvh",
                  .recognises = is_bvh,
                  .read_motion = alone<read_bvh>,
                  .has_open_up = true,
                  .has_open_unit = true},
      InputFormat{.name = "vmc", .recognises = is_vmc, .read_motion = alone<read_vmc>, .lacks_rig = true},
      InputFormat{.name = "json",
                  .recognises = is_json,
                  .read_joints = read_container,
                  .is_cut_short = json_is_cut_short,
                  .may_start_empty = true,
                  .reads_folders = true},
      InputFormat{.name = "yolo", .recognises = is_yolo, .read_joints = read_yolo, .reads_folders = true},
      InputFormat{"ntu", is_ntu, read_ntu},
      InputFormat{
          .name = "pos-txt", .recognises = is_pos_txt, .read_joints = read_pos_txt, .holds_take = always},
      InputFormat{"joint-list", is_joint_list, read_joint_list},
      InputFormat{"table", is_table, read_table},
  };
  return kFormats;
}

const InputFormat* recognised_format(Input& input) {
  if (input.is_folder()) return format_of_frames(input);
  const std::string_view head = input.window();
  const auto found = std::ranges::find_if(input_formats(), [&](const InputFormat& format) {
    return blaming(input.name(), [&] { return format.recognises(head); });
  });
  return found == input_formats().end() ? nullptr : &*found;
}

const InputFormat& format_of(const InputFormat& container, const Dump& dump) {
  return dump.posed ? *std::ranges::find(input_formats(), "smpl", &InputFormat::name) : container;
}

bool is_folder_of_frames(const std::filesystem::path& path) try {
  if (std::error_code unknown; !is_directory(path, unknown)) return false;
  Input folder(path);
  return recognised_format(folder) != nullptr;
} catch (const Error&) {
  return false;
}

const InputFormat& input_format(Input& input, const ReadOptions& options) {
  if (const InputFormat* seen = options.format == "auto" ? recognised_format(input) : nullptr) return *seen;
  std::vector<std::string> names;
  for (const InputFormat& format : input_formats()) {
    if (input.is_folder() && !format.reads_folders) continue;
    if (options.format == format.name) return format;
    names.emplace_back(format.name);
  }
  if (input.is_folder()) {
    fail_at(input.at(),
            "is a folder whose files, such as {}, do not hold one frame each ({}); to convert a folder of "
            "takes, use batch",
            quote(to_utf8(input.files().frames.front().path.filename())), joined(names));
  }
  const std::string_view head = input.window();
  if (is_pmx(head) || is_pmd(head) || is_bone_list(head))
    fail_at(input.at(), "is a model, not a motion; give it as --avatar");
  blaming(input.name(), [&] { refuse_other_compressors(head); });
  if (is_binary(head))
    fail_at(input.at(), "is binary data of no format that posebake reads ({})", joined(names));
  const auto lines = first_lines(head, 1);
  fail_at(input.at(), "is in no format that posebake reads ({}): it starts with {}", joined(names),
          quote(lines.empty() ? head : lines[0]));
}

}  // namespace posebake
