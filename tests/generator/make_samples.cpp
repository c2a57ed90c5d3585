// Writes data/samples. Usage: posebake-samples FOLDER
#include <cstdio>

#include "generator/samples.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/output.hpp"

int main(int count, char** words) {
  if (count != 2) {
    std::fputs("usage: posebake-samples FOLDER\n", stderr);
    return 2;
  }
  try {
    for (const auto& [name, text] : posebake::generator::samples()) {
      posebake::write_file(posebake::to_path(words[1]) / name, text);
    }
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
  }
}
