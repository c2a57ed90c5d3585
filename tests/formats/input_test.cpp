// How bytes become text, and how much of a file is read.
#include "posebake/formats/mmd/model.hpp"
#include "support/motions.hpp"
#include "support/pmx.hpp"
#include "support/rigs.hpp"
#include "support/shell.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

TEST_CASE("every form of Unicode gives the same text, across the blocks of a file") {
  const Scratch scratch;
  std::string text;
  for (int line = 0; line < 20'000; ++line) text += "a 踊り💃\n";
  scratch.write("plain", text);
  const std::string form = GENERATE("UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE");
  scratch.output_of(fmt::format(
      R"(iconv -f UTF-8 -t {0} plain >bare; (printf '\xEF\xBB\xBF'; cat plain) | iconv -f UTF-8 -t {0} >marked)",
      form));
  for (const char* name : {"bare", "marked"}) CHECK((Input(scratch / name).rest() == text));
}

TEST_CASE("text that cannot be decoded gets a message that names the cause") {
  using namespace std::string_view_literals;
  CHECK_CONTAINS(error_of([] { bake_bytes("\xFF\xFE\x3D\xD8\x41\x00"sv); }), "damaged UTF-16");
  CHECK_CONTAINS(error_of([] {
                   bake_bytes(
                       "\0\0\0\x18"
                       "ftypmp42"sv);
                 }),
                 "posebake-track take -o take.json");
  const std::string bvh = replaced(written(generator::dance(0.2), "bvh"), "Spine", *to_cp932("上半身"));
  CHECK_CONTAINS(error_of([&] { bake_bytes(bvh); }), "take:6: the name");
  CHECK_CONTAINS(error_of([&] { bake_bytes(bvh); }), "save the file again as UTF-8");
  CHECK_CONTAINS(error_of([] { avatar_from(bone_list_of(stock_mmd_rig(), "PmxBone")); }),
                 "no byte-order mark");
}

TEST_CASE("a model past the size limit is refused before it is read") {
  const Scratch scratch;
  const Motion dance = generator::dance(0.2);
  scratch.write("take.bvh", written(dance, "bvh"));
  scratch.write("big.pmx", pmx_of(stock_mmd_rig()));
  scratch.write("big.pmd", pmd_of(stock_mmd_rig()));
  for (const std::string format : {"fbx", "glb", "bvh"})
    scratch.write("big." + format, written(dance, format));
  scratch.output_of("truncate -s 1073741825 big.*");
  // A sanitizer reserves far more addresses than it uses.
  const std::string cap = POSEBAKE_SANITIZED ? "" : "ulimit -v 400000; ";
  for (const char* name : {"big.pmx", "big.pmd", "big.fbx", "big.glb", "big.bvh"}) {
    for (const char* command : {"convert take.bvh -o out.bvh --avatar", "info"}) {
      CHECK_CONTAINS(scratch.run(fmt::format("{}posebake {} {} -j 1", cap, command, name)).err,
                     fmt::format("{}: has 1073741825 bytes; the limit", name));
    }
  }
  CHECK_CONTAINS(scratch.run(cap + "posebake convert big.fbx -o out.bvh -j 1").err, "the limit");
}

}  // namespace
}  // namespace posebake::test
