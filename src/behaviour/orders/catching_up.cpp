#include "behaviour/orders/catching_up.hpp"

#include "behaviour/runtime/posts.hpp"
#include "crowd/locomotion/detail.hpp"
#include "crowd/locomotion/ground.hpp"
#include "objects/zones.hpp"

namespace npc::behaviour {
namespace {

// Seconds between looks.
constexpr double lag_review_interval = 0.5;
// Metres. A teleport that gains less is not worth the jump on the screen.
constexpr double least_teleport_gain = 2;

double metres_behind(TaskContext self, Slot leader) {
  const double straight = crowd::length_of_way(feet_of(self.body()), feet_of(self.crowd().bodies[leader]));
  const bool has_route = self.body().drive == crowd::Drive::Route && self.crowd().routes[self.slot()].ready;
  return has_route ? std::max<double>(straight, self.trip().remaining) : straight;
}

}  // namespace

bool is_left_behind(TaskContext self, Slot leader, float metres) {
  const crowd::Crowd& crowd = self.crowd();
  return metres >= 0 && (crowd.now + self.slot()) % std::max<Step>(1, crowd.steps_in(lag_review_interval)) == 0 &&
         metres_behind(self, leader) > metres;
}

bool teleport_to_leader(TaskContext self, Slot leader) {
  crowd::Crowd& crowd = self.crowd();
  const crowd::Body& ahead = crowd.bodies[leader];
  if (ahead.in_traversal || self.body().in_traversal || std::abs(ahead.lift()) > upward_reach(ahead)) return false;
  std::optional<nav::Place> place = nav::Place{ahead.position, none};
  if (crowd.mesh != nullptr) {
    const nav::BodySize size = size_of(crowd, self.body());
    place = crowd.mesh_query.nearest(*crowd.mesh, location_of(ahead), size, size.radius + crowd.shrunk_by);
  }
  if (!place || is_banned(crowd, self.slot(), *place)) return false;
  const std::optional<crowd::Placement> landing =
      find_free_place(crowd, self.slot(), {*place, height_or(crowd.mesh, *place, ahead.height)},
                      {.coming_from = ahead.position - Vec(ahead.facing)});
  if (!landing || distance(landing->place.position, ahead.position) + least_teleport_gain > metres_behind(self, leader))
    return false;
  forget_posts(actor_of(self));
  face(crowd, self.slot(), ahead.facing);
  place_body(crowd, self.slot(), landing->place, landing->height);
  review_detail(crowd, self.slot());
  self.raise(CaughtUp{.target = self.objects().agent_ids.id_of(leader),
                      .position = self.objects().vector_at(location_of(self.body()))});
  appear_in_zones(self.objects(), self.slot());
  return true;
}

}  // namespace npc::behaviour
