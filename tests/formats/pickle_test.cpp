// The files of tests/pickles, which NumPy, joblib and PyTorch wrote.
#include "support/motions.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

std::string pickled(const std::string& name) {
  return read_file(source_folder() / "tests/pickles/files" / name);
}

TEST_CASE("each tracker's pickle gives the motion of the plain arrays, and faces the front") {
  const std::string name =
      GENERATE("dictionary.npy", "dictionary.npz", "gvhmr.pt", "gvhmr-before-zip.pt", "tensors.pkl",
               "wham.pkl", "4dhumans.pkl", "joblib-gzip.pkl", "aist-protocol-0.pkl", "aist-protocol-2.pkl",
               "aist-protocol-5.pkl", "command.pkl");
  CAPTURE(name);
  const Settings raw = settings_with({"input.fps=30"}, "raw");
  const Motion plain = read_back(pickled("plain.npz"), raw);
  const Baked result = bake_bytes(pickled(name), raw);
  const Motion& motion = result.takes.front().motion;
  CHECK(result.source.format == "smpl");
  REQUIRE(motion.frames() == 10);
  CHECK(worst_pose_error(motion, plain) < 0.001F);
  CHECK((motion.hips[9] - motion.hips[0] - Vec3(0.09F, 0, 0)).norm() < 0.001F);
}

TEST_CASE("WHAM's tracks are people, and AIST++ has its own rate") {
  const Baked both = bake_bytes(pickled("wham.pkl"), settings_with({"input.person=all"}, "raw"));
  REQUIRE(both.takes.size() == 2);
  CHECK(both.takes[1].person == "4");
  CHECK(both.takes[1].seen == Span{2, 10});
  CHECK(bake_bytes(pickled("aist-protocol-2.pkl")).source.fps == 60);
}

TEST_CASE("nothing in a pickle is called, and the object is named") {
  const Scratch scratch;
  scratch.write("take.pkl", pickled("command.pkl"));
  CHECK_CONTAINS(scratch.run("posebake convert take.pkl -o take.bvh").err, "left out (model)");
  CHECK(scratch.files() == std::vector<std::string>{"take.bvh", "take.pkl"});
}

TEST_CASE("lists that share lists, or hold themselves, cost no more than their bytes") {
  // Each round makes a pair of the list before, so the last stands for 2 to the power of 50 numbers.
  std::string doubled = "\x80\x02K\x01";
  for (int round = 0; round < 50; ++round) doubled += "2\x86";
  CHECK_CONTAINS(error_of([&] { bake_bytes(doubled + '.'); }), "more values than the limit");
  CHECK_CONTAINS(error_of([] { bake_bytes("\x80\x02]2a."); }), "holds no body");
}

TEST_CASE("a pickle that is cut anywhere is refused with a reason") {
  const std::string bytes = pickled(GENERATE("wham.pkl", "4dhumans.pkl", "gvhmr.pt", "gvhmr-before-zip.pt"));
  for (std::size_t size = 40; size < bytes.size(); size += 97) {
    CAPTURE(size);
    CHECK_THROWS_AS(bake_bytes(bytes.substr(0, size)), Error);
  }
  CHECK_CONTAINS(error_of([] { bake_bytes("\x80\x02]\xFF."); }), "at byte 3");
}

}  // namespace
}  // namespace posebake::test
