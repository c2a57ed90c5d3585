// A glTF file with all of its buffers, as tinygltf reads it. Include this from source files only.
#pragma once

#include <tiny_gltf.h>

#include <map>
#include <memory>

#include "posebake/core/grid.hpp"
#include "posebake/formats/io/json.hpp"

namespace posebake {

struct GltfDocument {
  /// A row for each element of an accessor that has `width` components. It throws unless all are numbers.
  Grid<float> read(int accessor, int width) const;
  /// Nothing for an image whose file was not found.
  std::optional<std::string_view> image_bytes(int image) const;

  tinygltf::Model model;
  Json json;  ///< As it was written, with every extension, so that it can be written again.
  std::map<int, std::string> images;  ///< The bytes of those that have a URI and were found.
  std::size_t data_bytes = 0;         ///< Of all buffers.
};

/// A GLB or a .gltf. Throws if it is damaged, or requires an extension that changes its numbers.
std::shared_ptr<const GltfDocument> load_gltf(Input& input);

/// Throws if the buffer view reaches past its buffer.
std::string_view gltf_view_bytes(const tinygltf::Model& model, int index);

/// `items[index]`. It throws, naming `what`, where there is none.
template <class T>
const T& gltf_item(const std::vector<T>& items, int index, const char* what) {
  if (index < 0 || index >= size_of(items)) fail("is not valid glTF: there is no {} {}", what, index);
  return items[index];
}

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
