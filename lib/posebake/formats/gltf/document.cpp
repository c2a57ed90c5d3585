#include "posebake/formats/gltf/document.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/gltf/builder.hpp"
#include "posebake/formats/gltf/reader.hpp"
#include "posebake/formats/gltf/uri.hpp"
#include "posebake/formats/io/companion.hpp"

namespace posebake {
namespace {

/// An accessor without data is all zeros, and may have at most this many numbers.
constexpr std::size_t kMaxBareNumbers = std::size_t{3} * kMaxVertices;

struct GlbChunks {
  std::string_view json;
  std::string_view data;
};

/// A .gltf is all JSON.
GlbChunks chunks_of(Input& input) {
  input.limit_size(kMaxModelBytes);
  const std::string_view bytes = input.rest();
  if (!is_glb(bytes)) return {bytes, {}};
  ByteReader in(bytes);
  in.skip(4);
  if (const auto version = in.get<std::uint32_t>(); version != 2)
    fail("is a GLB of version {}, and posebake reads version 2; export it again as glTF 2.0", version);
  const std::size_t length = in.get<std::uint32_t>();
  if (length > bytes.size())
    fail("is truncated: its header counts {} bytes, and it has {}", length, bytes.size());
  const std::size_t size = in.get<std::uint32_t>();
  if (in.take(4) != "JSON") fail("byte 16: expected a GLB chunk of type JSON");
  GlbChunks chunks{in.take(size), {}};
  if (in.place() + 8 > length) return chunks;
  const std::size_t data_size = in.get<std::uint32_t>();
  if (in.take(4).starts_with("BIN")) chunks.data = in.take(data_size);
  return chunks;
}

/// Extensions for meshes and looks, and VRM's own, leave the skeleton and its keys as they are.
void check_required_extensions(const Json& json) {
  for (const Json& required : gltf_list(json, "extensionsRequired")) {
    const std::string name = gltf_text(required);
    const auto starts = [&](const char* start) { return name.starts_with(start); };
    if (std::ranges::none_of(std::array{"KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_",
                                        "KHR_mesh_quantization", "KHR_draco_mesh_compression", "VRM"},
                             starts))
      fail("requires the glTF extension {}, which posebake does not read; export it again without that",
           quote(name));
  }
}

/// A buffer's source may be longer than its stated length, and the rest is no part of it.
void add_buffer(GltfDocument& file, const Json& buffer, const GlbChunks& chunks) {
  const std::string uri = gltf_text(gltf_part(buffer, "uri"));
  std::optional<std::string> bytes = is_data_uri(uri) ? data_uri_bytes(uri)
                                     : uri.empty()    ? std::string(file.buffers.empty() ? chunks.data : "")
                                                      : read_companion(folder_of(file.path), uri_path(uri),
                                                                       chunks.json.size() + file.data_bytes);
  if (!bytes) fail("its buffer {} is not in the model's folder", quote(uri_path(uri)));
  const int length = gltf_int(buffer, "byteLength");
  file.data_bytes += bytes->size();
  // A further buffer without a source stands in for compressed data, and fails only if it is read.
  const bool has_source = !uri.empty() || file.buffers.empty();
  if (has_source && length > size_of(*bytes))
    fail("is truncated: buffer {} counts {} bytes, and has {}", file.buffers.size(), length, bytes->size());
  if (has_source && length >= 0) bytes->resize(length);
  file.buffers.push_back(std::move(*bytes));
}

/// Fills `out` with the elements that start where `place` says, which is an accessor or a part of one.
void read_elements(const GltfDocument& file, const Json& place, int type, bool is_normalised,
                   Grid<float>& out) {
  const int view = gltf_int(place, "bufferView");
  const std::size_t stride = std::max(0, gltf_int(file.item("bufferViews", view), "byteStride"));
  ByteReader in(file.view_bytes(view));
  in.skip(std::max(0, gltf_int(place, "byteOffset")));
  const auto read_all = [&]<class Number>(Number /*kind*/) {
    const std::size_t size = sizeof(Number) * out.columns();
    const float most = is_normalised && std::is_integral_v<Number>
                           ? static_cast<float>(std::numeric_limits<Number>::max())
                           : 1;
    for (int row = 0; row < out.rows(); ++row) {
      in.skip(row > 0 ? std::max(size, stride) - size : 0);
      for (float& value : out.row(row)) {
        value = static_cast<float>(in.get<Number>()) / most;
        if (most > 1) value = std::max(value, -1.0F);
        if (!std::isfinite(value)) fail("element {} of buffer view {} is not a number", row, view);
      }
    }
  };
  switch (type) {
    case index_of(GltfComponent::Byte):
      return read_all(std::int8_t());
    case index_of(GltfComponent::UnsignedByte):
      return read_all(std::uint8_t());
    case index_of(GltfComponent::Short):
      return read_all(std::int16_t());
    case index_of(GltfComponent::UnsignedShort):
      return read_all(std::uint16_t());
    case index_of(GltfComponent::UnsignedInt):
      return read_all(std::uint32_t());
    case index_of(GltfComponent::Float):
      return read_all(float());
    default:
      fail("is not valid glTF: an accessor has the component type {}", type);
  }
}

}  // namespace

const Json& gltf_part(const Json& owner, const char* key) {
  static const Json none;
  const auto found = owner.find(key);
  return found == owner.end() ? none : *found;
}

const Json& gltf_list(const Json& owner, const char* key) {
  const Json& list = gltf_part(owner, key);
  if (!list.is_array() && !list.is_null()) fail("is not valid glTF: its {} are no list", key);
  return list;
}

int gltf_int(const Json& number) {
  if (number.is_null()) return -1;
  if (!number.is_number())
    fail("is not valid glTF: it has a JSON {} in the place of an index or a count", number.type_name());
  const auto value = number.get<double>();
  if (value != std::floor(value) || value > std::numeric_limits<int>::max())
    fail("is not valid glTF: {} is no index or count", value);
  return static_cast<int>(std::max(value, -1.0));
}

float gltf_float(const Json& number, float fallback) {
  return number.is_number() ? static_cast<float>(std::clamp(number.get<double>(), -1e30, 1e30)) : fallback;
}

std::string gltf_text(const Json& text) { return text.is_string() ? text.get<std::string>() : ""; }

const Json& GltfDocument::item(const char* list, int index) const {
  const Json& items = gltf_list(json, list);
  if (index < 0 || index >= size_of(items) || !items[index].is_object())
    fail("is not valid glTF: its {} have no item {}", list, index);
  return items[index];
}

std::string_view GltfDocument::view_bytes(int view) const {
  const Json& own = item("bufferViews", view);
  const int buffer = gltf_int(own, "buffer");
  item("buffers", buffer);
  ByteReader in(buffers[buffer]);
  in.skip(std::max(0, gltf_int(own, "byteOffset")));
  return in.take(std::max(0, gltf_int(own, "byteLength")));
}

std::string GltfDocument::image_path(int image) const {
  const std::string uri = gltf_text(gltf_part(item("images", image), "uri"));
  return is_data_uri(uri) ? "" : uri_path(uri);
}

std::string GltfDocument::image_bytes(int image) const {
  const Json& own = item("images", image);
  const std::string uri = gltf_text(gltf_part(own, "uri"));
  if (uri.empty()) return std::string(view_bytes(gltf_int(own, "bufferView")));
  if (is_data_uri(uri)) return data_uri_bytes(uri);
  std::optional<std::string> bytes = read_companion(folder_of(path), uri_path(uri), data_bytes);
  if (!bytes) fail("it is not in the model's folder");
  return std::move(*bytes);
}

Grid<float> GltfDocument::read(int accessor, int width) const {
  const Json& own = item("accessors", accessor);
  const std::string kind = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : fmt::format("VEC{}", width);
  if (gltf_text(gltf_part(own, "type")) != kind)
    fail("is not valid glTF: accessor {} does not have {}", accessor, counted(width, "component"));
  const int count = gltf_int(own, "count");
  const bool has_view = gltf_int(own, "bufferView") >= 0;
  if (count < 1 || static_cast<std::size_t>(count) > (has_view ? data_bytes : kMaxBareNumbers) / width)
    fail("is truncated: accessor {} has {} elements, which its data cannot hold", accessor, count);
  const int type = gltf_int(own, "componentType");
  const bool is_normalised = gltf_part(own, "normalized") == true;
  Grid<float> values(count, width, 0);
  if (has_view) read_elements(*this, own, type, is_normalised, values);
  const Json& sparse = gltf_part(own, "sparse");
  const int changed = gltf_int(sparse, "count");
  if (changed < 1) return values;

  if (changed > count)
    fail("is not valid glTF: accessor {} replaces {} of its {} elements", accessor, changed, count);
  Grid<float> places(changed, 1, 0);
  Grid<float> changes(changed, width, 0);
  const Json& indices = gltf_part(sparse, "indices");
  read_elements(*this, indices, gltf_int(indices, "componentType"), false, places);
  read_elements(*this, gltf_part(sparse, "values"), type, is_normalised, changes);
  for (int change = 0; change < changed; ++change) {
    const int row = nearest_int(places(change, 0));
    if (row < 0 || row >= count)
      fail("is not valid glTF: accessor {} has no element {} to replace", accessor, row);
    std::ranges::copy(changes.row(change), values.row(row).begin());
  }
  return values;
}

bool gltf_holds_take(Input& input) {
  return !gltf_part(parse_json(chunks_of(input).json, input.name()), "animations").empty();
}

std::shared_ptr<GltfDocument> load_gltf(Input& input) {
  const GlbChunks chunks = chunks_of(input);
  auto file = std::make_shared<GltfDocument>();
  file->json = parse_json(chunks.json, input.name());
  file->path = input.path();
  if (!gltf_part(file->json, "asset").is_object()) fail("is not valid glTF: it has no \"asset\"");
  if (gltf_text(gltf_part(file->json, "asset", "version")).starts_with('1'))
    fail("is glTF 1, and posebake reads version 2; export it again as glTF 2.0");
  check_required_extensions(file->json);
  for (const Json& buffer : gltf_list(file->json, "buffers")) add_buffer(*file, buffer, chunks);
  // An image is an input from now on, though it is read only if a writer wants it.
  for (int image = 0; image < size_of(gltf_list(file->json, "images")); ++image)
    find_companion(folder_of(file->path), file->image_path(image));
  return file;
}

}  // namespace posebake
