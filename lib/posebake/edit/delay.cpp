#include "posebake/edit/delay.hpp"

#include "posebake/core/error.hpp"
#include "posebake/kinematics/retime.hpp"

namespace posebake {

Motion delayed(const Motion& motion, double seconds) {
  const int frames = nearest_int(seconds * motion.fps);
  if (motion.loop_shift) {
    const int first = (-frames % motion.frames() + motion.frames()) % motion.frames();
    Motion loop = retime(motion, Span{first, first + motion.frames()});
    // It starts where it did, however far it had travelled by that point.
    translate(loop, -static_cast<float>(first) / static_cast<float>(motion.frames()) * *motion.loop_shift);
    return loop;
  }
  if (-frames >= motion.frames())
    fail("--delay {} leaves nothing of a motion of {:.2f} s", seconds, motion.frames() / motion.fps);
  return retime(motion, Span{-frames, motion.frames()});
}

}  // namespace posebake
