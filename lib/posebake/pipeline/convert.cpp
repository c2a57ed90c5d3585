#include "posebake/pipeline/convert.hpp"

#include <list>

#include "posebake/core/text.hpp"
#include "posebake/formats/io/places.hpp"
#include "posebake/formats/pos_txt/reader.hpp"
#include "posebake/pipeline/cast.hpp"
#include "posebake/pipeline/report.hpp"

namespace posebake {
namespace {

namespace fs = std::filesystem;

/// NAME.person-ID.EXT. An id comes from the input, so nothing in it may lead to another folder.
fs::path path_for_person(fs::path path, const std::string& person) {
  std::string id = printable(person.substr(0, 64));
  std::ranges::replace_if(
      id, [](char c) { return std::string_view(R"(/\:*?"<>|)").find(c) != std::string_view::npos; }, '_');
  return path.replace_extension(to_path(fmt::format(".person-{}{}", id, to_utf8(path.extension()))));
}

/// A terminal or /dev/null can be an input and an output at once.
bool is_file_on_standard_input(const fs::path& path) {
  std::error_code unknown;
  return fs::is_regular_file(path, unknown) && is_standard_input(path);
}

/// Opens outputs, refusing any that would replace an input or another output.
class Drafts {
 public:
  explicit Drafts(const Conversion& conversion) : inputs_(conversion.other_inputs) {
    inputs_.push_back(conversion.input);
    for (fs::path& file : files_of(conversion.settings)) inputs_.push_back(std::move(file));
    inputs_.push_back(start_frame_file(conversion.input));
  }

  OutputFile& open(const fs::path& path) {
    protect_inputs(path, inputs_);
    for (const fs::path& other : paths_) {
      if (same_file(path, other))
        fail_at({path == "-" ? "standard output" : to_utf8(path)}, "is named as an output twice");
    }
    paths_.push_back(path);
    return files_.emplace_back(path);
  }

  void commit() {
    for (OutputFile& file : files_) file.close();
    for (OutputFile& file : files_) file.commit();
  }

 private:
  std::vector<fs::path> inputs_;
  std::vector<fs::path> paths_;
  std::list<OutputFile> files_;
};

}  // namespace

const OutputFormat& format_for_output(const fs::path& output, const std::string& chosen) {
  if (!chosen.empty()) return output_format(chosen);
  if (output == "-") fail("standard output has no extension: name its format with --to");
  const std::string extension = to_utf8(output.extension());
  if (extension.empty()) fail_at({to_utf8(output)}, "has no extension: add one, such as .bvh, or use --to");
  return *blaming(to_utf8(output), [&] { return &output_format(extension.substr(1)); });
}

void protect_inputs(const fs::path& output, const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) {
    if (output != "-" && (input == "-" ? is_file_on_standard_input(output) : same_file(output, input)))
      refuse_to_replace(to_utf8(output));
  }
}

Converted convert(const Conversion& conversion) {
  Input input(conversion.input);
  return convert(conversion, avatar_of(conversion.settings),
                 [&](Detail detail) { return bake(input, conversion.settings, detail); });
}

Converted convert(const Conversion& conversion, const std::optional<Rig>& avatar,
                  const std::function<Baked(Detail)>& produce) {
  // Whatever can be refused is refused before the long part.
  std::vector<const OutputFormat*> formats;
  formats.reserve(conversion.outputs.size());
  for (const fs::path& output : conversion.outputs)
    formats.push_back(&format_for_output(output, conversion.format));
  Drafts drafts(conversion);
  const bool everyone = conversion.settings.writes_file_for_each();
  const bool is_scene = conversion.settings.person == "all" && !everyone;
  std::vector<OutputFile*> files;
  for (const fs::path& output : conversion.outputs) {
    if (is_scene) check_holds_scene(*formats[files.size()]);
    if (everyone && output == "-")
      fail("--person all writes a file for each person, which standard output cannot take");
    if (!everyone) files.push_back(&drafts.open(output));
  }
  OutputFile* report = conversion.report.empty() ? nullptr : &drafts.open(conversion.report);

  Converted result{produce(report != nullptr ? Detail::Stages : Detail::Motion)};
  std::vector<Take>& takes = result.baked.takes;
  const Casting casting(takes, conversion.settings, avatar);
  std::vector<std::vector<Staging>> stagings;
  stagings.reserve(formats.size());
  for (const OutputFormat* format : formats) stagings.push_back(casting.stagings(*format));
  const std::size_t together = is_scene ? takes.size() : 1;
  for (std::size_t first = 0; first < takes.size(); first += together) {
    // Held poses are added to one file's motions at a time, and go again with the file.
    std::vector<std::optional<Motion>> held(together);
    for (std::size_t member = 0; member < together; ++member) {
      const Take& take = takes[first + member];
      if (take.frames() > take.motion.frames()) held[member] = whole_motion(take);
    }
    for (std::size_t index = 0; index < formats.size(); ++index) {
      const fs::path path = everyone ? path_for_person(conversion.outputs[index], takes[first].person)
                                     : conversion.outputs[index];
      OutputFile& file = everyone ? drafts.open(path) : *files[index];
      std::vector<SceneMember> members;
      members.reserve(together);
      for (std::size_t person = first; person < first + together; ++person)
        members.push_back({held[person - first] ? *held[person - first] : takes[person].motion,
                           takes[person].person, casting.avatar(person), stagings[index][person]});
      if (conversion.write_replay && formats[index]->name == "vmc") {
        conversion.write_replay(file);
      } else {
        blaming(to_utf8(path), [&] { write_scene(members, *formats[index], conversion.settings, file); });
      }
      for (std::size_t member = 0; member < together; ++member)
        add_output_notes(std::move(members[member].notes), takes[first + member]);
      file.close();
      result.files.push_back(
          {to_utf8(path), std::string(formats[index]->name), is_scene ? "all" : takes[first].person});
    }
  }
  if (report != nullptr) report->write(report_json(result));
  drafts.commit();
  return result;
}

}  // namespace posebake
