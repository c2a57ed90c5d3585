#include "generator/figure.hpp"
#include "generator/kinect.hpp"
#include "posebake/formats/fbx/builder.hpp"
#include "posebake/formats/fbx/curve.hpp"
#include "posebake/formats/io/image.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/kinematics/rig_pose.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/kinematics/typical.hpp"
#include "support/motions.hpp"
#include "support/players.hpp"
#include "support/pmx.hpp"
#include "support/rigs.hpp"
#include "support/shell.hpp"
#include "support/text_fbx.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

Played play_with_three(const std::string& fbx, int frames) {
  const Scratch scratch;
  scratch.write("take.fbx", fbx);
  return parse_played(scratch.output_of(node_command("fbx.mjs", "take.fbx " + std::to_string(frames))),
                      Vec3::Constant(0.01F));
}

float worst_joint_distance(const Motion& a, const Motion& b) {
  REQUIRE(a.frames() == b.frames());
  return worst(a,
               [&](int frame) { return pose_error(a, b, frame) + (a.hips[frame] - b.hips[frame]).norm(); });
}

const Motion& dance() {
  static const Motion motion = generator::dance(12);
  return motion;
}

TEST_CASE("assimp, three.js and posebake play an FBX alike, on its own skeleton and on a rig") {
  const std::optional<Rig> rig =
      GENERATE(std::optional<Rig>(),
               avatar_from(glb_of(generator::with_figure(with_bone_roll(shaped_rig(0.8F, 35), 2)))));
  const Motion expected = rig ? retarget(dance(), *rig) : dance();
  const std::string fbx = written(dance(), "fbx", {}, rig);
  CHECK(worst_distance(play_with_assimp(fbx, "fbx", 0.01F), expected) < 0.001F);
  CHECK(worst_distance(play_with_three(fbx, dance().frames()), expected) < 0.001F);
  CHECK(worst_joint_distance(read_back(fbx), expected) < 0.001F);
}

TEST_CASE("a spin's curves have no jump, and the file has its rate and its take's name") {
  const Motion spin = generator::animate(
      100,
      [](Poser& pose) {
        pose.turn(Bone::Hips, Vec3::UnitY(), 400 * pose.time).turn(Bone::Hips, Vec3::UnitX(), 40);
      },
      47.5);
  const std::string bytes = written(spin, "fbx", settings_with({"output.clip_name=回転"}));
  const FbxDocument file(bytes);
  CHECK(file.fps() == 47.5);
  CHECK(fbx_name(*file.objects("AnimationStack").at(0)) == "回転");
  for (const FbxDocument::Object curve : file.objects("AnimationCurve")) {
    const std::vector<double> values = curve->child("KeyValueFloat").value().numbers();
    CHECK(worst({1, size_of(values)},
                [&](int key) { return static_cast<float>(std::abs(values[key] - values[key - 1])); }) < 25);
  }
}

TEST_CASE("no bone has zero length, though the source lacks some") {
  auto has = PerBone<bool>::filled(true);
  has[Bone::UpperChest] = has[Bone::LeftShoulder] = false;
  const Motion lacking = retarget(generator::dance(0.1), rig_of(typical_skeleton(), has));
  const Rig read = avatar_from(written(lacking, "fbx", settings_with({"output.names=mixamo"})));
  CHECK(read.node(Bone::LeftLowerArm).name == "LeftForeArm");
  for (const RigNode& node : std::span(read.nodes).subspan(1))
    CHECK((node.position - read.nodes[node.parent].position).norm() > 0.0009F);
}

TEST_CASE("--with-mesh skins the FBX, which then serves as an avatar") {
  Rig figure = generator::with_figure(stock_mmd_rig());
  Mesh mesh = *figure.mesh;
  mesh.materials[0].texture = "skin.png";
  figure.mesh = std::make_shared<const Mesh>(mesh);
  const Scratch scratch;
  scratch.write("figure.pmx", pmx_of(figure));
  scratch.write("skin.png", png_of("abc", 1, 1, 3));
  const Rig model = *load_avatar((scratch / "figure.pmx").string(), "");
  const Motion take = generator::dance(1);
  const std::string fbx = written(take, "fbx", settings_with({"output.with_mesh=true"}), model);

  const Rig read = avatar_from(fbx);
  REQUIRE(read.mesh);
  CHECK(read.mesh->embedded.begin()->second == scratch.read("skin.png"));
  CHECK(worst_joint_distance(retarget(take, read), retarget(take, model)) < 0.01F);

  const Motion fitted = retarget(take, model);
  RigPoser poser(model, fitted);
  NodePose pose = poser.at(25);
  to_world(model, pose);
  Vec3 middle = Vec3::Zero();
  for (const auto& triangle : model.mesh->triangles) {
    for (const int corner : triangle) {
      const Vertex& vertex = model.mesh->vertices[corner];
      middle += (pose[vertex.nodes[0]] * Transform{vertex.position - model.nodes[vertex.nodes[0]].position})
                    .position;
    }
  }
  CHECK((play_with_three(fbx, 26).back().at("skin") -
         middle / static_cast<float>(3 * model.mesh->triangles.size()))
            .norm() < 0.001F);
}

/// The typical skeleton as Maya would give it: with joint orients, pivots and rotation orders, and eased
/// keys.
std::string with_pivots() {
  const Rig rig = rig_of(typical_skeleton());
  generator::Random random(5);
  FbxBuilder fbx;
  const std::int64_t layer = fbx.add("AnimationLayer", "Base", "AnimLayer", "", {});
  fbx.connect(layer, fbx.add("AnimationStack", "wave", "AnimStack", "", {}));
  const std::int64_t empty_layer = fbx.add("AnimationLayer", "Empty", "AnimLayer", "", {});
  fbx.connect(empty_layer, fbx.add("AnimationStack", "Take 001", "AnimStack", "", {}));
  std::vector<std::int64_t> ids;
  const auto vector = [](const char* name, const Vec3& v) {
    return fbx_property(name, "Vector3D", "Vector", "", {double{v.x()}, double{v.y()}, double{v.z()}});
  };
  for (const RigNode& node : rig.nodes) {
    const Vec3 orient = 8 * (random.rotation() * Vec3::UnitX());
    const Vec3 offset =
        100 * (node.position - (node.parent == kNoNode ? Vec3::Zero() : rig.nodes[node.parent].position));
    ids.push_back(
        fbx.add("Model", node.name, "Model", "LimbNode",
                {{"Properties70",
                  {},
                  {vector("Lcl Translation", offset), vector("PreRotation", orient),
                   vector("PostRotation", {orient.x(), 0, 0}), vector("RotationOffset", orient / 20),
                   fbx_property("RotationActive", "bool", "", "", {1}), vector("ScalingPivot", orient),
                   fbx_property("RotationOrder", "enum", "", "", {size_of(ids) % 6})}}}));
    fbx.connect(ids.back(), node.parent == kNoNode ? 0 : ids[node.parent]);
    const std::int64_t group = fbx.add("AnimationCurveNode", "R", "AnimCurveNode", "", {});
    fbx.connect(group, layer);
    fbx.connect(group, ids.back(), "Lcl Rotation");
    for (const char* axis : {"d|X", "d|Y", "d|Z"}) {
      fbx.connect(fbx.add("AnimationCurve", "", "AnimCurve", "",
                          {{"KeyTime", {std::vector<std::int64_t>{0, 46'186'158'000}}},
                           {"KeyValueFloat", {std::vector{0.0F, random.uniform(-20, 20)}}},
                           {"KeyAttrFlags", {std::vector{0x408}}},
                           {"KeyAttrDataFloat", {std::vector<float>(4)}},
                           {"KeyAttrRefCount", {std::vector{2}}}}),
                  group, axis);
    }
  }
  StringSink sink;
  fbx.write(sink, "wave", 30, 46'186'158'000);
  return sink.bytes;
}

/// The same records with offsets of 64 bits.
void widen(const FbxRecord& record, ByteWriter& out) {
  const std::size_t start = out.bytes.size();
  for (const std::size_t word : {std::size_t{0}, record.values.size(), std::size_t{0}})
    out.put(std::uint64_t{word});
  out.bytes.append(1, static_cast<char>(record.name.size())).append(record.name);
  for (const FbxValue& value : record.values) {
    out.put(value.type);
    if (value.type >= 'a') out.put(std::uint64_t{value.count} + (value.is_deflated ? 1ULL << 32U : 0));
    if (value.type >= 'a' || value.type == 'S' || value.type == 'R') out.put(size_of(value.bytes));
    out.bytes += value.bytes;
  }
  for (const FbxRecord& child : record.children) widen(child, out);
  if (!record.children.empty()) out.put_padded("", 25);
  const std::uint64_t end = out.bytes.size();
  std::memcpy(&out.bytes[start], &end, sizeof end);
}

TEST_CASE(
    "orients, pivots and rotation orders are read as three.js reads them, from records of either width") {
  const std::string fbx = with_pivots();
  const Motion motion = read_back(fbx, settings_with({"floor.enabled=false"}));
  REQUIRE(motion.frames() == 31);
  const auto last = play_with_three(fbx, 31).back();
  for (const Bone bone : {Bone::LeftHand, Bone::RightFoot, Bone::Head})
    CHECK((position_of(motion, 30, bone) - last.at(name_of(bone))).norm() < 0.001F);
  // With flat tangents, a key has gone 7.4% of its way after a sixth of its time.
  const auto turned = [&](int frame) {
    return angle_between(motion.rotation(frame, Bone::Head), motion.rotation(0, Bone::Head));
  };
  CHECK_NEAR(turned(5) / turned(30), 0.074, 0.008);

  ByteWriter wide{std::string(kFbxMagic)};
  wide.put(7500);
  for (const FbxRecord& record : parse_fbx(fbx).children) widen(record, wide);
  CHECK(worst_joint_distance(read_back(wide.bytes, settings_with({"floor.enabled=false"})), motion) < 1e-6F);
}

TEST_CASE("a text FBX reads as the binary one does, however it was saved") {
  const std::string expected = as_bvh(with_pivots());
  for (const auto& [name, text] : saved_variants(text_fbx(with_pivots()))) {
    CAPTURE(name);
    CHECK(as_bvh(text) == expected);
  }
}

/// A curve with the values 0, 10, 40 and 40 at the seconds 0 to 3, whose keys all have these flags.
double curve_at(int flags, double seconds) {
  const std::string text = fmt::format(
      "KeyTime: *4 {{ a: 0,1,2,3 }}\nKeyValueFloat: *4 {{ a: 0,10,40,40 }}\nKeyAttrFlags: *1 {{ a: {} }}\n"
      "KeyAttrDataFloat: *4 {{ a: 0,0,0,0 }}\nKeyAttrRefCount: *1 {{ a: 4 }}\n",
      flags);
  return FbxCurve(parse_text_fbx(text), 1).at(seconds);
}

TEST_CASE("Maya's keys are stepped, stepped to the next, or have automatic tangents") {
  CHECK(curve_at(0x2, 1.5) == 10);
  CHECK(curve_at(0x102, 1.5) == 40);
  CHECK(curve_at(0x102, 1) == 10);
  CHECK(curve_at(0x4, 1.5) == 25);
  // The slope is 20 at the second key. At the third it is 15, or 0 where the curve may not overshoot.
  CHECK_NEAR(curve_at(0x2108, 1.5), 25 + (20.0 - 15) / 8, 1e-4);
  CHECK_NEAR(curve_at(0x6108, 1.5), 25 + 20.0 / 8, 1e-4);
  CHECK(curve_at(0x6108, 2.5) == 40);
}

TEST_CASE("the new unit of time gives the same take, and keys past a stale range are kept") {
  const std::string text = text_fbx(with_pivots());
  const std::string newer =
      replaced(replaced(replaced(text, "46186158000", "141120000"), "FBXHeaderVersion: 1003",
                        "FBXHeaderVersion: 1004\nOtherFlags: {\nTCDefinition: 0\n}"),
               "FBXVersion: 7400", "FBXVersion: 7700");
  CHECK(as_bvh(newer) == as_bvh(text));
  const std::string take = text_fbx(written(generator::dance(1), "fbx"));
  const std::string stop = R"("LocalStop", "KTime", "Time", "", )";
  const Baked cut = bake_bytes(replaced(take, stop + '4', stop));
  CHECK(cut.takes.front().motion.frames() == 30);
  CHECK(note_of(cut, "take_range").warning);
}

TEST_CASE("an old FBX and a short one are refused by name") {
  const auto refusal = [](const std::string& bytes) { return error_of([&] { bake_bytes(bytes); }); };
  CHECK_CONTAINS(refusal("; FBX 7.4.0 project file\nFBXHeaderExtension:  {\n  = \n}\n"), "line 3");
  CHECK_CONTAINS(refusal(std::string(kFbxMagic) + std::string("\xD4\x17\0\0", 4)), "version 6100");
  CHECK_CONTAINS(refusal(with_pivots().substr(0, 9000)), "is truncated");
  CHECK_CONTAINS(error_of([] { bake_bytes(with_pivots(), settings_with({"input.clip=jump"})); }),
                 R"(it has 0 "wave")");
}

TEST_CASE("--one-file holds everyone, and a flag without effect is warned of") {
  generator::KinectTake take = generator::azure_take(generator::dance(1));
  for (generator::KinectFrame& frame : take) {
    generator::KinectBody other = frame.bodies[0];
    other.id = "2";
    for (Vec3& point : other.position) point.x() += 1200;
    frame.bodies.push_back(other);
  }
  const Scratch scratch;
  scratch.write("two.json", generator::azure_json(take));
  scratch.write("me.glb", glb_of(generator::with_figure(shaped_rig())));
  scratch.output_of(
      "posebake convert two.json --person all --one-file -o all.fbx -o all.glb --avatar me.glb --with-mesh "
      "--root-motion");
  CHECK(scratch.output_of(node_command("validate.mjs", "all.glb")).empty());
  CHECK_CONTAINS(scratch.output_of("assimp info all.glb -r"), "Meshes:             2");
  const auto joints = play_with_three(scratch.read("all.fbx"), 1).front();
  CHECK_NEAR((joints.at("person_1Hips") - joints.at("person_2Hips")).norm(), 1.2, 0.02);
  CHECK_CONTAINS(scratch.run("posebake convert two.json --person all --one-file -o all.bvh").err,
                 "--one-file needs a GLB or an FBX");
  CHECK_CONTAINS(
      scratch.run("posebake convert two.json -o a.vmd --names mixamo --root-motion --clip-name x").err,
      "no effect on this vmd output: --names, --root-motion, --clip-name");
  CHECK_CONTAINS(scratch.output_of("posebake convert two.json --to glb -o - --names mixamo"), "LeftForeArm");
}

}  // namespace
}  // namespace posebake::test
