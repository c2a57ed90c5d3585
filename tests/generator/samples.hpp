#pragma once

#include <map>
#include <string>

namespace posebake::generator {

/// The files of data/samples, by name.
std::map<std::string, std::string> samples();

}  // namespace posebake::generator
