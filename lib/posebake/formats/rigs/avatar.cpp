#include "posebake/formats/rigs/avatar.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/bvh/reader.hpp"
#include "posebake/formats/fbx/reader.hpp"
#include "posebake/formats/gltf/reader.hpp"
#include "posebake/formats/mmd/model_readers.hpp"
#include "posebake/kinematics/body_shape.hpp"

namespace posebake {

namespace {

struct AvatarFormat {
  std::string_view name;
  bool (*recognises)(std::string_view head);
  Rig (*read)(Input&, const BoneMap&);
};

constexpr std::array<AvatarFormat, 6> kFormats{{{"pmx", is_pmx, read_pmx},
                                                {"pmd", is_pmd, read_pmd},
                                                {"gltf", is_gltf, read_gltf_rig},
                                                {"fbx", is_fbx, read_fbx_rig},
                                                {"bvh", is_bvh, read_bvh_rig},
                                                {"bone-list", is_bone_list, read_bone_list}}};

}  // namespace

std::string_view avatar_format(const Input& input) {
  for (const AvatarFormat& format : kFormats) {
    if (format.recognises(input.window())) return format.name;
  }
  return {};
}

Rig read_avatar(Input& input, const BoneMap& chosen) {
  const auto format = std::ranges::find(kFormats, avatar_format(input), &AvatarFormat::name);
  if (format == kFormats.end())
    fail_at(
        input.at(),
        "is no avatar that posebake reads: use a PMX, PMD, PMXEditor bone CSV, VRM, GLB, .gltf, FBX or BVH");
  input.limit_size(kMaxModelBytes);
  Rig rig = blaming(input.name(), [&] { return format->read(input, chosen); });
  rig.shape = std::make_shared<const BodyShape>(shape_of(rig));
  return rig;
}

std::optional<Rig> load_avatar(const std::string& path, const std::string& bone_map_path) {
  if (path.empty()) return std::nullopt;
  Input input(to_path(path));
  return read_avatar(input, load_bone_map(bone_map_path));
}

}  // namespace posebake
