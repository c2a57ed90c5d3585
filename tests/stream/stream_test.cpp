#include <future>

#include "posebake/formats/vmc/listener.hpp"
#include "posebake/formats/vmc/messages.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/stream/player.hpp"
#include "support/loopback.hpp"
#include "support/motions.hpp"
#include "support/players.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

/// Starts `posebake record` on a free port, runs `sender` with that port in $port, and then sends the signal.
std::string recording(const std::string& sender, const std::string& signal = "INT",
                      const std::string& flags = "") {
  return "posebake record --port 0 -o heard.bvh " + flags +
         " 2>log & recorder=$!\n"
         "until grep -qs listening log; do kill -0 $recorder || exit 9; sleep 0.02; done\n"
         "port=$(sed -n 's/.*127.0.0.1:\\([0-9]*\\);.*/\\1/p' log)\n" +
         sender + "\nkill -" + signal + " $recorder; wait $recorder";
}

/// A recorder is sent a dance, and has written all of it down.
struct Recorded : Scratch {
  Recorded() { write("take.vmc", written(dance, "vmc")); }

  float error_of(const std::string& bvh) const {
    return worst_distance(play_with_assimp(bvh, "bvh", 0.01F), dance);
  }

  Motion dance = generator::dance(1);
  std::string sender =
      "oscsendfile 127.0.0.1 $port take.vmc 4\n"
      "until [ $(grep -c /VMC/Ext/T heard.unfinished.vmc) = 30 ]; do sleep 0.02; done";
};

OscMessage bone(const std::string& name, const Vec3& at, const Quat& turn,
                std::string_view address = kVmcBone) {
  return {std::string(address),
          "sfffffff",
          name,
          {at.x(), at.y(), at.z(), turn.x(), turn.y(), turn.z(), turn.w()}};
}

TEST_CASE("play keeps true pace without drift, though every sleep overshoots") {
  const Loopback receiver;
  UdpSocket socket(UdpSocket::Role::Send, "127.0.0.1", receiver.port());
  const Motion dance = generator::dance(1);
  double now = 100;
  const PlayClock clock{[&] { return now; }, [&](double seconds) { now += seconds + 0.003; },
                        [&] { return now > 101.24; }};
  CHECK(play(dance, nullptr, socket, {.speed = 2, .loop = true}, clock) == 75);
  const Played heard = receive_vmc(receiver.collect([] { return true; }));
  REQUIRE(heard.size() >= 30);
  CHECK(worst_distance({heard.begin(), heard.begin() + 30}, dance) < 1e-5F);
}

TEST_CASE("liblo understands what play sends") {
  // Its oscdump would listen on every address, so the datagrams are caught on loopback and given to its
  // parser.
  const Scratch scratch;
  scratch.write("pos.txt", sample("dance-clean.txt"));
  const Loopback receiver;
  auto player = std::async(std::launch::async, [&] {
    return scratch.run(
        fmt::format("posebake play pos.txt --frames :29 --speed 4 --port {}", receiver.port()));
  });
  const auto datagrams =
      receiver.collect([&] { return player.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
  CHECK(player.get().status == 0);
  CHECK(worst_distance(
            receive_vmc(datagrams),
            bake_bytes(scratch.read("pos.txt"), settings_with({"input.frames=:29"})).takes.front().motion) <
        1e-5F);
  CHECK(addresses_by_liblo(datagrams).size() == std::size_t{30} * 25);
}

TEST_CASE("record keeps what oscsendfile sent when Ctrl-C comes, and counts bad packets") {
  const Motion dance = generator::dance(2);
  const Scratch scratch;
  scratch.write("take.vmc", written(dance, "vmc"));
  scratch.output_of(recording(
      "printf 'junk' >/dev/udp/127.0.0.1/$port; oscsend 127.0.0.1 $port /VMC/Ext/Bone/Pos sf Hips 1\n"
      "oscsend 127.0.0.1 $port /other i 1; oscsendfile 127.0.0.1 $port take.vmc 4"));
  CHECK(worst_distance(play_with_assimp(scratch.read("heard.bvh"), "bvh", 0.01F), dance) < 0.0002F);
  CHECK_CONTAINS(scratch.read("log"), "2 short or malformed packets skipped");
}

TEST_CASE_METHOD(Recorded, "record saves when its terminal closes, or when it is told to end") {
  output_of(recording(sender, GENERATE("HUP", "TERM")));
  CHECK(error_of(read("heard.bvh")) < 0.0002F);
  CHECK(files() == std::vector<std::string>{"heard.bvh", "log", "take.vmc"});
}

TEST_CASE_METHOD(Recorded, "kill -9 leaves a recording that opens, and the next recorder leaves it alone") {
  run(recording(sender, "KILL"));
  run("posebake record --port 0 --seconds 0.01 -o heard.bvh");
  CHECK(error_of(output_of("posebake convert heard.unfinished.vmc --to bvh -o -")) < 0.0002F);
}

TEST_CASE_METHOD(Recorded, "the recording is kept, and named, when one of two outputs fails") {
  CHECK(run("ln -s /dev/full full.vmd\n" + recording(sender, "INT", "-o full.vmd")).status == 2);
  CHECK_CONTAINS(read("log"), "the recording is kept in heard.unfinished.vmc");
  CHECK(error_of(output_of("posebake convert heard.unfinished.vmc --to bvh -o -")) < 0.0002F);
}

TEST_CASE_METHOD(
    Recorded,
    "a recorded replay has every message with all its digits, and a journal stays where no output has them") {
  const std::string others =
      "send() { oscsend 127.0.0.1 $port \"$@\"; }\n"
      "send /VMC/Ext/Blend/Val sf 笑い 1e-9; send /VMC/Ext/Blend/Apply\n"
      "send /VMC/Ext/Bone/Pos sfffffff LeftEye 0 0 0 0 0 0 1; send /VMC/Ext/Con isis 16777217 $'a\\nb' 2 'c "
      "d'\n";
  output_of(recording(others + sender, "INT", "-o heard.vmc"));
  const std::string replay = read("heard.vmc");
  for (const char* line :
       {" /VMC/Ext/Blend/Val sf \"笑い\" 1e-09\n", " /VMC/Ext/Blend/Apply \n", "\"LeftEye\" 0 0 0 0 0 0 1\n",
        " /VMC/Ext/Con isis 16777217 \"a\\x0Ab\" 2 \"c d\"\n"})
    CHECK_CONTAINS(replay, line);
  CHECK(std::ranges::count(replay, '\n') == 4 + std::ranges::count(read("take.vmc"), '\n'));
  CHECK(files() == std::vector<std::string>{"heard.bvh", "heard.vmc", "log", "take.vmc"});
  CHECK(error_of(output_of("posebake convert heard.vmc --to bvh -o -")) < 0.0002F);
  output_of("rm log\n" + recording(others + sender));
  CHECK_CONTAINS(read("log"), "kept in heard.recorded.vmc");
  CHECK_CONTAINS(read("heard.recorded.vmc"), "\"笑い\" 1e-09\n");
  CHECK(output_of("stat -c %a heard.recorded.vmc") == "600\n");
}

TEST_CASE_METHOD(Recorded, "a face without a body is kept too") {
  CHECK(run(recording("oscsend 127.0.0.1 $port /VMC/Ext/Blend/Val sf Joy 1")).status == 2);
  CHECK_CONTAINS(read("heard.unfinished.vmc"), "\"Joy\" 1\n");
}

TEST_CASE("a T without new bones makes no frame") {
  VmcListener listener;
  for (int tick = 0; tick <= 120; ++tick) {
    const float time = static_cast<float>(tick) / 120;
    if (tick % 4 == 0) listener.hear(bone("Spine", Vec3::Zero(), turn_about(Vec3::UnitX(), time)), time);
    listener.hear({std::string(kVmcTime), "f", "", {time}}, time);
  }
  Notes notes;
  const Motion motion = listener.finish(nullptr, notes);
  REQUIRE(motion.frames() == 31);
  CHECK_NEAR(angle_of(motion.rotation(15, Bone::Spine)), 0.5, 1e-3);
}

TEST_CASE("a sender that leaves out the upper bones of its limbs gets a default skeleton") {
  VmcListener listener;
  for (const Limb& limb : kLimbs) {
    for (const Bone part : {limb.lower(), limb.extremity()})
      listener.hear(bone(name_of(part), {0, -0.3F, 0}, Quat::Identity()), 0);
  }
  Notes notes;
  CHECK_NEAR(listener.finish(nullptr, notes).hips[0].y(), 0.895, 1e-3);
}

TEST_CASE("record that hears nothing writes nothing") {
  const Scratch scratch;
  const Ran ran = scratch.run("posebake record --port 0 --seconds 0.1 -o heard.bvh");
  CHECK(ran.status == 2);
  CHECK_CONTAINS(ran.err, "no VMC bone was heard");
  CHECK(scratch.files().empty());
}

TEST_CASE("bare rotations without T or offsets are split, resampled and put on a default skeleton") {
  VmcListener listener;
  generator::Random random(1);
  for (int frame = 0; frame <= 90; ++frame) {
    const float time =
        static_cast<float>(frame) / 30 + (frame % 90 == 0 ? 0 : random.uniform(-0.004F, 0.004F));
    listener.hear(bone("root", {1, 0, 0}, turn_about(Vec3::UnitY(), kPi / 2), kVmcRoot), time);
    listener.hear(bone("Spine", Vec3::Zero(), turn_about(Vec3::UnitX(), 0.3F * time)), time);
    if (frame <= 30) listener.hear(bone("Head", Vec3::Zero(), turn_about(Vec3::UnitX(), 0.5F)), time);
  }
  Notes notes;
  const Motion motion = listener.finish(nullptr, notes);
  REQUIRE(motion.frames() == 91);
  CHECK(motion.hips[45].isApprox(Vec3(-1, 0.895F, 0), 1e-4F));
  CHECK((motion.rotation(45, Bone::Hips) * Vec3::UnitZ()).isApprox(-Vec3::UnitX(), 1e-4F));
  CHECK_NEAR(angle_of(motion.rotation(45, Bone::Spine)), 0.45, 0.003);
  CHECK_NEAR(angle_of(motion.rotation(58, Bone::Head)), 0.5, 1e-4);
  CHECK_NEAR(angle_of(motion.rotation(62, Bone::Head)), 0, 1e-4);
}

TEST_CASE("a packet that is cut anywhere is refused whole") {
  const std::vector<OscMessage> sent{bone("Hips", {1, 2, 3}, Quat::Identity())};
  const std::string packet = osc_bundle(sent);
  std::vector<OscMessage> heard;
  for (std::size_t size = 0; size < packet.size(); ++size)
    CHECK(parse_osc(packet.substr(0, size), heard) == (size == 16));
  REQUIRE(parse_osc(packet, heard));
  CHECK(heard.size() == 1);
  CHECK(heard.at(0).numbers == sent[0].numbers);
}

}  // namespace
}  // namespace posebake::test
