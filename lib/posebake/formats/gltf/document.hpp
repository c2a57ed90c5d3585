// A glTF file with all of its buffers. Include this from source files only.
#pragma once

#include <memory>
#include <set>

#include "posebake/core/grid.hpp"
#include "posebake/formats/io/json.hpp"

namespace posebake {

/// The member of that name, or null where `owner` has none. A loop over null has no rounds.
const Json& gltf_part(const Json& owner, const char* key);
template <class... Keys>
const Json& gltf_part(const Json& owner, const char* key, const char* next, Keys... keys) {
  return gltf_part(gltf_part(owner, key), next, keys...);
}
/// The same for a list. Throws if the member is something else.
const Json& gltf_list(const Json& owner, const char* key);

/// An index, a count or an offset. It is -1 for null and for a negative number, and throws for anything else.
int gltf_int(const Json& number);
inline int gltf_int(const Json& owner, const char* key) { return gltf_int(gltf_part(owner, key)); }
/// A finite float, or `fallback` for what is no number.
float gltf_float(const Json& number, float fallback);
/// Empty for what is no string.
std::string gltf_text(const Json& text);

struct GltfDocument {
  /// An item of one of the document's lists, such as "meshes". Throws where there is none.
  const Json& item(const char* list, int index) const;
  const Json& extension(const char* name) const { return gltf_part(json, "extensions", name); }

  /// A row for each element of an accessor that has `width` components. It throws unless all are numbers.
  Grid<float> read(int accessor, int width) const;
  /// Throws if the buffer view reaches past its buffer.
  std::string_view view_bytes(int view) const;
  /// The path of an image's file; empty for one that the document holds itself.
  std::string image_path(int image) const;
  /// Throws for an image whose file is not found.
  std::string image_bytes(int image) const;

  Json json;  ///< As it was written, with every extension, so that it can be written again.
  std::vector<std::string> buffers;
  std::size_t data_bytes = 0;  ///< Of all buffers.
  std::filesystem::path path;
  /// The nodes that were saved turned, and moved, away from the bind pose in which the rig rests.
  std::set<int> turned_nodes;
  std::set<int> moved_nodes;
};

/// A GLB or a .gltf. Throws if it is damaged, or requires an extension that changes its numbers.
std::shared_ptr<GltfDocument> load_gltf(Input& input);

/// Runs `work`, which takes the shape of a document's JSON for granted.
template <class Work>
auto expecting_gltf(const Work& work) {
  try {
    return work();
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    fail("is not valid glTF: {}", what.substr(what.find("] ") + 2, 160));
  }
}

}  // namespace posebake
