#include "fuzz/targets.hpp"
#include "support/motions.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

std::string damaged(std::string bytes, generator::Random& random) {
  const std::vector<std::string> words{"nan",
                                       "1e38",
                                       "-",
                                       "99999999999",
                                       "\n",
                                       "0",
                                       ",",
                                       "\"",
                                       "{",
                                       std::string(4, '\xFF'),
                                       std::string(4, '\0'),
                                       "\xFF\xFF\x7F\x7F"};
  for (int edits = 1 + random.below(3); edits > 0 && !bytes.empty(); --edits) {
    const auto at = static_cast<std::size_t>(random.below(size_of(bytes)));
    const std::string& word = words[random.below(size_of(words))];
    const int kind = random.below(5);
    if (kind == 0) bytes.resize(at);
    if (kind == 1) bytes.erase(at, random.below(40));
    if (kind == 2) bytes[at] = static_cast<char>(random.below(256));
    if (kind >= 3) bytes.replace(at, kind == 3 ? word.size() : 0, word);
  }
  return bytes;
}

/// One damaged byte can make a VMD an hour long, which takes the sanitizers most of a minute to solve.
int rounds_for(const FuzzTarget& target) {
  return POSEBAKE_SANITIZED != 0 && target.name == "vmd" ? 10 : 120;
}

/// Whether it ran. Any exception but an Error gets through, and fails the test.
bool run_or_refuse(const FuzzTarget& target, std::string_view bytes) {
  try {
    target.run(bytes);
    return true;
  } catch (const Error&) {
    return false;
  }
}

TEST_CASE("truncated and damaged samples give an error or a finite result") {
  int tried = 0;
  int ran = 0;
  for (const FuzzTarget& target : fuzz_targets()) {
    generator::Random random(1);
    for (const std::string& seed : target.seeds) {
      CAPTURE(target.name);
      CHECK_NOTHROW(target.run(seed));
      for (int round = 0; round < rounds_for(target); ++round) {
        CAPTURE(round);
        REQUIRE_NOTHROW(ran += run_or_refuse(target, damaged(seed, random)) ? 1 : 0);
        ++tried;
      }
    }
  }
  // Much damage only changes a number, and the stages behind the readers have to meet that too.
  CHECK(ran > tried / 10);
  CHECK(ran < tried);
}

// Each file is named after its target, and then after its fault.
TEST_CASE("what the fuzzer once found stays mended") {
  int files = 0;
  const std::vector<FuzzTarget> targets = fuzz_targets();
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "tests/fuzz/findings")) {
    CAPTURE(entry.path());
    const auto target = std::ranges::find(targets, entry.path().stem().string(), &FuzzTarget::name);
    REQUIRE(target != targets.end());
    CHECK_NOTHROW(run_or_refuse(*target, read_file(entry.path())));
    ++files;
  }
  CHECK(files > 0);
}

}  // namespace
}  // namespace posebake::test
