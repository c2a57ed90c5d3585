// Prints how long the previews of a three-minute dance on a model of 50,000 vertices take, and leaves them in
// the folder for playback.cjs. Usage: posebake-preview NEW_FOLDER
#include "posebake/pipeline/preview.hpp"

#include <chrono>

#include "generator/figure.hpp"
#include "generator/performance.hpp"
#include "generator/tracker.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/output.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/kinematics/typical.hpp"
#include "posebake/pipeline/batch/paths.hpp"
#include "support/rigs.hpp"

namespace posebake {
namespace {

void measure(const std::filesystem::path& folder) {
  make_folder(folder);
  PointTracks tracked = generator::track(generator::dance(180));
  generator::add_video_faults(tracked, 1);
  write_file(folder / "pos.txt", generator::pos_txt(tracked));
  const Rig model = generator::with_figure(rig_of(typical_skeleton()), {.rings = 41});
  write_file(folder / "model.glb", test::glb_of(model));
  fmt::print("{} frames on {} vertices, on one thread\n", tracked.frames(), model.mesh->vertices.size());

  Preview request{.input = folder / "pos.txt"};
  apply_setting(request.settings, "output.avatar", to_utf8(folder / "model.glb"));
  for (const char* name : {"look.html", "look.png", "look.gif"}) {
    request.output = folder / name;
    const auto start = std::chrono::steady_clock::now();
    preview(request);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    fmt::print("{}: {:.2f} s, {:.1f} MB\n", name, spent.count(),
               static_cast<double>(std::filesystem::file_size(request.output)) / 1e6);
  }
}

}  // namespace
}  // namespace posebake

int main(int count, char** words) try {
  if (count != 2 || std::filesystem::exists(words[1])) posebake::fail("usage: posebake-preview NEW_FOLDER\n");
  posebake::measure(words[1]);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
