// Nothing is lost when programs compete for a folder, are killed, or replace a file.
#include <algorithm>

#include "generator/estimators.hpp"
#include "posebake/core/platform/claimed_file.hpp"
#include "support/motions.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

using Names = std::vector<std::string>;

struct WithTake : Scratch {
  WithTake() { write("pos.txt", take); }

  std::string take = generator::pos_txt(generator::track(generator::dance(2)));
};

TEST_CASE_METHOD(WithTake, "two batches with other settings share a folder, and a rerun leaves it right") {
  for (int index = 0; index < 30; ++index) write(fmt::format("in/{}/pos.txt", index), take);
  output_of(
      "set -e; posebake batch in --out-dir out --mirror & other=$!\n"
      "posebake batch in --out-dir ./out/; wait $other");
  const std::string flags = GENERATE("", "--mirror");
  output_of(
      fmt::format("set -e; posebake batch in --out-dir out {0}; posebake batch in --out-dir alone {0}\n"
                  "diff -r -x .posebake alone out",
                  flags));
}

TEST_CASE_METHOD(WithTake, "a take whose name is not UTF-8 is converted once") {
  write("in/\x97\x78\x82\xE8.txt", take);  // The name is Japanese, in CP932.
  CHECK_CONTAINS(run("posebake batch in --out-dir out").err, "1 converted");
  CHECK_CONTAINS(run("posebake batch in --out-dir out").err, "1 unchanged");
  CHECK(read("out/\x97\x78\x82\xE8.bvh").starts_with("HIERARCHY"));
}

TEST_CASE_METHOD(WithTake, "a replaced output keeps its mode") {
  const std::string mode = GENERATE("600", "664", "444");
  write("take.bvh", "old");
  CHECK(output_of(fmt::format("chmod {} take.bvh; posebake convert pos.txt -o take.bvh; stat -c %a take.bvh",
                              mode)) == mode + '\n');
  CHECK(read("take.bvh").starts_with("HIERARCHY"));
}

TEST_CASE_METHOD(WithTake, "an input on standard input is not replaced") {
  const Ran ran = run("posebake convert - --to bvh -o pos.txt <pos.txt");
  CHECK(ran.status == 2);
  CHECK_CONTAINS(ran.err, "is an input");
  CHECK(read("pos.txt") == take);
}

TEST_CASE_METHOD(WithTake, "the draft of a killed conversion goes with the next one") {
  // Opening a pipe that nobody reads holds the program while its first draft exists.
  run("mkfifo pipe.vmd; posebake convert pos.txt -o take.bvh -o pipe.vmd & writer=$!\n"
      "until ls -A | grep -q part$; do kill -0 $writer || exit; sleep 0.01; done\n"
      "kill -KILL $writer; wait $writer; rm pipe.vmd");
  REQUIRE(files().front().ends_with(".part"));
  output_of("posebake convert pos.txt -o take.bvh");
  CHECK(files() == Names{"pos.txt", "take.bvh"});
}

TEST_CASE_METHOD(WithTake, "characters that XML forbids do not break a JUnit file") {
  const std::string name = GENERATE("\xEF\xBF\xBF", "\xEF\xBF\xBE", "\x01", "\xFF", "<&\"");
  const std::string motion = written(generator::dance(1), "bvh");
  write("a/x" + name + ".bvh", motion);
  write("b/y" + name + ".bvh", motion);
  CHECK(run("posebake diff a b --junit diff.xml").status == 1);
  CHECK(output_of("xmllint --xpath 'count(//testcase)' diff.xml").starts_with('2'));
}

TEST_CASE("a claimed file has one owner at a time, and goes with it unless it is moved") {
  const Scratch scratch;
  {
    const ClaimedFile first(scratch / "lock");
    CHECK(first.state() == ClaimedFile::State::Held);
    CHECK(ClaimedFile(scratch / "lock").state() == ClaimedFile::State::Busy);
    CHECK(scratch.files() == Names{"lock"});
  }
  CHECK(scratch.files().empty());

  scratch.write("lock", "left by a killed program");
  CHECK_FALSE(ClaimedFile(scratch / "lock").move_to(scratch / "kept"));
  CHECK(scratch.files() == Names{"kept"});
  CHECK(scratch.read("kept").empty());
  CHECK(ClaimedFile(scratch / "no/folder").state() == ClaimedFile::State::Failed);
}

}  // namespace
}  // namespace posebake::test
