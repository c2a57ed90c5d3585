// Avatars' meshes and rules, in and out.
#include <nlohmann/json.hpp>

#include "generator/figure.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/io/image.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/kinematics/body_shape.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/kinematics/typical.hpp"
#include "support/motions.hpp"
#include "support/players.hpp"
#include "support/pmx.hpp"
#include "support/rigs.hpp"
#include "support/shell.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

using generator::with_figure;
using nlohmann::json;

/// A GLB's two chunks.
struct Glb {
  explicit Glb(std::string_view bytes) {
    ByteReader in(bytes);
    in.skip(12);
    const auto chunk = [&] {
      const auto size = in.get<std::uint32_t>();
      in.skip(4);
      return in.take(size);
    };
    document = json::parse(chunk());
    data = chunk();
  }

  /// As NAME.gltf, with its buffer in a file beside it.
  void save(const Scratch& scratch, const std::string& name) {
    document["buffers"][0]["uri"] = "the%20data.bin";
    scratch.write("the data.bin", data);
    scratch.write(name + ".gltf", document.dump());
  }

  json document;
  std::string data;
};

Vec3 half_size(const Rig& rig, Bone bone) {
  return std::ranges::find(rig.shape->volumes, bone, &Volume::bone)->hull.half_size;
}

Rig with_changed_mesh(Rig rig, const std::function<void(Mesh&)>& change) {
  Mesh mesh = *rig.mesh;
  change(mesh);
  rig.mesh = std::make_shared<const Mesh>(std::move(mesh));
  return rig;
}

TEST_CASE("a figure's volumes are the same from a PMX, a PMD, a GLB and a .gltf") {
  const generator::Build build{.girth = 1.4F, .head = 2};
  const Rig figure = with_figure(stock_mmd_rig(), build);
  const Scratch scratch;
  Glb(glb_of(with_figure(rig_of(t_pose_skeleton(figure)), build))).save(scratch, "figure");
  for (const Rig& read : {avatar_from(pmx_of(figure)), avatar_from(pmd_of(figure)),
                          avatar_from(glb_of(with_figure(rig_of(t_pose_skeleton(figure)), build))),
                          *load_avatar((scratch / "figure.gltf").string(), "")}) {
    REQUIRE(read.mesh);
    CHECK(read.mesh->vertices.size() == figure.mesh->vertices.size());
    CHECK(read.shape->is_from_mesh);
    for (const generator::Ellipsoid& part : generator::flesh_of(figure, build)) {
      if (part.bone == Bone::Head || part.bone == Bone::LeftUpperLeg)
        CHECK((half_size(read, part.bone) - part.radii).norm() < 0.004F);
    }
  }
}

TEST_CASE("hair that hangs from bones of its own is no part of the head") {
  Rig figure = with_figure(stock_mmd_rig());
  const Vec3 bald = half_size(avatar_from(pmx_of(figure)), Bone::Head);
  const int head = figure.node_of[Bone::Head];
  const int hair = size_of(figure.nodes);
  figure.nodes.push_back({"髪1", head, figure.nodes[head].position + Vec3(0.2F, 0, 0)});
  figure = with_changed_mesh(figure, [&](Mesh& mesh) {
    const int count = size_of(mesh.vertices);
    for (Vertex vertex : std::vector(mesh.vertices)) {
      vertex.position.x() += 0.3F;
      vertex.nodes[0] = hair;
      mesh.vertices.push_back(vertex);
    }
    for (const auto& [a, b, c] : std::vector(mesh.triangles))
      mesh.triangles.push_back({a + count, b + count, c + count});
  });
  CHECK((half_size(avatar_from(pmx_of(figure)), Bone::Head) - bald).norm() < 1e-5F);
}

TEST_CASE("a broken mesh gets a warning, and volumes from the proportions") {
  const Rig figure = with_figure(stock_mmd_rig(), {.rings = 3});
  const std::map<std::string, std::function<void(Mesh&)>> faults{
      {"vertex 5 has no valid position", [](Mesh& mesh) { mesh.vertices[5].position.x() = std::nanf(""); }},
      {"the vertex 99999, which does not exist", [](Mesh& mesh) { mesh.triangles[2][1] = 99999; }},
      {"more triangles than the limit", [](Mesh& mesh) { mesh.triangles.resize(kMaxTriangles + 1); }}};
  for (const auto& [cause, fault] : faults) {
    const Rig read = avatar_from(pmx_of(with_changed_mesh(figure, fault)));
    CHECK(!read.mesh);
    CHECK(!read.shape->is_from_mesh);
    REQUIRE(read.notes.size() == 1);
    CHECK(read.notes[0].warning);
    CHECK_CONTAINS(read.notes[0].text, cause);
    CHECK_CONTAINS(error_of([&] {
                     written(generator::dance(0.1), "glb", settings_with({"output.with_mesh=true"}), read);
                   }),
                   cause);
  }
}

TEST_CASE(
    "a glTF that needs an extension, or a file that is not there, is refused by name, and a padded buffer is "
    "not") {
  const Scratch scratch;
  Glb glb(glb_of(with_figure(shaped_rig())));
  glb.save(scratch, "figure");
  glb.document["extensionsRequired"] = glb.document["extensionsUsed"] = {"EXT_meshopt_compression"};
  glb.save(scratch, "packed");
  CHECK_CONTAINS(scratch.run("posebake info packed.gltf").err, "EXT_meshopt_compression");
  const std::string described = scratch.output_of("posebake info figure.gltf");
  scratch.write("the data.bin", glb.data + "padding");
  CHECK(scratch.output_of("posebake info figure.gltf") == described);
  std::filesystem::remove(scratch / "the data.bin");
  CHECK_CONTAINS(scratch.run("posebake info figure.gltf").err, "the data.bin");
}

TEST_CASE("--with-mesh writes a valid character that an outside reader plays") {
  const Scratch scratch;
  const Rig textured = with_changed_mesh(with_figure(stock_mmd_rig()),
                                         [](Mesh& mesh) { mesh.materials[0].texture = "Tex\\肌.png"; });
  scratch.write("figure.pmx", pmx_of(textured));
  scratch.write("figure.glb", glb_of(with_figure(with_bone_roll(shaped_rig(0.9F, 40), 3))));
  scratch.write("take.bvh", written(generator::dance(1), "bvh"));
  const auto convert = [&](const std::string& model) {
    const Ran ran = scratch.run("posebake convert take.bvh -o out.glb --with-mesh --avatar " + model);
    CHECK(ran.status == 0);
    CHECK(scratch.output_of(node_command("validate.mjs", "out.glb")).empty());
    CHECK_CONTAINS(scratch.output_of("assimp info out.glb"), "Meshes:             1");
    return ran.err;
  };
  CHECK_CONTAINS(convert("figure.pmx"), "肌.png");
  std::filesystem::create_directory(scratch / "tex");
  scratch.write("tex/肌.png", png_of("abc", 1, 1, 3));
  CHECK(convert("figure.pmx").find("肌.png") == std::string::npos);
  CHECK(Glb(scratch.read("out.glb")).document["images"].size() == 1);

  convert("figure.glb");
  const Motion expected =
      retarget(bake_bytes(scratch.read("take.bvh")).takes[0].motion, avatar_from(scratch.read("figure.glb")));
  CHECK(worst_distance(play_with_assimp(scratch.read("out.glb"), "glb", 1), expected) < 0.001F);
}

/// A PMX and a .gltf in the folder "model", whose one texture is tex/skin.png.
struct WithModels : Scratch {
  WithModels() {
    const Rig rig = with_changed_mesh(with_figure(stock_mmd_rig()),
                                      [](Mesh& mesh) { mesh.materials[0].texture = "tex/skin.png"; });
    write("model/me.pmx", pmx_of(rig));
    write("take.bvh", written(generator::dance(0.2), "bvh"));
    gltf.document["images"] = {{{"uri", "tex/skin.png"}}};
    gltf.document["textures"] = {{{"source", 0}}};
    gltf.document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
    save_gltf();
  }

  void save_gltf() {
    gltf.save(*this, "me");
    output_of("mv me.gltf *.bin model");
  }
  /// The GLB, the FBX and the page of the take on a model.
  std::string outputs_on(const std::string& model) const {
    return output_of(
        fmt::format("posebake convert take.bvh --avatar {0} --with-mesh -o a.glb -o a.fbx && "
                    "posebake preview take.bvh --avatar {0} -o a.html && cat a.glb a.fbx a.html",
                    model));
  }

  Glb gltf{glb_of(with_figure(shaped_rig()))};
};

TEST_CASE_METHOD(WithModels,
                 "a link out of the model's folder is a missing texture, and one within it is not") {
  const std::string model = GENERATE("model/me.pmx", "model/me.gltf");
  const std::string without = outputs_on(model);
  write("private/skin.png", png_of("abc", 1, 1, 3));
  for (const char* link :
       {"ln -s ../private model/tex", "mkdir model/tex; ln -s ../../private/skin.png model/tex"}) {
    output_of(std::string("rm -rf model/tex; ") + link);
    CHECK((outputs_on(model) == without));
  }
  output_of("rm -r model/tex; mv private model; ln -s private model/tex; ln -s model alias");
  CHECK(outputs_on(replaced(model, "model", "alias")).find(png_of("abc", 1, 1, 3)) != std::string::npos);
}

TEST_CASE_METHOD(WithModels,
                 "a GLB gets no file of the model's folder that is not an image or part of the mesh") {
  const std::string secret = "RIFF and then a private text";
  write("model/tex/skin.png", secret);
  write("model/notes.txt", secret);
  json& document = gltf.document;
  document["buffers"].push_back({{"uri", "notes.txt"}, {"byteLength", secret.size()}});
  const std::size_t view = document["bufferViews"].size();
  document["bufferViews"].push_back({{"buffer", 1}, {"byteLength", secret.size()}});
  document["accessors"].push_back(
      {{"bufferView", view}, {"componentType", 5121}, {"count", 4}, {"type", "SCALAR"}});
  document["images"].push_back({{"bufferView", view}, {"mimeType", "image/png"}});
  save_gltf();
  CHECK(outputs_on("model/me.gltf").find("private text") == std::string::npos);
  CHECK(output_of(node_command("validate.mjs", "a.glb")).empty());
}

TEST_CASE_METHOD(WithModels, "no output replaces a texture or a buffer") {
  write("model/tex/skin.png", png_of("abc", 1, 1, 3));
  const std::string before = output_of("cat model/*.* model/tex/*");
  for (const char* command : {"preview take.bvh --avatar model/me.pmx -o model/tex/skin.png",
                              "convert take.bvh --avatar model/me.pmx --to bvh -o model/tex/skin.png",
                              "convert take.bvh --avatar model/me.gltf -o a.bvh --report model/the*.bin",
                              "convert model/me.gltf -o a.bvh --report model/the*.bin",
                              "join take.bvh model/me.gltf --to bvh -o model/the*.bin"}) {
    CAPTURE(command);
    CHECK_CONTAINS(run(std::string("posebake ") + command).err, "is an input");
  }
  CHECK((output_of("cat model/*.* model/tex/*") == before));
  CHECK_FALSE(std::filesystem::exists(*this / "a.bvh"));
}

TEST_CASE_METHOD(WithModels,
                 "a batch converts again when a texture comes or changes, or a take's buffer changes") {
  const auto converts = [&](const std::string& words) {
    return run("posebake batch --out-dir out --to glb " + words).err.find("1 converted") != std::string::npos;
  };
  const std::string on_model =
      "take.bvh --with-mesh --avatar model/" + std::string(GENERATE("me.pmx", "me.gltf"));
  CHECK(converts(on_model));
  for (const char* pixel : {"abc", "def"}) {
    CHECK_FALSE(converts(on_model));
    write("model/tex/skin.png", png_of(pixel, 1, 1, 3));
    CHECK(converts(on_model));
  }
  CHECK(converts("model/me.gltf"));
  output_of("cp -r model copy");
  CHECK_FALSE(converts("copy/me.gltf"));
  output_of("printf x | dd of='copy/the data.bin' conv=notrunc");
  CHECK(converts("copy/me.gltf"));
}

TEST_CASE("a GLB keeps its avatar's joints and bind pose, and a mesh named Head is no bone") {
  const Scratch scratch;
  Glb model(glb_of(with_figure(shaped_rig(0.9F, 40))));
  model.document["nodes"].back()["name"] = "Head";
  model.save(scratch, "figure");
  const Rig rig = *load_avatar((scratch / "figure.gltf").string(), "");
  CHECK(rig.node(Bone::Head).is_joint);

  const Glb out(written(generator::dance(0.2), "glb", {}, rig));
  CHECK(out.document["skins"][0]["joints"] == model.document["skins"][0]["joints"]);
  const auto binds = [](const Glb& glb) {
    const json& accessor =
        glb.document["accessors"][glb.document["skins"][0]["inverseBindMatrices"].get<int>()];
    const json& view = glb.document["bufferViews"][accessor["bufferView"].get<int>()];
    return glb.data.substr(view.value("byteOffset", 0), view["byteLength"]);
  };
  CHECK(binds(out) == binds(model));
}

TEST_CASE("a VRM 0.x's take is the same motion with its mesh and without") {
  const Rig rig = avatar_from(vrm_of(shaped_rig(0.8F), 0));
  const Motion dance = generator::dance(1);
  const Motion back = read_back(written(dance, "glb", {}, rig));
  CHECK(worst_error_deg(back, dance, Bone::Hips) < 0.1F);
  CHECK(worst_error_deg(back, dance, Bone::Head) < 0.1F);
}

TEST_CASE("diff sees every clip, whatever its name, and each of two skeletons") {
  const Scratch scratch;
  Glb model(written(generator::dance(1), "glb"));
  json& document = model.document;
  // A second skeleton has a clip of its own, which is named as the first one's number.
  const std::size_t count = document["nodes"].size();
  for (std::size_t index = 0; index < count; ++index) {
    json node = document["nodes"][index];
    if (node.contains("children")) {
      for (json& child : node["children"]) child = child.get<std::size_t>() + count;
    }
    document["nodes"].push_back(node);
    document["skins"][0]["joints"].push_back(index + count);
  }
  json clip = document["animations"][0];
  for (json& channel : clip["channels"])
    channel["target"]["node"] = channel["target"]["node"].get<std::size_t>() + count;
  document["animations"][0]["name"] = "1";
  model.save(scratch, "one");
  document["animations"].push_back(clip);
  model.save(scratch, "two");
  document["animations"][1]["channels"].erase(2);
  model.save(scratch, "changed");
  CHECK(scratch.run("posebake diff two.gltf two.gltf").status == 0);
  CHECK_CONTAINS(scratch.run("posebake diff one.gltf two.gltf").out, "it has 2 clips, not 1");
  CHECK_CONTAINS(scratch.run("posebake diff two.gltf changed.gltf --html a.html").out,
                 "different: clip 1: Spine is turned");
  CHECK(scratch.run("posebake diff two.gltf changed.gltf --clip 0").status == 0);
  CHECK_CONTAINS(scratch.output_of("posebake info two.gltf --clip '#1'"), "person   2: ");
}

TEST_CASE("leg IK is found by its records, and an arm's IK is switched off") {
  Rig model = stock_mmd_rig();
  for (const Side side : kSides) model.nodes[leg_ik_of(model, side)].name = mmd_sided(side, "leg target");
  model.nodes.push_back({.name = "左腕ＩＫ",
                         .parent = 0,
                         .position = model.node(Bone::LeftHand).position,
                         .ik_target = model.node_of[Bone::LeftHand],
                         .ik_links = {model.node_of[Bone::LeftLowerArm], model.node_of[Bone::LeftUpperArm]}});
  const Rig read = avatar_from(pmx_of(model));
  const Motion dance = generator::dance(2);
  const std::string vmd = written(dance, "vmd", {}, read);
  CHECK(worst_distance(play_with_babylon(vmd, model, dance.frames()), retarget(dance, read)) < 0.006F);
}

TEST_CASE("fingers that nobody tracked are relaxed, flat or a fist") {
  Skeleton skeleton = typical_skeleton();
  skeleton.has_fingers = true;
  const Rig rig = avatar_from(bvh_of(rig_of(skeleton), [](const std::string& name) { return name; }));
  const auto bend = [&](const std::vector<std::string>& changes) {
    const auto joints =
        play_with_assimp(written(generator::dance(0.1), "glb", settings_with(changes), rig), "glb", 1)
            .front();
    return degrees(angle_between(Vec3(joints.at("LeftMiddleIntermediate") - joints.at("LeftMiddleProximal")),
                                 Vec3(joints.at("LeftMiddleDistal") - joints.at("LeftMiddleIntermediate"))));
  };
  CHECK_NEAR(bend({}), 25, 10);
  CHECK_NEAR(bend({"hands.pose=flat"}), 0, 0.1);
  CHECK_NEAR(bend({"hands.pose=fist"}), 95, 10);
  CHECK(written(generator::dance(0.1), "bvh").find("Proximal") == std::string::npos);
}

TEST_CASE("info shows a model's map") {
  const Scratch scratch;
  const Rig figure = with_figure(stock_mmd_rig());
  scratch.write("figure.pmx", pmx_of(figure));
  CHECK_CONTAINS(scratch.output_of("posebake info figure.pmx"), "LeftLowerArm            左ひじ");
  const json rig = json::parse(scratch.output_of("posebake info figure.pmx --json"))["rig"];
  CHECK(rig["vertices"] == figure.mesh->vertices.size());
  CHECK(rig["volumes"] == "mesh");
  CHECK_NEAR(rig["leg_mm"].get<double>(), 1000 * t_pose_skeleton(figure).leg_length(), 0.1);
}

}  // namespace
}  // namespace posebake::test
