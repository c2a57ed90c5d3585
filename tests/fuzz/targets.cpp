#include "fuzz/targets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "generator/camera.hpp"
#include "generator/estimators.hpp"
#include "generator/figure.hpp"
#include "generator/hands.hpp"
#include "generator/keypoints.hpp"
#include "generator/kinect.hpp"
#include "generator/markers.hpp"
#include "generator/performance.hpp"
#include "generator/tracker.hpp"
#include "posebake/core/built_in.hpp"
#include "posebake/core/text.hpp"
#include "posebake/face/gaze.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/joints/layout.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/formats/vmc/listener.hpp"
#include "posebake/formats/vmc/messages.hpp"
#include "posebake/pipeline/adapt.hpp"
#include "posebake/pipeline/bake.hpp"
#include "posebake/pipeline/face_input.hpp"
#include "posebake/pipeline/face_map_file.hpp"
#include "posebake/pipeline/prior_file.hpp"
#include "support/faces.hpp"
#include "support/pmx.hpp"
#include "support/rigs.hpp"
#include "support/text_fbx.hpp"

namespace posebake::test {
namespace {

void check_finite(const Motion& motion) {
  const auto finite = [](const Vec3& v) { return v.allFinite(); };
  if (!std::ranges::all_of(motion.hips, finite) || !std::ranges::all_of(motion.skeleton.offset, finite) ||
      !std::ranges::all_of(motion.skeleton.tip, finite) ||
      !std::ranges::all_of(motion.rotation,
                           [](const std::vector<Quat>& channel) {
                             return std::ranges::all_of(channel,
                                                        [](const Quat& q) { return q.coeffs().allFinite(); });
                           }) ||
      !std::ranges::all_of(motion.gaze, [](const Quat& q) { return q.coeffs().allFinite(); }) ||
      !std::ranges::all_of(motion.expression, [](const std::vector<float>& channel) {
        return std::ranges::all_of(channel, [](float weight) { return std::isfinite(weight); });
      })) {
    throw std::logic_error("a result is not finite");
  }
}

const Motion& short_dance() {
  static const Motion motion = generator::dance(0.2);
  return motion;
}

/// With a wink, an open mouth and a glance.
Motion with_acting(Motion motion) {
  const std::vector<float> half(motion.frames(), 0.5F);
  set_face(motion, {{{"eyeBlinkLeft", half}, {"jawOpen", half}},
                    std::vector(motion.frames(), gaze_towards(0.2F, 0.1F))});
  return motion;
}

std::string saved(const Motion& motion, const char* format, const std::optional<Rig>& avatar = {}) {
  StringSink sink;
  Notes notes;
  Settings settings;
  settings.write.with_mesh = avatar && avatar->mesh;
  write_motion(motion, output_format(format), settings, avatar, sink, notes);
  return sink.bytes;
}

FuzzTarget reader(const char* format, std::vector<std::string> seeds) {
  return {format,
          [format](std::string_view bytes) {
            Settings settings;
            settings.read.format = format;
            Input input("fuzz", bytes);
            const Motion motion = bake(input, settings).takes.front().motion;
            check_finite(motion);
            if (motion.frames() > 20 || motion.fps < 5) return;
            check_finite(retarget(motion, stock_mmd_rig()));
            for (const char* output : {"bvh", "vmd", "vrma"}) saved(motion, output);
          },
          std::move(seeds)};
}

FuzzTarget avatar(const char* name, std::vector<std::string> seeds) {
  return {name,
          [](std::string_view bytes) {
            const Rig rig = avatar_from(std::string(bytes));
            check_finite(retarget(short_dance(), rig));
            for (const char* format : {"bvh", "vmd", "vmc", "glb", "fbx"})
              saved(with_acting(short_dance()), format, rig);
          },
          std::move(seeds)};
}

/// For a parser that takes a path.
template <class Read>
FuzzTarget file_reader(const char* name, std::string seed, const Read& read) {
  return {name,
          [read](std::string_view bytes) {
            const auto path =
                std::filesystem::temp_directory_path() / fmt::format("posebake-fuzz-{}", process_id());
            write_file(path, bytes);
            const std::shared_ptr<void> remover(nullptr, [&](void*) { std::filesystem::remove(path); });
            read(path);
          },
          {std::move(seed)}};
}

/// A form feed parts the files, and the first line of each is its name.
FuzzTarget folder_reader(std::vector<std::string> seeds) {
  return {"folder",
          [](std::string_view bytes) {
            const auto folder =
                std::filesystem::temp_directory_path() / fmt::format("posebake-frames-{}", process_id());
            std::filesystem::create_directory(folder);
            const std::shared_ptr<void> remover(nullptr, [&](void*) { std::filesystem::remove_all(folder); });
            for (const std::string_view file : split(bytes, '\f')) {
              const std::size_t end = std::min(file.find('\n'), file.size());
              std::string name(file.substr(0, std::min<std::size_t>(end, 40)));
              // The fuzzer must not choose where to write.
              std::erase_if(name, [](char c) { return !is_digit(c) && c != '.' && (c < '_' || c > 'z'); });
              write_file(folder / ('f' + name), file.substr(std::min(end + 1, file.size())));
            }
            Input input(folder);
            check_finite(bake(input, Settings()).takes.front().motion);
          },
          std::move(seeds)};
}

void run_pipeline(const std::filesystem::path& file) {
  static const std::string take = generator::pos_txt(generator::track(generator::dance(0.5)));
  Settings settings;
  apply_pipeline_file(settings, file);
  // The fuzzer must not choose files to open.
  settings.read.layout = "auto";
  settings.face.file = settings.face.map = settings.prior.file = settings.avatar = settings.other_avatars =
      settings.bone_map = settings.read.avatar = settings.read.bone_map = "";
  Input input("take", take);
  check_finite(bake(input, settings).takes.front().motion);
}

void hear_packet(std::string_view bytes) {
  std::vector<OscMessage> messages;
  parse_osc(bytes, messages);
  VmcListener listener;
  for (int index = 0; index < size_of(messages); ++index) listener.hear(messages[index], index / 1000.0);
  Notes notes;
  check_finite(listener.finish(nullptr, notes));
}

/// Kinect v2 as an NTU file, as tables with and without a header, and as a list of joints.
std::array<std::string, 4> kinect_texts() {
  std::array<std::string, 4> texts{"6\n", "time"};
  const auto& names = generator::kinect_v2_joint_names();
  for (const std::string& name : names) texts[1] += fmt::format(",{0}_x,{0}_y,{0}_z", name);
  for (const generator::KinectFrame& frame : generator::kinect_v2_take(short_dance())) {
    texts[0] += "1\n7 0 1 1 1 1 0 0 0 2\n25\n";
    texts[1] += fmt::format("\n00:00:{:.3f}", static_cast<double>(frame.microseconds) / 1e6);
    for (std::size_t joint = 0; joint < names.size(); ++joint) {
      const Vec3& p = frame.bodies[0].position[joint];
      const std::string xyz = fmt::format("{:.2f} {:.2f} {:.2f}", p.x(), p.y(), p.z());
      texts[0] += xyz + " 0 0 0 0 1 0 0 0 2\n";
      texts[1] += fmt::format(",{:.2f},{:.2f},{:.2f}", p.x(), p.y(), p.z());
      texts[2] += xyz + (joint + 1 < names.size() ? ";2;" : ";2\n");
      texts[3] += fmt::format("{} pos {} {}\n", frame.microseconds, names[joint], xyz);
    }
  }
  return texts;
}

std::string numbered_rows(const Grid<Vec3>& joints) {
  std::string text = "frame,person,landmark,x,y,z\n";
  for (int cell = 0; cell < size_of(joints.cells()); ++cell) {
    const Vec3& at = joints.cells()[cell];
    text += fmt::format("{},1,{},{:.2f},{:.2f},{:.2f}\n", cell / joints.columns(), cell % joints.columns(),
                        at.x(), at.y(), at.z());
  }
  return text;
}

/// An .npy of six frames of 17 joints, as pickle's protocol 3 has it. tests/sanitize adds the files of
/// tests/pickles.
std::string pickled_array(const std::string& npy) {
  constexpr int kBytes = 6 * 17 * 3 * 4;
  ByteWriter out{"\x80\x03"};
  out.bytes += "cnumpy.core.multiarray\n_reconstruct\n)R(K\x01K\x06K\x11K\x03\x87";
  out.bytes +=
      "cnumpy\ndtype\nU\x02"
      "f4\x85R(K\x03U\x01<tb\x89"
      "B";
  out.put(kBytes);
  return out.bytes + npy.substr(npy.size() - kBytes) + "tb.";
}

std::vector<std::string> smpl_files() {
  const auto small = [](const std::vector<int>& at) { return 0.001 * (at[0] + at.back()); };
  const std::string frame = fmt::format(R"({{"id":0,"Rh":[[0,1,0]],"Th":[[0,1,2]],"poses":[[{}]]}})",
                                        fmt::join(std::vector(72, 0.1), ","));
  return {generator::npz(
              {{"poses.npy", generator::npy({3, 156}, small)}, {"trans.npy", generator::npy({3, 3}, small)}},
              false),
          fmt::format(R"({{"fps":30,"frames":[[{0}],[{0}]]}})", frame)};
}

}  // namespace

std::vector<FuzzTarget> fuzz_targets() {
  const Motion& dance = short_dance();
  const Motion pair = generator::dance(0.07);
  const Motion acting = with_acting(pair);
  const auto [ntu, named_table, bare_table, joint_list] = kinect_texts();
  const std::string array = generator::npy(generator::estimated(dance, "coco-17"));
  const Grid<Vec3> flat = generator::keypoints(pair, "coco-17");
  const std::string openpose = R"({"people":[)" + generator::openpose_person(flat.row(0)) + "]}\n";
  const std::string yolo = generator::yolo_person(flat.row(0)) + " 0.9 1\n";
  const Motion sent = with_acting(dance);
  VmcFrames frames(sent, nullptr);
  const Rig mmd_figure = mmd_face_rig(2);
  return {
      reader("pos-txt", {generator::pos_txt(generator::track(dance), 0)}),
      reader("json",
             {generator::azure_json(generator::azure_take(pair), true), generator::mmpose_json({pair, pair}),
              generator::mediapipe_json(generator::filmed(pair), R"("width":640,"height":360,)"),
              openpose + openpose, scored_json(2),
              fmt::format("[{},{}]", generator::alphapose_person(flat.row(1), 1),
                          generator::alphapose_person(flat.row(0), 0)),
              fmt::format("[{}]", generator::ultralytics_person(flat.row(0)))}),
      reader("yolo", {yolo + yolo}),
      folder_reader({fmt::format("a_1.json\n{0}\fa_3.json\n{0}", openpose),
                     fmt::format("1.txt\n{0}\f2.txt\n{0}", yolo),
                     fmt::format("1.npy\n{0}\f2.npy\n{0}",
                                 generator::npy({17, 2},
                                                [&](const std::vector<int>& at) {
                                                  return std::round(flat(0, at[0])[at[1]] / 16) * 16;
                                                }))}),
      reader("ntu", {ntu}),
      reader("table", {named_table, bare_table}),
      reader("joint-list", {joint_list, numbered_rows(generator::estimated(pair, "coco-17"))}),
      reader("c3d", {generator::c3d(generator::plug_in_gait(dance), 30),
                     generator::c3d(generator::plug_in_gait(pair), 30, {85, false})}),
      reader("smpl", smpl_files()),
      reader("trc", {generator::trc(dance)}),
      reader("npy",
             {array,
              generator::npy(generator::beside(generator::estimated(pair, "mediapipe-33"),
                                               generator::hand_points(generator::with_busy_fingers(pair)))),
              generator::npy(generator::filmed(dance).image)}),
      reader("npz", {generator::npz({{"a.npy", array}}, true), generator::npz({{"a.npy", array}}, false)}),
      reader("bvh", {saved(pair, "bvh")}),
      reader("vmd", {saved(acting, "vmd")}),
      reader("posebake-csv", {saved(acting, "csv")}),
      reader("vmc", {saved(acting, "vmc")}),
      reader("auto", {generator::pos_txt(generator::track(pair), 0), named_table, generator::trc(pair)}),
      reader("glb", {saved(acting, "vrma"), saved(acting, "glb")}),
      avatar("pmx", {pmx_of(stock_mmd_rig()), pmx_of(mmd_figure)}),
      avatar("pmd", {pmd_of(stock_mmd_rig()), pmd_of(mmd_figure)}),
      avatar("glb-mesh", {glb_of(generator::with_figure(shaped_rig(), {.rings = 2})), vrm_with_face(0, {}, 2),
                          vrm_with_face(1, {}, 2)}),
      reader("fbx", {saved(acting, "fbx"), text_fbx(saved(pair, "fbx"))}),
      reader("posebake-npz", {saved(acting, "npz")}),
      reader("pickle", {pickled_array(array)}),
      {"face",
       [](std::string_view bytes) {
         Input input("fuzz", bytes);
         Notes notes;
         Motion motion = short_dance();
         attach_face(motion, read_face(input, {}, notes));
         check_finite(motion);
         saved(motion, "vmd");
       },
       {generator::live_link_csv(3), scored_json(2),
        "{\"faceLandmarks\":" + generator::mediapipe_mesh(0) + '}'}},
      file_reader("face-map", std::string(built_in_files("faces").front().text),
                  [](const std::filesystem::path& file) {
                    StringSink sink;
                    Notes notes;
                    const Settings settings{.face = {.map = file.string()}};
                    write_motion(with_acting(short_dance()), output_format("vmd"), settings, {}, sink, notes);
                  }),
      avatar("fbx-mesh", {saved(acting, "fbx", avatar_from(vrm_with_face(1, {}, 2)))}),
      avatar("bone-list", {*to_cp932(bone_list_of(stock_mmd_rig(), "Bone"))}),
      avatar("vrm",
             {vrm_of(shaped_rig(), 0), vrm_of(with_bone_roll(shaped_rig(), 1), 1), saved(pair, "bvh")}),
      file_reader("pipeline", pipeline_json(preset("auto")), run_pipeline),
      file_reader("bone-map", R"({"version": 1, "bones": {"LeftToes": "bone13", "UpperChest": null}})",
                  [](const std::filesystem::path& file) {
                    static const std::string vrm = vrm_of(shaped_rig(), 1);
                    check_finite(retarget(short_dance(), avatar_from(vrm, load_bone_map(file.string()))));
                  }),
      file_reader("prior", prior_json({{{1, PoseVector::Zero(), PoseMatrix::Identity()}}}, ""),
                  [](const std::filesystem::path& file) {
                    Settings settings;
                    settings.prior.file = file.string();
                    settings.distrust = "left-arm";
                    Input input("take", generator::pos_txt(generator::track(short_dance())));
                    check_finite(bake(input, settings).takes.front().motion);
                  }),
      {"osc", hear_packet, {osc_bundle(frames.messages(0, 0))}},
      {"layout",
       [](std::string_view bytes) { parse_layout(bytes, "fuzz"); },
       {std::string(built_in_files("layouts").front().text)}},
  };
}

}  // namespace posebake::test
