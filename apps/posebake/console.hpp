// Results go to standard output, and everything else to standard error.
#pragma once

#include <string>
#include <string_view>

#include "posebake/core/notes.hpp"

namespace posebake {
struct Converted;
}  // namespace posebake

namespace posebake::cli {

enum class Verbosity { Quiet, Normal, Verbose };

void set_verbosity(Verbosity chosen);
Verbosity verbosity();

void print_result(std::string_view text);
void tell(std::string_view line);
void tell_warning(const std::string& file, std::string_view line);
void tell_error(std::string_view line);

/// A line for each warning and one for all other notes; when verbose, a line for each with its frames.
void tell_notes(const std::string& file, const Notes& notes);

/// What was read and written, and then the notes.
void tell_converted(const Converted& result);

}  // namespace posebake::cli
