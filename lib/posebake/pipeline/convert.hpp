// One conversion, from a file to files.
#pragma once

#include <functional>

#include "posebake/pipeline/adapt.hpp"
#include "posebake/pipeline/bake.hpp"

namespace posebake {

struct Conversion {
  std::filesystem::path input;
  std::vector<std::filesystem::path> outputs;
  std::string format;                               ///< Of every output; empty takes each one's extension.
  std::filesystem::path report;                     ///< Empty for none.
  std::vector<std::filesystem::path> other_inputs;  ///< Such as a pipeline file: never to be replaced.
  Settings settings;
  /// For a live recording. It writes the messages as they arrived, which is then what a VMC output holds.
  std::function<void(Sink&)> write_replay;
};

struct WrittenFile {
  std::string name;
  std::string format;
  std::string person;
};

struct Converted {
  Baked baked;
  std::vector<WrittenFile> files;
};

/// Either every output appears, or an Error is thrown and none has changed.
Converted convert(const Conversion& conversion);

/// The same for what `produce` gives, in place of the input. It is called once the outputs are known to be
/// writable.
Converted convert(const Conversion& conversion, const std::optional<Rig>& avatar,
                  const std::function<Baked(Detail)>& produce);

/// The format named `chosen`, or else that of the output's extension. Throws if there is none.
const OutputFormat& format_for_output(const std::filesystem::path& output, const std::string& chosen = "");

/// Throws if `output` is one of `inputs`.
void protect_inputs(const std::filesystem::path& output, const std::vector<std::filesystem::path>& inputs);

}  // namespace posebake
