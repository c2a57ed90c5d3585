#include "posebake/formats/rigs/avatar.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/bvh/reader.hpp"
#include "posebake/formats/gltf/reader.hpp"
#include "posebake/formats/mmd/model_readers.hpp"

namespace posebake {

Rig read_avatar(Input& input, const BoneMap& chosen) {
  struct AvatarFormat {
    bool (*recognises)(std::string_view head);
    Rig (*read)(Input&, const BoneMap&);
  };
  constexpr std::array<AvatarFormat, 5> kFormats{{{is_pmx, read_pmx},
                                                  {is_pmd, read_pmd},
                                                  {is_glb, read_glb_rig},
                                                  {is_bvh, read_bvh_rig},
                                                  {is_bone_list, read_bone_list}}};
  for (const AvatarFormat& format : kFormats) {
    if (format.recognises(input.window()))
      return blaming(input.name(), [&] { return format.read(input, chosen); });
  }
  fail_at(input.at(),
          "is no avatar that posebake reads: use a PMX, PMD, PMXEditor bone CSV, VRM, GLB or BVH");
}

std::optional<Rig> load_avatar(const std::string& path, const std::string& bone_map_path) {
  if (path.empty()) return std::nullopt;
  Input input(to_path(path));
  return read_avatar(input, load_bone_map(bone_map_path));
}

}  // namespace posebake
