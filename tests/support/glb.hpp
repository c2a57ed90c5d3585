// Changing a GLB by hand.
#pragma once

#include <nlohmann/json.hpp>

#include "posebake/core/grid.hpp"
#include "posebake/formats/io/binary.hpp"

namespace posebake::test {

/// The same GLB with its JSON changed.
inline std::string with_json(std::string_view glb, const std::function<void(nlohmann::json&)>& change) {
  ByteReader in(glb.substr(12));
  const auto size = in.get<std::uint32_t>();
  nlohmann::json document = nlohmann::json::parse(glb.substr(20, size));
  change(document);
  std::string text = document.dump();
  text.append((4 - text.size() % 4) % 4, ' ');
  const std::string rest(glb.substr(20 + size));
  ByteWriter out{"glTF"};
  for (const int word : {2, 20 + size_of(text) + size_of(rest), size_of(text)}) out.put(word);
  return out.bytes + "JSON" + text + rest;
}

}  // namespace posebake::test
