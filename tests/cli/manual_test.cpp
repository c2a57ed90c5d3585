// The man page and the completions, as mandoc, bash and zsh take them.
#include <fmt/format.h>

#include "posebake/core/text.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

struct WithManual : Scratch {
  WithManual() {
    preamble = fmt::format("set -e; manual='{}/manual'", build_folder().string());
    write("my take.txt", "");
  }
};

TEST_CASE_METHOD(WithManual, "the man page is sound, and it and the manual name every option") {
  // It has no date on purpose.
  CHECK(output_of("mandoc -T lint -W warning $manual/posebake.1 | grep -v 'missing date' || true").empty());
  const std::string page = output_of(R"(mandoc -T ascii $manual/posebake.1 | sed 's/.\x08//g')");
  const std::string chapter = read_file(source_folder() / "docs/command-line.md");
  const std::string options = output_of(
      R"sh(for command in $(posebake --help | sed -n '/^Subcommands/I,/^$/s/^  \([a-z]*\) .*/\1/p'); do
             posebake $command --help
           done | grep -oE -- '--[a-z-]+' | grep -vx -- --help | sort -u)sh");
  const auto names = split(trimmed(options), '\n');
  CHECK(names.size() > 40);
  for (const std::string_view name : names) {
    CAPTURE(name);
    CHECK(page.find(name) != std::string::npos);
    CHECK(chapter.find(name) != std::string::npos);
  }
}

TEST_CASE_METHOD(WithManual, "bash completes subcommands, options, their values and files") {
  const auto offered = [&](const std::string& words) {
    return output_of(fmt::format(R"(set +e; . $manual/posebake.bash; COMP_WORDS=(posebake {})
                                    COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
                                    _posebake posebake "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
                                    printf '%s|' "${{COMPREPLY[@]}}")",
                                 words));
  };
  CHECK(offered("p") == "preview|play|pipeline|");
  CHECK(offered("diff --max") == "--max-angle|--max-distance|--max-weight|--max-gaze|");
  CHECK(offered("convert --preset ''") == "auto|raw|classic|");
  CHECK(offered("batch --to vm") == "vmd|vmc|");
  CHECK(offered("info --layout smpl-") == "smpl-22|smpl-24|smpl-45|");
  CHECK(offered("info --set smooth.s") == "smooth.strength=|");
  CHECK(offered("convert m") == "my take.txt|");
  CHECK(offered("convert --fps ''") == "|");
  CHECK(output_of("shellcheck $manual/posebake.bash").empty());
}

TEST_CASE_METHOD(WithManual, "zsh completes the same at its prompt") {
  write(".zshrc", R"(fpath=($manual $fpath); autoload -U compinit; compinit -uD
                     posebake() { print -r -- "${(j:|:)@}" >>typed }
                     print ready)");
  write("type.zsh", R"(zmodload zsh/zpty; zpty shell zsh -i; zpty -r shell seen '*ready*'
                       zpty -w shell $'posebake conv\t--pres\tcl\t--layout halp\t--set smooth.s\t2 my\t'
                       zpty -w shell 'print fini$((1))shed'; zpty -r shell seen '*fini1shed*'; zpty -d shell)");
  output_of("manual=$manual ZDOTDIR=$PWD TERM=xterm zsh -f type.zsh");
  CHECK(read("typed") == "convert|--preset|classic|--layout|halpe-26|--set|smooth.strength=2|my take.txt\n");
}

}  // namespace
}  // namespace posebake::test
