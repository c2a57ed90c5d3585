// The two kinds of URI by which a glTF names a buffer or an image.
#pragma once

#include <string>
#include <string_view>

namespace posebake {

inline bool is_data_uri(std::string_view uri) { return uri.starts_with("data:"); }

/// Throws unless they are in base64.
std::string data_uri_bytes(std::string_view uri);

/// The relative path, in which "%20" has become a space. A percent sign that starts no escape stays.
std::string uri_path(std::string_view uri);

}  // namespace posebake
