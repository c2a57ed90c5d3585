// Each way of installing converts the sample outside the checkout. tests/release/run builds what they need.
#include <fmt/format.h>

#include "generator/figure.hpp"
#include "release/shoot.hpp"
#include "support/catch.hpp"
#include "support/rigs.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

struct Outside : Scratch {
  Outside() {
    timeout_s = 1800;
    preamble =
        fmt::format("set -e; source='{}' build='{}'", source_folder().string(), build_folder().string());
    write("dance.txt", sample("dance.txt"));
    write("kinect.json", sample("kinect.json"));
    write("me.glb", glb_of(generator::with_figure(shaped_rig())));
    save_shoot(*this);
    output_of(fmt::format("posebake {} -o expected.vrma", kConvertShoot));
    output_of(
        "posebake convert dance.txt -o expected.bvh; posebake convert kinect.json --preset raw -o raw.vmd\n"
        "posebake convert dance.txt --avatar me.glb --with-mesh -o expected.fbx\n"
        "posebake preview dance.txt --avatar me.glb -o expected.png");
  }

  void check_program(const std::string& path) const {
    output_of(path + " convert dance.txt -o actual.bvh; cmp expected.bvh actual.bvh");
    output_of(path + " convert kinect.json --preset raw -o actual.vmd; cmp raw.vmd actual.vmd");
    output_of(path + " convert dance.txt --avatar me.glb --with-mesh -o actual.fbx; assimp info actual.fbx");
    output_of(path + " diff expected.fbx actual.fbx --max-angle 0.01 --max-distance 0.01");
    output_of(fmt::format("{} {} -o actual.vrma; cmp expected.vrma actual.vrma", path, kConvertShoot));
    output_of(path + " preview dance.txt --avatar me.glb -o actual.png; cmp expected.png actual.png");
    output_of(path + " preview dance.txt --avatar me.glb -o actual.html; grep -q me.glb actual.html");
  }

  void check_example(const std::string& path) const {
    CHECK_CONTAINS(output_of(path + " dance.txt example.bvh"), "360 frames, the same in the file");
    const Ran missing = run(path + " nothing.txt example.bvh");
    CHECK(missing.status == 2);
    CHECK(missing.err == "nothing.txt: no such file\n");
  }

  void check_prefix(const std::string& prefix) const {
    check_program(prefix + "/bin/posebake");
    CHECK(output_of("ls " + prefix + "/include/posebake") == "error.hpp\nposebake.hpp\n");
    output_of("cd " + prefix +
              "/share; ls man/man1/posebake.1* bash-completion/completions/posebake zsh/*/_posebake "
              "doc/posebake/docs/README.ja.md");
    output_of(
        fmt::format("cmake -S {0}/share/doc/posebake/docs/example -B example -DCMAKE_PREFIX_PATH=$PWD/{0}\n"
                    "cmake --build example",
                    prefix));
    check_example("example/example");
  }
};

TEST_CASE_METHOD(Outside, "cmake --install gives a program and a package that can be moved") {
  output_of("cmake --install \"$build\" --prefix first; mv first moved");
  check_prefix("moved");
}

TEST_CASE_METHOD(Outside, "the .tar.gz works, and needs only the C library and zlib") {
  output_of(
      "mkdir unpacked; tar -xf \"$source\"/build/linux/posebake-*.tar.gz -C unpacked --strip-components=1");
  check_prefix("unpacked");
  CHECK(output_of("objdump -p unpacked/bin/posebake | awk '/NEEDED/ && !/ld-linux/ {print $2}' | sort") ==
        "libc.so.6\nlibm.so.6\nlibz.so.1\n");
  output_of("ls unpacked/share/doc/posebake/licences/{fmt,simdjson,spdlog,CLI11,Eigen3,giflib,mplus}/*");
}

TEST_CASE_METHOD(Outside, "the .deb works, and apt would install it") {
  output_of("cp \"$source\"/build/linux/posebake_*.deb posebake.deb; dpkg-deb -x posebake.deb root");
  check_prefix("root/usr");
  CHECK_CONTAINS(output_of("dpkg-deb -f posebake.deb Depends"), "zlib1g");
  CHECK_CONTAINS(output_of("apt-get install --simulate --reinstall ./posebake.deb"), "Inst posebake");
}

TEST_CASE_METHOD(Outside, "a fresh clone runs the README's first command") {
  output_of(
      R"(git clone -q "file://$source" clone; cd clone; grep -m 1 -A 1 '^```' README.md | tail -n 1 | bash)");
  CHECK((read("clone/dance.bvh") == read("expected.bvh")));
  check_program("clone/build/posebake");
}

TEST_CASE_METHOD(Outside, "pip installs the Python package and the program from a git URL") {
  // With these settings the compiler cache of the main build serves pip's clone too.
  output_of(R"sh(python3 -m venv env; mkdir temporary
                 export TMPDIR=$PWD/temporary CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1 SKBUILD_BUILD_DIR=../../build
                 export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
                 export SKBUILD_CMAKE_DEFINE="CMAKE_CXX_COMPILER_LAUNCHER=ccache;POSEBAKE_WERROR=${POSEBAKE_WERROR:-OFF}"
                 env/bin/pip install -q "posebake @ git+file://localhost$source#subdirectory=apps/python")sh");
  check_program("env/bin/posebake");
  write("use.py",
        "import posebake\npipeline = posebake.Pipeline()\n"
        "pipeline.write(pipeline.run('dance.txt'), 'python.bvh')\n");
  output_of(
      "env/bin/python use.py; cmp expected.bvh python.bvh; ls env/lib/*/*/posebake/{py.typed,_native.pyi}");
  CHECK_CONTAINS(run("touch dance.mp4; env/bin/posebake-track dance.mp4").err, "the extra `video`");
}

TEST_CASE_METHOD(Outside, "each dependency comes from the system, or else from its archive") {
  const std::string configure = R"(cmake -S "$source" -DPOSEBAKE_TESTS=ON -DPOSEBAKE_ARCHIVES=)";
  CHECK(output_of(configure + "$PWD/none -B system").find(": from ") == std::string::npos);
  const std::string unpacked = output_of(
      configure +
      R"("${XDG_CACHE_HOME:-$HOME/.cache}/posebake/archives" -DPOSEBAKE_STANDALONE=ON -B own | grep -c ': from ')");
  CHECK(unpacked == output_of(R"(grep -c '^ *posebake_dependency(' "$source/lib/cmake/dependencies.cmake")"));
  CHECK_CONTAINS(run(configure + "$PWD/none -DPOSEBAKE_STANDALONE=ON -B lacking").err,
                 "posebake needs Eigen3");
}

TEST_CASE_METHOD(Outside, "another project takes the library by FetchContent, or by add_subdirectory") {
  const std::string example = read_file(source_folder() / "docs/example/CMakeLists.txt");
  const std::size_t from = example.find("find_package");
  write("user/example.cpp", read_file(source_folder() / "docs/example/example.cpp"));
  // Both use the same folders, so that the library is compiled once.
  for (const char* way : {"include(FetchContent)\n"
                          "FetchContent_Declare(posebake GIT_REPOSITORY ${url} GIT_TAG ${commit})\n"
                          "FetchContent_MakeAvailable(posebake)",
                          "add_subdirectory(../out/_deps/posebake-src _deps/posebake-build)"}) {
    CAPTURE(way);
    write("user/CMakeLists.txt", std::string(example).replace(from, example.find('\n', from) - from, way));
    output_of(R"sh(export CCACHE_BASEDIR=$PWD; rm -f out/example
                 cmake -S user -B out -G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -Durl="file://$source" \
                   -Dcommit="$(git -C "$source" rev-parse HEAD)"
                 cmake --build out -j "$(nproc)")sh");
    check_example("out/example");
  }
  CHECK(output_of("cmake --install out --prefix none >/dev/null; find . -name none -o -name posebake_cli.dir")
            .empty());
}

}  // namespace
}  // namespace posebake::test
