// posebake.exe under Wine, as on a Japanese Windows. tests/release/run builds it and prepares Wine.
#include <future>

#include "generator/figure.hpp"
#include "posebake/core/platform/system.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "release/shoot.hpp"
#include "support/loopback.hpp"
#include "support/motions.hpp"
#include "support/players.hpp"
#include "support/pmx.hpp"
#include "support/rigs.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

/// `windows` runs the program of the .zip, from a folder in which it is alone.
struct OnWindows : Scratch {
  OnWindows() {
    write("踊り/pos.txt", sample("dance.txt"));
    output_of(
        fmt::format("mkdir ../tools; cd ../tools; unzip -qj '{}'/build/windows/posebake-*.zip '*.exe' && "
                    "localedef -i ja_JP -f UTF-8 ./ja_JP.UTF-8",
                    source_folder().string()));
    preamble = R"(set -e; export tools=$PWD/../tools
                  windows() { LOCPATH=$tools LC_ALL=ja_JP.UTF-8 wine "$tools/posebake.exe" "$@"; }
                  export -f windows)";
  }
};

TEST_CASE_METHOD(OnWindows, "posebake.exe needs only Windows' own libraries") {
  CHECK(output_of(
            "x86_64-w64-mingw32-objdump -p $tools/posebake.exe | sed -n 's/.*DLL Name: //p' | tr A-Z a-z | "
            "sort | xargs") == "kernel32.dll msvcrt.dll shell32.dll user32.dll winmm.dll ws2_32.dll\n");
}

TEST_CASE_METHOD(OnWindows, "every format is the same as on Linux") {
  write("踊り/kinect.json", sample("kinect.json"));
  write("踊り/アバター.vrm", vrm_of(shaped_rig(0.7F), 1));
  // A GLB has the avatar's own names, which only a bone map would let `diff` read; its bytes are compared.
  for (const char* flags : {"", "--preset raw", "--mirror --fps 50", "--avatar 踊り/アバター.vrm -j 1"}) {
    CAPTURE(flags);
    CHECK(output_of(fmt::format("posebake batch 踊り --out-dir linux --to bvh,vmd,vmc,vrma,glb {0}\n"
                                "windows batch 踊り --out-dir windows --to bvh,vmd,vmc,vrma,glb {0}\n"
                                "diff -r -x .posebake linux windows; rm {{linux,windows}}/*.glb\n"
                                "windows diff linux windows",
                                flags)) == "8 same\n");
  }
}

TEST_CASE_METHOD(OnWindows, "a take goes onto an avatar as an FBX, and is previewed, as on Linux") {
  write("踊り/私.glb", glb_of(generator::with_figure(shaped_rig())));
  output_of(R"(for program in posebake windows; do
                 mkdir $program
                 $program convert 踊り/pos.txt --avatar 踊り/私.glb --with-mesh -o $program/dance.fbx
                 for kind in png gif html; do
                   $program preview 踊り/pos.txt --avatar 踊り/私.glb --frames 0:29 -o $program/look.$kind
                 done
               done
               assimp info windows/dance.fbx; diff -r posebake windows)");
  CHECK(read("windows/look.png").starts_with("\x89PNG"));
}

TEST_CASE_METHOD(OnWindows, "two views are fused and a face is written, as on Linux") {
  save_shoot(*this);
  CHECK_CONTAINS(run(fmt::format("windows {} -o windows.vrma", kConvertShoot)).err, "view right.json fused");
  output_of(fmt::format("posebake {} -o linux.vrma; cmp linux.vrma windows.vrma", kConvertShoot));
  CHECK(std::ranges::max(weights_of(read_back(read("windows.vrma")), "blinkRight")) > 0.9F);
}

TEST_CASE_METHOD(OnWindows, "two batches share a folder, and leave no draft or lock") {
  for (int index = 0; index < 8; ++index) write(fmt::format("踊り/{}/pos.txt", index), sample("dance.txt"));
  output_of(R"(windows batch 踊り --out-dir out --mirror & other=$!
               windows batch 踊り --out-dir out; wait $other; windows batch 踊り --out-dir out
               posebake batch 踊り --out-dir linux; diff -r -x .posebake linux out)");
  CHECK(output_of("find out -name '*.part' -o -name '*.lock'").empty());
}

TEST_CASE_METHOD(OnWindows, "paths may be Japanese, outside the code page, and have either slash") {
  // The second byte of these two kanji is a backslash in CP932.
  write("表 能/start_frame.txt", "3");
  write("表 能/pos.txt", sample("dance.txt"));
  write("設定.json", R"({"version": 1, "mirror": {"enabled": true}})");
  const Ran ran = run(
      R"(windows convert "Z:$PWD\\表 能\\pos.txt" --pipeline 設定.json -o '踊り\춤💃.bvh' --report 報告.json
                         posebake convert '表 能/pos.txt' --mirror -q -o linux.bvh; cmp linux.bvh 踊り/춤💃.bvh)");
  CHECK(ran.status == 0);
  CHECK_CONTAINS(ran.err, "-> 踊り\\춤💃.bvh\r\n");
  CHECK_CONTAINS(read("報告.json"), "춤💃.bvh");
  const Ran missing = run("windows info 無い.txt");
  CHECK(missing.status == 2);
  CHECK(missing.err == "posebake: error: 無い.txt: no such file\r\n");
}

TEST_CASE_METHOD(OnWindows, "a console shows Japanese, on both streams") {
  const auto shown = [&](const std::string& words) {
    return run(fmt::format("SHELL=/bin/bash script -qec 'stty cols 200 rows 50; windows {}' /dev/null",
                           words))
        .out;
  };
  CHECK_CONTAINS(shown("info 踊り/pos.txt"), "踊り/pos.txt");
  CHECK_CONTAINS(shown("info 無い.txt"), "無い.txt:");
}

TEST_CASE_METHOD(OnWindows, "CP932 is read in models, tables and lists of files, and written in a VMD") {
  write("ミク.pmd", pmd_of(stock_mmd_rig()));
  write("ボーン.csv", *to_cp932(bone_list_of(stock_mmd_rig(), "Bone")));
  for (const char* model : {"ミク.pmd", "ボーン.csv"}) {
    output_of(
        fmt::format("windows convert 踊り/pos.txt --avatar {0} -o a.vmd\n"
                    "posebake convert 踊り/pos.txt --avatar {0} -o b.vmd; cmp a.vmd b.vmd",
                    model));
    CHECK(read("a.vmd").find(*to_cp932("左足ＩＫ")) != std::string::npos);
  }
  write("list", *to_cp932("踊り\\pos.txt\r\n"));
  output_of("windows batch - --base . --out-dir out <list; test -s out/踊り/pos.bvh");
}

TEST_CASE_METHOD(OnWindows, "standard input and output are binary") {
  output_of("posebake convert 踊り/pos.txt -o linux.vmd; posebake convert linux.vmd -o linux.glb");
  const std::string vmd = read("linux.vmd");
  REQUIRE(vmd.find('\n') != std::string::npos);
  REQUIRE(vmd.find('\x1A') != std::string::npos);
  output_of("windows convert - --to vmd -o - <踊り/pos.txt | cmp - linux.vmd");
  output_of("cat linux.vmd | windows convert - --to glb -o - | cmp - linux.glb");
}

TEST_CASE_METHOD(OnWindows, "an output replaces an older file, but never an input in another letter case") {
  write("old.bvh", "old");
  CHECK(run("windows convert 踊り/pos.txt --frames 999: -o old.bvh").status == 2);
  CHECK(read("old.bvh") == "old");
  output_of("windows convert 踊り/pos.txt -o old.bvh");
  CHECK(read("old.bvh").starts_with("HIERARCHY\nROOT"));
  CHECK_CONTAINS(run("windows convert old.bvh -o OLD.BVH").err, "is an input");
  CHECK_CONTAINS(run("windows convert old.bvh -o new.vmd -o NEW.VMD").err, "is named as an output twice");
  // In the user's language, and not as a mere failure of input or output.
  const std::string refusal = run("windows convert old.bvh -o 'what?.bvh'").err;
  CAPTURE(refusal);
  CHECK(refusal.starts_with("posebake: error: what?.bvh: cannot be written: "));
  CHECK(refusal.find("Input/output") == std::string::npos);
  CHECK(std::ranges::count(refusal, '?') == 1);
  CHECK(files() == std::vector<std::string>{"old.bvh", "踊り/pos.txt"});
}

TEST_CASE_METHOD(OnWindows, "batch expands patterns itself, in any letter case") {
  write("踊り/二/POS.TXT", sample("dance.txt"));
  const std::string command = R"(windows batch '踊?\**\*.txt' --out-dir 出力)";
  CHECK_CONTAINS(run(command).err, "2 converted");
  CHECK_CONTAINS(run(command).err, "2 unchanged");
  output_of("cmp 出力/踊り/pos.bvh 出力/踊り/二/POS.bvh");
}

TEST_CASE_METHOD(OnWindows, "batch works on a network share") {
  // Wine maps \\server\share onto this link.
  output_of(R"(server=$WINEPREFIX/dosdevices/unc/nas; mkdir -p "$server"; ln -sfn "$PWD" "$server/share"
               windows batch '\\nas\share\*\pos.txt' --out-dir '\\nas\share\out'; test -s out/踊り/pos.bvh)");
}

TEST_CASE_METHOD(OnWindows, "play and record work over loopback") {
  const Motion dance = generator::dance(1);
  write("take.vmc", written(dance, "vmc"));
  const Loopback receiver;
  auto player = std::async(std::launch::async, [&] {
    return run(fmt::format("windows play take.vmc --port {}", receiver.port()));
  });
  const auto datagrams =
      receiver.collect([&] { return player.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
  CHECK(player.get().status == 0);
  CHECK(worst_distance(receive_vmc(datagrams), dance) < 1e-4F);

  output_of(R"sh(windows record --port 0 --seconds 5 -o heard.bvh 2>log & recorder=$!
                 until grep -qs listening log; do kill -0 $recorder; sleep 0.02; done
                 oscsendfile 127.0.0.1 "$(sed -n 's/.*127.0.0.1:\([0-9]*\);.*/\1/p' log)" take.vmc 4
                 wait $recorder)sh");
  CHECK(worst_distance(play_with_assimp(read("heard.bvh"), "bvh", 0.01F), dance) < 0.0002F);
}

}  // namespace
}  // namespace posebake::test
