#include "console.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/rigs/avatar.hpp"
#include "posebake/stream/recorder.hpp"
#include "settings_options.hpp"

namespace posebake::cli {
namespace {

std::string where_it_is_kept(const Journal& journal) {
  const std::string name = to_utf8(journal.path());
  if (journal.failure().empty()) return fmt::format("the recording is kept in {}", name);
  return fmt::format("only the start of the recording is kept, in {}: {}", name, journal.failure());
}

/// Whether the settings would change a motion on its way to a file.
bool changes_motion(const Settings& settings) {
  Settings plain = preset("auto");
  plain.read.avatar = settings.read.avatar;
  plain.read.bone_map = settings.read.bone_map;
  return pipeline_json(plain) != pipeline_json(settings);
}

/// The journal goes only if the outputs hold all of it.
void finish(Journal& journal, const Converted& converted, const Settings& settings) {
  const auto replay = std::ranges::find(converted.files, "vmc", &WrittenFile::format);
  const bool has_replay = replay != converted.files.end();
  if (has_replay || std::ranges::count(converted.baked.notes, "left_out", &Note::kind) == 0) {
    journal.discard();
  } else {
    journal.keep();
    tell_warning(converted.baked.source.name,
                 "no output has a place for some of the messages, so " + where_it_is_kept(journal));
  }
  if (has_replay && changes_motion(settings))
    tell_warning(replay->name, "it holds the messages as they arrived; use convert to apply options to it");
}

ExitStatus run_record(const Arguments& arguments) {
  Conversion conversion = conversion_from(arguments);
  const double seconds = arguments.number("--seconds", 1e6, 0.01, 1e6);
  const std::optional<Rig> sender =
      load_avatar(conversion.settings.read.avatar, conversion.settings.read.bone_map);
  UdpSocket socket(UdpSocket::Role::Listen, arguments.text("--listen", "127.0.0.1"),
                   static_cast<int>(arguments.number("--port", 39539, 0, 65535)));

  std::optional<Journal> journal;
  conversion.write_replay = [&](Sink& out) { journal->copy_to(out); };
  const auto listen = [&](Detail detail) {
    catch_interrupts();
    journal.emplace(conversion.outputs.front());
    tell(fmt::format("listening on {}; Ctrl-C stops and saves", socket.name()));
    Notes notes;
    Motion motion = record(socket, seconds, sender ? &*sender : nullptr, notes, &*journal);
    Baked baked = bake(std::move(motion), {.name = socket.name(), .format = "vmc", .space = kUnitySpace},
                       conversion.settings, detail);
    baked.notes.insert(baked.notes.begin(), notes.begin(), notes.end());
    return baked;
  };
  try {
    const Converted converted = convert(conversion, avatar_of(conversion.settings), listen);
    tell_converted(converted);
    finish(*journal, converted, conversion.settings);
  } catch (const Error& error) {
    if (journal && !journal->is_empty()) fail("{}; {}", error.what(), where_it_is_kept(*journal));
    if (journal) journal->discard();
    throw;
  }
  return kDone;
}

}  // namespace

Command record_command() {
  return {
      "record",
      "Receive VMC over UDP, and write it in any format",
      with_output_options({
          {"--listen", "ADDRESS", "Where to listen (default: 127.0.0.1; 0.0.0.0 lets other machines send)"},
          {"--port", "PORT", "Which port (default: 39539; 0 takes any that is free)"},
          {"--seconds", "N", "Stop after this long (default: at Ctrl-C)"},
      }),
      {"record -o take.bvh --seconds 30", "record -o take.vrma -o take.vmd --input-avatar me.vrm"},
      run_record};
}

}  // namespace posebake::cli
