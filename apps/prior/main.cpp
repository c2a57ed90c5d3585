// Fits a pose prior to a folder of motions or joint files. docs/method.md says how the built-in one was made.
#include <CLI/CLI.hpp>

#include "posebake/core/text.hpp"
#include "posebake/fit/learn_prior.hpp"
#include "posebake/formats/input_formats.hpp"
#include "posebake/formats/io/output.hpp"
#include "posebake/formats/numpy/array.hpp"
#include "posebake/formats/numpy/zip.hpp"
#include "posebake/interpret/interpret.hpp"
#include "posebake/interpret/people.hpp"
#include "posebake/kinematics/joints.hpp"
#include "posebake/pipeline/prior_file.hpp"

namespace posebake {
namespace {

namespace fs = std::filesystem;

void add_take(Input& input, const ReadOptions& options, std::vector<PoseVector>& poses) {
  blaming(input.name(), [&] {
    Notes notes;
    const InputFormat& format = input_format(input, options);
    if (format.read_motion != nullptr) {
      for (const MotionFile& person : format.read_motion(input, options)(options.clip, notes))
        add_poses(joints_of(person.motion), poses);
      return;
    }
    for (const Observations& seen :
         find_people(interpret(format.read_joints(input, options, notes), options, notes), {}, notes).people)
      add_poses(seen.points, poses);
  });
}

/// Each array of an .npz is a take of its own.
void add_file(const fs::path& file, const ReadOptions& options, std::vector<PoseVector>& poses) {
  Input input(file);
  if (!is_npz(input.window())) return add_take(input, options, poses);
  for (const ZipMember& member : blaming(input.name(), [&] { return zip_members(input); })) {
    const std::string bytes = blaming(input.name(), [&] { return member.unpack(member.size); });
    Input array(input.name() + ':' + member.name, bytes);
    add_take(array, options, poses);
  }
}

int run(int count, char** arguments) {
  std::string folder;
  std::string output;
  std::string credit;
  int components = 16;
  ReadOptions options;
  CLI::App app(
      "Fits a pose prior, for --set prior.file=FILE, to every file under a folder. Their floors must be "
      "level.");
  app.add_option("folder", folder, "Motions or joint files")->required()->check(CLI::ExistingDirectory);
  app.add_option("-o,--output", output, "The prior, as JSON")->required();
  app.add_option("--credit", credit, "Whose motions they are");
  app.add_option("--components", components, "The most Gaussians in the mixture")->check(CLI::Range(1, 256));
  app.add_option("--layout", options.layout, "The joints of the joint files, as for posebake");
  CLI11_PARSE(app, count, arguments);

  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(to_path(folder))) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  std::vector<PoseVector> poses;
  for (const fs::path& file : files) add_file(file, options, poses);
  const PosePrior prior = learn_prior(poses, components);
  OutputFile out(to_path(output));
  out.write(prior_json(prior, credit));
  out.commit();
  fmt::print("{} from {}\n", counted(size_of(prior.components), "component"),
             counted(size_of(poses), "pose"));
  return 0;
}

}  // namespace
}  // namespace posebake

int main(int count, char** arguments) try {
  return posebake::run(count, arguments);
} catch (const std::exception& error) {
  std::fprintf(stderr, "posebake-prior: %s\n", error.what());
  return 2;
}
