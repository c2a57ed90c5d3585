#include "posebake/formats/gltf/builder.hpp"

#include "posebake/core/built_in.hpp"

namespace posebake {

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
