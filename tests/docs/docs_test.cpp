// The manual's commands run, and its links lead somewhere.
#include <regex>

#include "generator/figure.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "release/shoot.hpp"
#include "support/loopback.hpp"
#include "support/motions.hpp"
#include "support/pmx.hpp"
#include "support/rigs.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> pages() {
  std::vector<fs::path> found{source_folder() / "README.md"};
  for (const auto& entry : fs::directory_iterator(source_folder() / "docs")) {
    if (entry.path().extension() == ".md") found.push_back(entry.path());
  }
  return found;
}

/// The text of each fenced block of that language.
std::vector<std::string> blocks_of(const std::string& page, const std::string& language) {
  const std::string fence = "```" + language + '\n';
  std::vector<std::string> blocks;
  for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
    at += fence.size();
    blocks.push_back(page.substr(at, page.find("```", at) - at));
  }
  return blocks;
}

/// A folder with the files that the manual speaks of.
struct Reader : Scratch {
  Reader() {
    for (const char* take : {"pos.txt", "dances/a/pos.txt", "dances/b/pos.txt"})
      write(take, sample("dance.txt"));
    write("kinect.json", sample("kinect.json"));
    save_shoot(*this);
    for (const std::string name : {"left.json", "right.json"}) write("shoot/" + name, read(name));
    write("face.csv", read("顔.csv"));
    write("dance.json", scored_json());
    write("me.vrm", vrm_of(shaped_rig(), 1));
    write("model.pmx", pmx_of(stock_mmd_rig()));
    write("me.glb", glb_of(generator::with_figure(shaped_rig())));
    output_of("posebake convert pos.txt -o before.bvh -o after.vmc -o dance.vmd -o me.fbx");
    // VMC goes to a port of this test's own, and quickly. `record` counts as run once it has listened.
    preamble = fmt::format(R"(set -e; export SLURM_ARRAY_TASK_ID=1; samples='{}/data/samples'
      posebake() {{
        case $1 in
          play) command posebake ${{@/--loop}} --host 127.0.0.1 --port {} --speed 100 ;;
          record) (command posebake "$@" --listen 127.0.0.1 --port 0 --seconds 0.01 || true) |& grep listening ;;
          diff) [ $2 != golden ] || {{ command posebake batch dances --out-dir out; command posebake diff golden out --update; }}
                command posebake "$@" ;;
          *) command posebake "$@" ;;
        esac
      }})",
                           source_folder().string(), receiver.port());
  }

  Loopback receiver;
};

// Blocks marked "bash" build and install; tests/release does as they do.
TEST_CASE("every sh block of the manual runs") {
  int count = 0;
  for (const fs::path& page : pages()) {
    const std::vector<std::string> blocks = blocks_of(read_file(page), "sh");
    if (blocks.empty()) continue;
    CAPTURE(page);
    const Reader reader;
    for (const std::string& block : blocks) reader.output_of(block);
    count += size_of(blocks);
  }
  CHECK(count >= 10);
}

TEST_CASE("every example of --help runs") {
  const Reader reader;
  for (const char* command :
       {"convert", "join", "batch", "info", "diff", "preview", "play", "record", "pipeline"}) {
    const std::string help = reader.output_of(fmt::format("command posebake {} --help", command));
    reader.output_of(help.substr(help.find("Examples:\n") + 10));
  }
}

TEST_CASE("the library's page shows the example that is built") {
  const std::string page = read_file(source_folder() / "docs/library.md");
  CHECK(blocks_of(page, "cpp").front() == read_file(source_folder() / "docs/example/example.cpp"));
}

std::vector<std::string> anchors_of(const std::string& page) {
  std::vector<std::string> anchors;
  for (const std::string_view line : split(page, '\n')) {
    if (!line.starts_with('#')) continue;
    std::string& anchor = anchors.emplace_back(lowercase(line.substr(line.find(' ') + 1)));
    std::erase_if(anchor, [](char c) { return c == ',' || c == '.' || c == '`'; });
    std::ranges::replace(anchor, ' ', '-');
  }
  return anchors;
}

TEST_CASE("every link leads to a file and a heading, and the README lists every page") {
  const std::regex link(R"(\]\(([^)#:]*)(#([^)]*))?\))");
  const std::string readme = read_file(source_folder() / "README.md");
  for (const fs::path& page : pages()) {
    CAPTURE(page);
    if (page.filename() != "README.md")
      CHECK(readme.find("(docs/" + page.filename().string()) != std::string::npos);
    const std::string text = read_file(page);
    for (std::sregex_iterator match(text.begin(), text.end(), link), end; match != end; ++match) {
      CAPTURE(match->str());
      const fs::path target = match->length(1) == 0 ? page : page.parent_path() / match->str(1);
      REQUIRE(fs::exists(target));
      if (match->length(3) > 0) CHECK(std::ranges::count(anchors_of(read_file(target)), match->str(3)) > 0);
    }
  }
}

}  // namespace
}  // namespace posebake::test
