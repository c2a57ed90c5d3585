// Takes and models for the tests of previews.
#pragma once

#include "generator/figure.hpp"
#include "generator/kinect.hpp"
#include "posebake/formats/io/image.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "support/motions.hpp"
#include "support/pmx.hpp"
#include "support/shell.hpp"

namespace posebake::test {

/// Saves 緑.pmx, a white figure with a big head, and the green texture that covers it.
inline void save_green_model(const Scratch& scratch) {
  Rig rig = generator::with_figure(stock_mmd_rig(), {.head = 3});
  Mesh mesh = *rig.mesh;
  mesh.materials[0].colour = {1, 1, 1, 1};
  mesh.materials[0].texture = "green.png";
  rig.mesh = std::make_shared<const Mesh>(mesh);
  scratch.write("緑.pmx", pmx_of(rig));
  scratch.write("green.png", png_of(std::array<std::uint8_t, 3>{0, 200, 0}.data(), 1, 1, 3));
}

/// Saves two.json, with two dancers under long ids. The second comes in frame 40.
inline void save_two_people(const Scratch& scratch) {
  generator::KinectTake take = generator::azure_take(generator::dance(3));
  for (std::size_t frame = 0; frame < take.size(); ++frame) {
    auto& bodies = take[frame].bodies;
    bodies[0].id = "72057594037931101";
    if (frame < 40) continue;
    generator::KinectBody other = bodies[0];
    other.id = "72057594037931105";
    for (Vec3& point : other.position) point.x() += 1200;
    bodies.push_back(other);
  }
  scratch.write("two.json", generator::azure_json(take));
}

}  // namespace posebake::test
