#include "posebake/formats/output_formats.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/bvh/writer.hpp"
#include "posebake/formats/gltf/writer.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/formats/mmd/vmd_writer.hpp"
#include "posebake/formats/vmc/writer.hpp"

namespace posebake {

std::span<const OutputFormat> output_formats() {
  static constexpr std::array kFormats{
      OutputFormat{"bvh", 0, nullptr, write_bvh},
      OutputFormat{"vmd", kMmdFps, stock_mmd_rig, write_vmd},
      OutputFormat{"vmc", 0, nullptr, write_vmc},
      OutputFormat{"vrma", 0, nullptr, write_vrma, false, true},
      OutputFormat{"glb", 0, nullptr, write_glb, true},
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
