// One target for each parser, shared by the fuzzer and by the quick pass over damaged samples.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace posebake::test {

struct FuzzTarget {
  std::string name;
  /// Ends in a result or an Error. Throws anything else, such as a logic_error for a NaN, only on a bug.
  std::function<void(std::string_view)> run;
  std::vector<std::string> seeds;  ///< Small files that it takes.
};

std::vector<FuzzTarget> fuzz_targets();

}  // namespace posebake::test
