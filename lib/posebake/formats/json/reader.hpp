// JSON as a container, which is read a record at a time.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/tree/reader.hpp"

namespace posebake {

bool is_json(std::string_view head);
bool json_is_cut_short(Input& input);

/// A file that is cut short keeps its whole frames, with a warning.
void read_json(Input& input, TreeReader& reader, Notes& notes);

/// One file of a folder. False if it is cut short.
bool read_json_frame(Input& file, double number, TreeReader& reader);

}  // namespace posebake
