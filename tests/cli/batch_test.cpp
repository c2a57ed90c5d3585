#include <nlohmann/json.hpp>

#include "generator/estimators.hpp"
#include "support/motions.hpp"
#include "support/rigs.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

using Names = std::vector<std::string>;

struct WithTakes : Scratch {
  WithTakes() {
    for (const char* folder : {"a", "b/c", "踊り 1"}) write(fmt::format("in/{}/pos.txt", folder), take);
  }

  void add_takes(int count) const {
    for (int index = 0; index < count; ++index) write(fmt::format("in/more/{}/pos.txt", index), take);
  }
  /// Without the state.
  Names files_in(const std::string& folder) const {
    Names names = files();
    std::erase_if(names, [&](const std::string& name) {
      return !name.starts_with(folder + '/') || name.find("/.posebake/") != std::string::npos;
    });
    return names;
  }
  std::string summary(const std::string& flags = "") const {
    const std::string log = run("posebake batch in --out-dir out " + flags).err;
    return log.substr(log.rfind("posebake: ") + 10, log.rfind(" failed") - log.rfind("posebake: ") - 3);
  }

  std::string take = generator::pos_txt(generator::track(generator::dance(2)));
};

TEST_CASE_METHOD(WithTakes, "of three pos.txt, a corrupt one fails and the others stay apart") {
  write("in/a/pos.txt", "0 1 2 3, 1 oops");
  for (const char* side : {"smoothed.txt", "depth.txt", "frame.png", "notes.csv"})
    write(fmt::format("in/b/c/{}", side), "1 2 3\n");
  write("in/b/c/pos.json", R"({"people": [{"pose_keypoints_2d": [1, 2, 0.5]}]})");
  const std::string inputs = GENERATE("in", "in/*", "'in/**/pos.t?t'", "- < <(find in -name pos.txt)");
  const Ran ran = run("posebake batch --out-dir out --to bvh,vmd " + inputs);
  CHECK(ran.status == 1);
  CHECK(ran.out.empty());
  CHECK_CONTAINS(ran.err, "error: in/a/pos.txt:1: ");
  CHECK_CONTAINS(ran.err, "2 converted, 0 unchanged, 1 failed");
  CHECK(files_in("out") ==
        Names{"out/b/c/pos.bvh", "out/b/c/pos.vmd", "out/踊り 1/pos.bvh", "out/踊り 1/pos.vmd"});
  CHECK(read("out/b/c/pos.bvh") == output_of("posebake convert in/b/c/pos.txt --to bvh -o -"));
}

TEST_CASE_METHOD(WithTakes, "a clash, and a dry run, write nothing") {
  CHECK_CONTAINS(output_of("posebake batch in --out-dir out --dry-run"),
                 "in/b/c/pos.txt -> out/b/c/pos.bvh\n");
  write("in/a/pos.json", sample("kinect.json"));
  const Ran ran = run("posebake batch in --out-dir out");
  CHECK(ran.status == 2);
  CHECK_CONTAINS(ran.err, "would be written for both in/a/pos.json and in/a/pos.txt");
  CHECK_FALSE(std::filesystem::exists(*this / "out"));
}

TEST_CASE_METHOD(WithTakes, "a batch never takes its own outputs for inputs, nor replaces an input") {
  const std::string out = GENERATE("in", "in/out", ".");
  const std::string command =
      fmt::format("posebake batch in --out-dir {0} --to bvh,vmc --report {0}/report.json", out);
  output_of("mkdir -p in/out && " + command);
  const Names first = files();
  CHECK_CONTAINS(run(command).err, "0 converted, 3 unchanged, 0 failed");
  CHECK(files() == first);
  write("mine/walk.bvh", written(generator::dance(1), "bvh"));
  CHECK_CONTAINS(run("posebake batch mine --out-dir mine").err, "is an input");
}

TEST_CASE_METHOD(WithTakes, "a second run redoes only what changed") {
  CHECK(summary() == "3 converted, 0 unchanged, 0 failed");
  output_of("touch in/a/pos.txt");
  CHECK(summary() == "0 converted, 3 unchanged, 0 failed");
  output_of("cp -p in/a/pos.txt old && sed -i '1s/^0 0.0/0 1.0/' in/a/pos.txt && touch -r old in/a/pos.txt");
  CHECK(summary() == "1 converted, 2 unchanged, 0 failed");
  write("in/a/start_frame.txt", "5");
  output_of("rm out/b/c/pos.bvh");
  CHECK(summary() == "2 converted, 1 unchanged, 0 failed");
  CHECK(summary("--force") == "3 converted, 0 unchanged, 0 failed");
  CHECK(summary("--mirror") == "3 converted, 0 unchanged, 0 failed");
  for (const float legs : {0.8F, 0.9F}) {
    write("me.vrm", vrm_of(shaped_rig(legs), 1));
    CHECK(summary("--avatar me.vrm") == "3 converted, 0 unchanged, 0 failed");
  }
  CHECK(summary("--avatar me.vrm --report r.json") == "0 converted, 3 unchanged, 0 failed");
  CHECK(nlohmann::json::parse(read("r.json"))["files"][2]["info"]["takes"][0]["after"].size() == 7);
}

TEST_CASE_METHOD(WithTakes,
                 "after Ctrl-C, kill -9 or a full disk no output is broken, and the next run finishes") {
  add_takes(60);
  output_of("posebake batch in --out-dir whole -j 1");
  const std::string stop =
      "set -m; posebake batch in --out-dir out 2>log & until grep -qs converted log; do sleep 0.002; done; "
      "kill -{} $!; wait $!";
  const std::string command =
      GENERATE_COPY(fmt::format(fmt::runtime(stop), "INT"), fmt::format(fmt::runtime(stop), "KILL"),
                    std::string("ulimit -f 8; posebake batch in --out-dir out"));
  run(command);
  for (const std::string& name : files_in("out"))
    CHECK((name.ends_with(".part") || read(name) == read("whole" + name.substr(3))));
  output_of("posebake batch in --out-dir out -j 3 && diff -r -x .posebake whole out");
}

TEST_CASE_METHOD(WithTakes,
                 "shards under GNU parallel share one folder, and each take belongs to one for good") {
  add_takes(20);
  const std::string before = output_of("posebake batch in --out-dir out --shard 2/3 --dry-run");
  output_of(
      "PARALLEL_HOME=$PWD parallel --will-cite posebake batch in --out-dir out --shard {}/3 ::: 1 2 3 2>log");
  CHECK(output_of("grep -c ': converted' log") == "23\n");
  CHECK(summary() == "0 converted, 23 unchanged, 0 failed");
  write("in/0/pos.txt", take);
  CHECK(output_of("posebake batch in --out-dir out --shard 2/3 --dry-run --force").ends_with(before));
  CHECK(run("posebake batch in --out-dir out --shard 0/3").status == 2);
}

TEST_CASE_METHOD(WithTakes, "the report puts the worst take first, and a terminal gets a bar") {
  write("in/b/c/pos.txt", sample("dance.txt"));
  output_of("posebake batch in --out-dir out --report r.json");
  const auto report = nlohmann::json::parse(read("r.json"));
  CHECK(report["files"][0]["name"] == "b/c/pos.txt");
  CHECK(report["files"][0]["info"]["takes"][0]["notes"][0]["kind"] == "exchanged_sides");
  // The list arrives late, so the bar is due when the first take ends.
  CHECK_CONTAINS(output_of("mkfifo slow; (sleep 0.3; echo in) >slow & script -qec 'posebake batch - "
                           "--out-dir out --force <slow' /dev/null"),
                 "takes/s");
}

TEST_CASE_METHOD(WithTakes, "a named input in the output folder is not replaced") {
  write("in/a/out/pos.bvh", "mine");
  CHECK_CONTAINS(run("posebake batch in/a/pos.txt in/a/out/pos.bvh --out-dir in/a/out").err, "is an input");
  CHECK(read("in/a/out/pos.bvh") == "mine");
}

TEST_CASE_METHOD(WithTakes, "the report lists this run's outputs, and the files that were passed over") {
  write("in/notes.txt", "Practise the turn.");
  output_of(
      "posebake batch in --out-dir out --to bvh,vmd; posebake batch in --out-dir out --mirror --report "
      "r.json");
  const auto report = nlohmann::json::parse(read("r.json"));
  CHECK(report["files"][0]["outputs"].size() == 1);
  CHECK(report["passed_over_files"] == Names{"in/notes.txt"});
}

TEST_CASE_METHOD(WithTakes, "a dump that is long empty is a take, and a table with a bad row a failed one") {
  const Grid<Vec3> joints = generator::estimated(generator::dance(1), "smpl-24");
  std::string json;
  std::string table;
  for (int frame = 0; frame < 12000; ++frame) json += "{\"bodies\": []}\n";
  for (int frame = 0; frame < joints.rows(); ++frame) {
    std::string points;
    for (const Vec3& p : joints.row(frame)) {
      points += fmt::format(",[{},{},{}]", p.x(), p.y(), p.z());
      table += fmt::format("{},{},{},", p.x(), p.y(), p.z());
    }
    json += fmt::format("{{\"bodies\": [{{\"joints\": [{}]}}]}}\n", points.substr(1));
    table += frame == 10 ? "oops,\n" : "\n";
  }
  write("in/late.json", json);
  write("in/bad.csv", table);
  CHECK(summary() == "4 converted, 0 unchanged, 1 failed");
}

TEST_CASE_METHOD(WithTakes, "the outputs of a take that now fails are moved aside, and none is lost") {
  write("in/take.json", sample("kinect.json"));
  output_of("posebake batch in --out-dir out && cp -r out golden");
  for (const char* place : {"out/.posebake/stale/take.bvh", "out/.posebake/stale/take-2.bvh"}) {
    write("in/take.json", "It is no take any more.");
    const Ran ran = run("posebake batch in --out-dir out --report r.json");
    CHECK(ran.status == 1);
    CHECK_CONTAINS(ran.err, place);
    CHECK(nlohmann::json::parse(read("r.json"))["files"][0]["set_aside"] == Names{place});
    CHECK(read(place) == read("golden/take.bvh"));
    CHECK(run("posebake diff golden out").status == 1);
    write("in/take.json", sample("kinect.json"));
    CHECK(summary() == "1 converted, 3 unchanged, 0 failed");
    CHECK(run("posebake diff golden out").status == 0);
  }
}

TEST_CASE("a batch moves aside the output of a person who has left, and of a take that has changed") {
  const Scratch scratch;
  Motion other = generator::dance(1);
  for (Vec3& hips : other.hips) hips.x() += 2;
  const auto outputs_after = [&](const std::string& flags) {
    return scratch.output_of("posebake batch in --out-dir out --person all " + flags + " && echo $(ls out)");
  };
  scratch.write("in/a.json", generator::mmpose_json({generator::dance(1), other}));
  outputs_after("--to bvh");
  CHECK(outputs_after("--to vmd --mirror") ==
        "a.person-1.bvh a.person-1.vmd a.person-2.bvh a.person-2.vmd\n");
  scratch.write("in/a.json", generator::mmpose_json({generator::dance(1)}));
  CHECK(outputs_after("--to bvh") == "a.person-1.bvh\n");
  CHECK(scratch.output_of("echo $(ls out/.posebake/stale)") ==
        "a.person-1.vmd a.person-2.bvh a.person-2.vmd\n");
}

TEST_CASE_METHOD(WithTakes,
                 "a truncated file of a known format fails, and a whole one of something else does not") {
  const Motion dance = generator::dance(1);
  const std::string array = generator::npy(generator::estimated(dance, "smpl-24"));
  const std::map<std::string, std::string> sound{{"npy", array},
                                                 {"npz", generator::npz({{"joints.npy", array}}, true)},
                                                 {"glb", written(dance, "glb")},
                                                 {"fbx", written(dance, "fbx")},
                                                 {"json", generator::mmpose_json({dance}).substr(0, 600)}};
  const std::size_t percent = GENERATE(10, 60);
  for (const auto& [format, bytes] : sound)
    write(fmt::format("in/{0}.{0}", format), bytes.substr(0, bytes.size() * percent / 100));
  write("in/empty.npy", "");
  write("in/labels.npy", generator::npy({7}, [](const std::vector<int>& /*index*/) { return 1; }));
  write("in/model.glb", vrm_of(shaped_rig(), 1));
  write("in/settings.json", R"({"fps": 30})");
  const Ran ran = run("posebake batch in --out-dir out");
  CHECK_CONTAINS(ran.err, "3 converted, 0 unchanged, 6 failed, 3 other files passed over");
  for (const auto& file : sound) {
    const std::size_t start = ran.err.find(fmt::format("in/{0}.{0}:", file.first));
    CHECK_CONTAINS(ran.err.substr(start, ran.err.find('\n', start) - start), "is truncated");
  }
}

}  // namespace
}  // namespace posebake::test
