#include "support/shell.hpp"

namespace posebake::test {

std::filesystem::path program() { return POSEBAKE_PROGRAM; }
std::filesystem::path source_folder() { return POSEBAKE_SOURCE; }

}  // namespace posebake::test
