#include "posebake/formats/gltf/builder.hpp"

#include "posebake/core/built_in.hpp"
#include "posebake/core/grid.hpp"

namespace posebake {
namespace {

std::string_view bytes_of_vectors(const std::vector<Vec3>& vectors) {
  return {reinterpret_cast<const char*>(vectors.data()), vectors.size() * sizeof(Vec3)};
}

Json bounds_of(const std::vector<Vec3>& vectors, bool with_zero) {
  Eigen::AlignedBox3f box;
  if (with_zero) box.extend(Vec3::Zero());
  for (const Vec3& vector : vectors) box.extend(vector);
  const auto list = [](const Vec3& v) { return Json::array({v.x(), v.y(), v.z()}); };
  return {{"min", list(box.min())}, {"max", list(box.max())}};
}

}  // namespace

std::size_t GlbBuilder::append(std::string_view bytes) {
  const std::size_t start = buffer_.size();
  buffer_.append(bytes).append((4 - bytes.size() % 4) % 4, '\0');
  return start;
}

std::size_t GlbBuilder::add_view(std::string_view bytes) {
  json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", append(bytes)}, {"byteLength", bytes.size()}});
  return json["bufferViews"].size() - 1;
}

std::size_t GlbBuilder::add_accessor(const ByteWriter& values, std::size_t count, const char* type,
                                     GltfComponent component) {
  const std::size_t view = add_view(values.bytes);
  json["accessors"].push_back({{"bufferView", view},
                               {"componentType", static_cast<int>(component)},
                               {"count", count},
                               {"type", type}});
  return json["accessors"].size() - 1;
}

std::size_t GlbBuilder::add_positions(const std::vector<Vec3>& positions) {
  const std::size_t accessor =
      add_accessor({std::string(bytes_of_vectors(positions))}, positions.size(), "VEC3");
  json["accessors"][accessor].update(bounds_of(positions, false));
  return accessor;
}

std::size_t GlbBuilder::add_sparse_positions(std::size_t count, const std::vector<int>& places,
                                             const std::vector<Vec3>& offsets) {
  ByteWriter indices;
  for (const int place : places) indices.put(place);
  const std::size_t index_view = add_view(indices.bytes);
  const std::size_t value_view = add_view(bytes_of_vectors(offsets));
  json["accessors"].push_back(
      {{"componentType", index_of(GltfComponent::Float)},
       {"count", count},
       {"type", "VEC3"},
       {"sparse",
        {{"count", places.size()},
         {"indices", {{"bufferView", index_view}, {"componentType", index_of(GltfComponent::UnsignedInt)}}},
         {"values", {{"bufferView", value_view}}}}}});
  json["accessors"].back().update(bounds_of(offsets, places.size() < count));
  return json["accessors"].size() - 1;
}

void GlbBuilder::write(Sink& out) {
  json["asset"]["version"] = "2.0";
  json["asset"]["generator"] = fmt::format("posebake {}", version());
  json["buffers"] = Json::array({{{"byteLength", buffer_.size()}}});
  // Programs tell a VRM Animation by the start of its JSON, so the bulk goes last.
  for (const char* key : {"nodes", "animations", "accessors", "bufferViews"}) {
    Json bulk = std::move(json[key]);
    json.erase(key);
    json[key] = std::move(bulk);
  }
  std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.append((4 - text.size() % 4) % 4, ' ');
  const std::size_t total = 28 + text.size() + buffer_.size();
  if (total > 0xFFFFFFFFU)
    fail("the motion is too long for a GLB, which ends at 4 GiB; split it with --frames");
  ByteWriter head{"glTF"};
  for (const std::size_t word : {std::size_t{2}, total, text.size()})
    head.put(static_cast<std::uint32_t>(word));
  head.bytes.append("JSON").append(text);
  head.put(static_cast<std::uint32_t>(buffer_.size()));
  head.put_padded("BIN", 4);
  out.write(head.bytes);
  out.write(buffer_);
}

}  // namespace posebake
