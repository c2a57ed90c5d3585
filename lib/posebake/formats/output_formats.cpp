#include "posebake/formats/output_formats.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/bvh/writer.hpp"
#include "posebake/formats/fbx/writer.hpp"
#include "posebake/formats/gltf/writer.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/formats/mmd/vmd_writer.hpp"
#include "posebake/formats/poses/csv.hpp"
#include "posebake/formats/poses/npz.hpp"
#include "posebake/formats/vmc/writer.hpp"

namespace posebake {

std::span<const OutputFormat> output_formats() {
  static constexpr auto kNever = [](const Rig& /*rig*/) { return false; };
  static constexpr std::array kFormats{
      OutputFormat{.name = "bvh",
                   .write = write_bvh,
                   .has_unit = true,
                   .keeps_bones_of = [](const Rig& rig) { return rig.kind == RigKind::Bvh; },
                   .face = FaceKind::None},
      OutputFormat{.name = "vmd",
                   .required_fps = kMmdFps,
                   .default_rig = stock_mmd_rig,
                   .write = write_vmd,
                   .face = FaceKind::Mmd},
      OutputFormat{.name = "vmc", .write = write_vmc, .keeps_bones_of = is_vrm, .face = FaceKind::Vmc},
      OutputFormat{.name = "vrma",
                   .write = write_vrma,
                   .has_clip = true,
                   .plays_on_fingers = true,
                   .face = FaceKind::Vrma},
      OutputFormat{.name = "glb", .write_scene = write_glb, .has_clip = true},
      OutputFormat{.name = "fbx", .write_scene = write_fbx, .has_clip = true},
      OutputFormat{.name = "npz", .write = write_pose_npz, .keeps_bones_of = kNever},
      OutputFormat{.name = "csv", .write = write_pose_csv, .keeps_bones_of = kNever},
  };
  return kFormats;
}

const OutputFormat& output_format(std::string_view name) {
  std::vector<std::string> names;
  for (const OutputFormat& format : output_formats()) {
    if (format.name == lowercase(name)) return format;
    names.emplace_back(format.name);
  }
  fail("{} is not a format that posebake writes; use {}", quote(name), joined(names));
}

const OutputFormat* output_format_of(const std::filesystem::path& file) {
  for (const OutputFormat& format : output_formats()) {
    if (has_extension(file, fmt::format(".{}", format.name))) return &format;
  }
  return nullptr;
}

}  // namespace posebake
