#include "posebake/formats/gltf/document.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/gltf/reader.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/io/companion.hpp"

namespace posebake {
namespace {

/// An accessor without data is all zeros, and may be at most this long.
constexpr std::size_t kMaxBareElements = kMaxVertices;

std::string_view json_chunk(std::string_view glb) {
  ByteReader in(glb);
  in.skip(8);
  if (const std::size_t length = in.get<std::uint32_t>(); length > glb.size())
    fail("is truncated: its header counts {} bytes, and it has {}", length, glb.size());
  const std::size_t size = in.get<std::uint32_t>();
  if (in.take(4) != "JSON") fail("byte 16: expected a GLB chunk of type JSON");
  return in.take(size);
}

/// Extensions for looks, and VRM's own, leave the skeleton and the numbers as they are.
void check_required_extensions(const Json& json) {
  for (const std::string& name : json.value("extensionsRequired", std::vector<std::string>())) {
    const auto starts = [&](const char* start) { return name.starts_with(start); };
    if (std::ranges::none_of(std::array{"KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_",
                                        "KHR_mesh_quantization", "VRM"},
                             starts))
      fail("requires the glTF extension {}, which posebake does not read; export it again without that",
           quote(name));
  }
}

/// tinygltf opens files only through these, and so only beside the model.
struct Companions {
  static bool read(std::vector<unsigned char>* out, std::string* cause, const std::string& name, void* self) {
    auto& companions = *static_cast<Companions*>(self);
    const std::optional<std::string> bytes = read_companion(companions.folder, name, companions.bytes);
    if (!bytes) *cause += "it is not in the model's folder";
    if (!bytes) return false;
    companions.bytes += bytes->size();
    out->assign(bytes->begin(), bytes->end());
    return true;
  }

  template <class Callbacks = tinygltf::FsCallbacks>
  Callbacks callbacks() {
    Callbacks all{};
    all.FileExists = [](const std::string&, void*) { return true; };
    all.ExpandFilePath = [](const std::string& name, void*) { return name; };
    all.ReadWholeFile = read;
    all.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&, void*) {
      return false;
    };
    // Versions from 2.8.6 on ask for a size first.
    if constexpr (requires { all.GetFileSizeInBytes; })
      all.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string&, void*) {
        return (*size = 1) > 0;
      };
    all.user_data = this;
    return all;
  }

  std::filesystem::path folder;
  std::size_t bytes = 0;
};

/// No image is decoded. One in a buffer stays there.
bool keep_image(tinygltf::Image* image, int index, std::string* /*error*/, std::string* /*warning*/,
                int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* document) {
  if (image->bufferView < 0) static_cast<GltfDocument*>(document)->images[index].assign(bytes, bytes + size);
  return true;
}

/// Reads `rows` elements of `width` components into `out`.
void read_elements(const tinygltf::Model& model, int view_index, std::size_t offset, int type,
                   bool is_normalised, Grid<float>& out) {
  const tinygltf::BufferView& view = gltf_item(model.bufferViews, view_index, "buffer view");
  ByteReader in(gltf_view_bytes(model, view_index));
  in.skip(offset);
  const auto read_all = [&]<class Number>(Number /*kind*/) {
    const std::size_t size = sizeof(Number) * out.columns();
    const float most = is_normalised && std::is_integral_v<Number>
                           ? static_cast<float>(std::numeric_limits<Number>::max())
                           : 1;
    for (int row = 0; row < out.rows(); ++row) {
      in.skip(row > 0 ? std::max(size, view.byteStride) - size : 0);
      for (float& value : out.row(row)) {
        value = static_cast<float>(in.get<Number>()) / most;
        if (most > 1) value = std::max(value, -1.0F);
        if (!std::isfinite(value)) fail("element {} of buffer view {} is not a number", row, view_index);
      }
    }
  };
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return read_all(std::int8_t());
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return read_all(std::uint8_t());
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return read_all(std::int16_t());
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return read_all(std::uint16_t());
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return read_all(std::uint32_t());
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return read_all(float());
    default:
      fail("is not valid glTF: an accessor has the component type {}", type);
  }
}

}  // namespace

std::string_view gltf_view_bytes(const tinygltf::Model& model, int index) {
  const tinygltf::BufferView& view = gltf_item(model.bufferViews, index, "buffer view");
  const std::vector<unsigned char>& data = gltf_item(model.buffers, view.buffer, "buffer").data;
  ByteReader buffer({reinterpret_cast<const char*>(data.data()), data.size()});
  buffer.skip(view.byteOffset);
  return buffer.take(view.byteLength);
}

std::optional<std::string_view> GltfDocument::image_bytes(int image) const {
  if (const int view = gltf_item(model.images, image, "image").bufferView; view >= 0)
    return gltf_view_bytes(model, view);
  return images.contains(image) ? std::optional<std::string_view>(images.at(image)) : std::nullopt;
}

Grid<float> GltfDocument::read(int accessor, int width) const {
  const tinygltf::Accessor& own = gltf_item(model.accessors, accessor, "accessor");
  if (tinygltf::GetNumComponentsInType(own.type) != width)
    fail("is not valid glTF: accessor {} does not have {}", accessor, counted(width, "component"));
  if (own.count == 0 || own.count > (own.bufferView < 0 ? kMaxBareElements : data_bytes) / width)
    fail("is truncated: accessor {} has {} elements, which its data cannot hold", accessor, own.count);
  Grid<float> values(static_cast<int>(own.count), width, 0);
  if (own.bufferView >= 0)
    read_elements(model, own.bufferView, own.byteOffset, own.componentType, own.normalized, values);
  if (!own.sparse.isSparse) return values;

  if (own.sparse.count < 1 || own.sparse.count > values.rows())
    fail("is not valid glTF: accessor {} replaces {} of its {} elements", accessor, own.sparse.count,
         own.count);
  Grid<float> places(own.sparse.count, 1, 0);
  Grid<float> changes(own.sparse.count, width, 0);
  read_elements(model, own.sparse.indices.bufferView, own.sparse.indices.byteOffset,
                own.sparse.indices.componentType, false, places);
  read_elements(model, own.sparse.values.bufferView, own.sparse.values.byteOffset, own.componentType,
                own.normalized, changes);
  for (int change = 0; change < places.rows(); ++change) {
    const int row = nearest_int(places(change, 0));
    if (row < 0 || row >= values.rows())
      fail("is not valid glTF: accessor {} has no element {} to replace", accessor, row);
    std::ranges::copy(changes.row(change), values.row(row).begin());
  }
  return values;
}

bool gltf_holds_take(Input& input) {
  input.limit_size(kMaxModelBytes);
  const std::string_view bytes = input.rest();
  const Json json = parse_json(is_glb(bytes) ? json_chunk(bytes) : bytes, input.name());
  return json.contains("animations") && !json["animations"].empty();
}

std::shared_ptr<const GltfDocument> load_gltf(Input& input) {
  input.limit_size(kMaxModelBytes);
  std::string bytes(input.rest());
  const bool is_binary = is_glb(bytes);
  auto document = std::make_shared<GltfDocument>();
  document->json = parse_json(is_binary ? json_chunk(bytes) : bytes, input.name());
  expecting_gltf([&] { check_required_extensions(document->json); });

  tinygltf::TinyGLTF loader;
  Companions companions{folder_of(input.path()), bytes.size()};
  loader.SetFsCallbacks(companions.callbacks());
  loader.SetImageLoader(keep_image, document.get());
  const auto size = static_cast<unsigned>(bytes.size());
  bytes.append(8, '\0');  // tinygltf 2.7 lets a binary chunk run past the end by the size of its header.
  std::string cause;
  std::string ignored;
  bool is_read = false;
  try {
    is_read = is_binary ? loader.LoadBinaryFromMemory(&document->model, &cause, &ignored,
                                                      reinterpret_cast<const unsigned char*>(bytes.data()),
                                                      size, "", tinygltf::NO_REQUIRE)
                        : loader.LoadASCIIFromString(&document->model, &cause, &ignored, bytes.data(), size,
                                                     "", tinygltf::NO_REQUIRE);
  } catch (const std::out_of_range&) {
    cause = "a buffer or an image is empty";
  }
  if (!is_read) fail("is not valid glTF: {}", printable(trimmed(cause).substr(0, 160)));
  for (const tinygltf::Buffer& buffer : document->model.buffers) document->data_bytes += buffer.data.size();
  return document;
}

}  // namespace posebake
