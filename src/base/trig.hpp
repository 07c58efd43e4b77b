// Trigonometry that gives the same bits everywhere, which the platform's maths library does not.
#pragma once

#include "base/vec.hpp"

namespace npc::base {

/// The cosine and sine of an angle within ±pi.
Vec direction_at(double angle);

/// The angle of a vector from the x axis, within ±pi. Zero for the zero vector.
double angle_of(Vec v);

/// The angle that turns `from` onto `to`; positive is to the left.
inline double angle_between(Vec from, Vec to) { return angle_of({dot(from, to), cross(from, to)}); }

}  // namespace npc::base
