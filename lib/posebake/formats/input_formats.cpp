#include "posebake/formats/input_formats.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/bvh/reader.hpp"
#include "posebake/formats/gltf/reader.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/json/reader.hpp"
#include "posebake/formats/mmd/model_readers.hpp"
#include "posebake/formats/mmd/vmd_reader.hpp"
#include "posebake/formats/ntu/reader.hpp"
#include "posebake/formats/numpy/reader.hpp"
#include "posebake/formats/pos_txt/reader.hpp"
#include "posebake/formats/table/reader.hpp"
#include "posebake/formats/trc/reader.hpp"
#include "posebake/formats/vmc/reader.hpp"

namespace posebake {

std::span<const InputFormat> input_formats() {
  static constexpr std::array kFormats{
      InputFormat{"vmd", is_vmd, nullptr, read_vmd},
      InputFormat{"vrma", is_vrma, nullptr, read_gltf, true},
      InputFormat{"glb", is_gltf, nullptr, read_gltf, true},
      InputFormat{"npy", is_npy, read_npy},
      InputFormat{"npz", is_npz, read_npz},
      InputFormat{"trc", is_trc, read_trc},
      InputFormat{"bvh", is_bvh, nullptr, read_bvh},
      InputFormat{"vmc", is_vmc, nullptr, read_vmc},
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
  if (is_pmx(head) || is_pmd(head) || is_bone_list(head))
    fail_at(input.at(), "is a model, not a motion; give it as --avatar");
  if (is_binary(head))
    fail_at(input.at(), "is binary data of no format that posebake reads ({})", joined(names));
  const auto lines = first_lines(head, 1);
  fail_at(input.at(), "is in no format that posebake reads ({}): it starts with {}", joined(names),
          quote(lines.empty() ? head : lines[0]));
}

}  // namespace posebake
