#include "console.hpp"
#include "posebake/core/text.hpp"
#include "posebake/pipeline/convert.hpp"
#include "posebake/pipeline/summary.hpp"
#include "posebake/stream/player.hpp"
#include "settings_options.hpp"

namespace posebake::cli {
namespace {

ExitStatus run_play(const Arguments& arguments) {
  const Settings settings = settings_from(arguments);
  if (settings.person == "all") fail("VMC carries one person; give --person an id");
  const PlayOptions options{arguments.number("--speed", 1, 0.01, 100), arguments.has("--loop")};
  UdpSocket socket(UdpSocket::Role::Send, arguments.text("--host", "127.0.0.1"),
                   static_cast<int>(arguments.number("--port", 39539, 1, 65535)));
  const std::optional<Rig> avatar = avatar_of(settings);
  Input input(to_path(arguments.text("FILE")));
  Baked baked = bake(input, settings);
  const Adapted adapted(baked.takes.front().motion, output_format("vmc"), settings, avatar, baked.notes);

  tell(fmt::format("{} ({}) -> {}; Ctrl-C stops", baked.source.name, source_text(baked.source),
                   socket.name()));
  tell_notes(baked.source.name, all_notes(baked));
  catch_interrupts();
  tell(counted(play(adapted.motion(), adapted.rig(), socket, options), "frame") + " sent");
  return kDone;
}

}  // namespace

Command play_command() {
  return {"play",
          "Send any input or motion as VMC over UDP",
          with_settings_options({
              {"FILE", "", "Any input; - is standard input", true},
              {"--host", "HOST", "The receiver (default: 127.0.0.1)"},
              {"--port", "PORT", "Its port (default: 39539; cluster has 9000)"},
              {"--speed", "X", "Times the true pace"},
              {"--loop", "", "Start again at the end, until Ctrl-C"},
          }),
          {"play pos.txt --loop", "play dance.vmd --avatar me.vrm --port 9000"},
          run_play};
}

}  // namespace posebake::cli
