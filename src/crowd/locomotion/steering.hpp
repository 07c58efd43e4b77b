// Steering: path following with arrival, under a limit on acceleration.
#pragma once

#include "crowd/crowd.hpp"
#include "crowd/planning/route.hpp"

namespace npc::crowd {

/// Where the body would go with nobody about. It also updates `Trip::remaining`.
Course course_of(Crowd& crowd, Slot slot);

/// Speeds up or slows down towards `preferred` within the body's limit, and brakes harder only so as not to overshoot.
Vec accelerate(const Crowd& crowd, const Body& body, Vec preferred, const Course& course, bool dodging);

}  // namespace npc::crowd
