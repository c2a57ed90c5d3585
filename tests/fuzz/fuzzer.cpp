// libFuzzer's entry points. POSEBAKE_FUZZ names the target; its seeds go to the folder that is the first
// argument.
#include <fmt/format.h>

#include <cstdlib>

#include "fuzz/targets.hpp"
#include "posebake/core/error.hpp"
#include "posebake/formats/io/output.hpp"

namespace {

posebake::test::FuzzTarget target;

}  // namespace

/// Without POSEBAKE_FUZZ, prints the targets' names.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** words) {
  const char* wanted = std::getenv("POSEBAKE_FUZZ");
  for (const auto& known : posebake::test::fuzz_targets()) {
    if (wanted == nullptr) fmt::print("{}\n", known.name);
    if (wanted != nullptr && known.name == wanted) target = known;
  }
  if (!target.run) std::exit(wanted == nullptr ? 0 : 2);
  for (std::size_t seed = 0;
       *count > 1 && std::filesystem::is_directory((*words)[1]) && seed < target.seeds.size(); ++seed) {
    posebake::write_file(fmt::format("{}/seed-{}", (*words)[1], seed), target.seeds[seed]);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    target.run({data, size});
  } catch (const posebake::Error&) {
    return 0;  // A refusal is a right answer.
  }
  return 0;
}
