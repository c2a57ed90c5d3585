// Trains the network that gives 2D keypoints their depth. docs/keypoints.md says how the built-in one was
// made.
#include <CLI/CLI.hpp>

#include "posebake/core/text.hpp"
#include "posebake/formats/io/input.hpp"
#include "posebake/formats/io/output.hpp"
#include "posebake/formats/numpy/array.hpp"
#include "train.hpp"

namespace posebake {
namespace {

Clip clip_of(const ValueMember& member) {
  std::vector<float> values;
  if (!append_numbers(member.value, std::array<std::size_t, 3>{member.value.size(), kLiftedCount, 3}, values))
    fail("the array {} does not have the shape (frames, {}, 3)", quote(member.name), kLiftedCount);
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
    fail("the array {} has a value that is not a number", quote(member.name));
  Clip clip(member.value.size());
  for (std::size_t at = 0; at < values.size() / 3; ++at)
    clip[at / kLiftedCount][at % kLiftedCount] = Vec3(&values[3 * at]);
  return clip;
}

int run(int count, char** arguments) {
  std::string archive;
  std::string output;
  std::string credit;
  int steps = 24'000;
  CLI::App app("Trains the network that gives 2D keypoints their depth, for data/depth/network.txt.");
  app.add_option("clips", archive,
                 "An .npz with an array for each clip: the joints of data/prior/limbs-layout.json, at 30 fps")
      ->required();
  app.add_option("-o,--output", output, "The weights, as text")->required();
  app.add_option("--credit", credit, "Whose motions they are");
  app.add_option("--steps", steps, "The steps of gradient descent")->check(CLI::Range(1, 10'000'000));
  CLI11_PARSE(app, count, arguments);

  Input input(to_path(archive));
  const DepthNetwork network = blaming(input.name(), [&] {
    std::vector<Clip> clips;
    ValueTree tree;
    for (const ValueMember& member : open_npz(input, tree).members()) clips.push_back(clip_of(member));
    return train_depth_network(std::move(clips), steps, [](int step, float error) {
      fmt::print(stderr, "step {}: depths are {:.1f} mm off\n", step, 1000 * error);
    });
  });
  write_file(to_path(output), depth_network_text(network, credit));
  return 0;
}

}  // namespace
}  // namespace posebake

int main(int count, char** arguments) try {
  return posebake::run(count, arguments);
} catch (const std::exception& error) {
  std::fprintf(stderr, "posebake-depth: %s\n", error.what());
  return 2;
}
