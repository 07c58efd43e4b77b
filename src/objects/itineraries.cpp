// Plans over portals by lazy shortest paths: the best way is found with straight lines for the walks that have not been
// searched yet, its own walks are then searched, and so on until it stands. So only a few are ever searched, and
// nothing has to be kept up to date as doors are locked.
#include "objects/portals.hpp"

namespace npc::objects {
namespace {

// Rounds after which it gives up. Only a maze of portals that are nearly all cut off takes so many.
constexpr int most_rounds = 1'000;
// Of several goals, only so many that are nearest to where it comes out are tried.
constexpr std::size_t most_aims = 32;
// Metres that going through a portal counts for, so that no way takes one for nothing.
constexpr double portal_cost = 0.5;

void grant_to_visitor(crowd::Crowd& host, const ObjectStore& store, Slot slot) {
  const Profile& profile = store.profile(slot);
  host.barriers.set_opens_doors(crowd::visitor, profile.opens_doors);
  if (const auto held = store.inventories.find(slot); held != store.inventories.end()) {
    for (const Stack& stack : held->second) host.barriers.keys.grant(crowd::visitor, stack.kind);
  }
  for (const std::string& tag : profile.tags) {
    host.links.tags.grant(crowd::visitor, tag);
    host.teleports.tags.grant(crowd::visitor, tag);
  }
}

void revoke_from_visitor(crowd::Crowd& host) {
  host.barriers.set_opens_doors(crowd::visitor, true);
  for (crowd::Permits* permits : {&host.barriers.keys, &host.links.tags, &host.teleports.tags})
    permits->revoke_all(crowd::visitor);
}

/// A node is the exit of the passage with that index, or the start, or the goal.
class ItinerarySearch {
 public:
  ItinerarySearch(ObjectStore& store, Slot slot, std::string_view map, std::span<const base::Location> goals,
                  crowd::Enquiry& enquiry)
      : store_(store),
        enquiry_(enquiry),
        slot_(slot),
        passages_(store.realm.atlas->passages),
        map_(map),
        goal_store_(store_called(*store.realm.atlas, map)),
        goals_(goals),
        start_(static_cast<Node>(passages_.size())),
        end_(start_ + 1) {
    if (const auto user = store.crowd.terrain_users.find(slot); user != store.crowd.terrain_users.end())
      rules_ = user->second.rules;
    for (const TerrainRule& rule : rules_) least_cost_ = std::min<double>(least_cost_, rule.cost);
  }

  std::optional<Itinerary> run() {
    for (int round = 0; round < most_rounds && find_best_way(); ++round) {
      Itinerary found{.cost = costs_[end_]};
      bool stands = true;
      for (Node node = end_; node != start_; node = before_[node]) {
        if (const auto [walk, is_new] = walks_.try_emplace({before_[node], node}); is_new) {
          walk->second = search_walk(before_[node], node);
          if (enquiry_.is_open) return std::nullopt;
          stands = false;
        }
        if (node == end_) continue;
        found.first = passages_[node].id;
        ++found.portals;
      }
      if (stands) return found;
    }
    return std::nullopt;
  }

 private:
  using Node = std::uint32_t;

  [[nodiscard]] ObjectStore* store_at(Node node) const { return node == start_ ? &store_ : passages_[node].leads_to; }
  [[nodiscard]] base::Location location_at(Node node) const {
    return node == start_ ? location_of(store_.crowd.bodies[slot_]) : passages_[node].exit().at;
  }
  /// One has to walk to any of these, to get to a node. With none, the map will do.
  [[nodiscard]] std::span<const base::Location> aims_for(Node node) const {
    if (node != end_) return {&passages_[node].entrance().at, 1};
    return goal_store_ != nullptr ? goals_ : std::span<const base::Location>();
  }
  [[nodiscard]] double least_walk(Node from, const base::Location& aim) const {
    return least_cost_ * distance(location_at(from).ground, aim.ground);
  }
  [[nodiscard]] bool is_on_goal_map(Node node) const {
    if (store_at(node) != nullptr || goal_store_ != nullptr) return store_at(node) == goal_store_;
    const Passage& out = passages_[node];
    return out.exit().map == map_ || std::ranges::count(out.portal->definition.beyond, map_) > 0;
  }

  /// Dijkstra's algorithm.
  bool find_best_way() {
    costs_.assign(end_ + 1, base::infinity);
    before_.resize(end_ + 1);
    costs_[start_] = 0;
    for (open_.assign(1, {0, start_}); !open_.empty();) {
      std::ranges::pop_heap(open_, std::greater());
      const auto [cost, node] = open_.back();
      open_.pop_back();
      if (node == end_) return true;
      if (cost > costs_[node]) continue;
      if (is_on_goal_map(node)) relax(node, end_);
      const PassageRange exits = node == start_ ? store_.realm.exits : passages_[node].onward;
      for (Node next = exits.first; next < exits.end; ++next) {
        if (is_worth_taking(next) && (node == start_ || passages_[next].portal != passages_[node].portal))
          relax(node, next);
      }
    }
    return false;
  }

  /// Most portals of a town lead into a house that has no other.
  [[nodiscard]] bool is_worth_taking(Node node) const {
    const Passage& passage = passages_[node];
    const bool is_dead_end =
        passage.onward.end - passage.onward.first == 1 && passages_[passage.onward.first].portal == passage.portal;
    return !is_dead_end || passage.leads_to == goal_store_;
  }

  void relax(Node from, Node to) {
    const auto known = walks_.find({from, to});
    const std::span<const base::Location> aims = aims_for(to);
    double walk = aims.empty() ? 0 : base::infinity;
    for (const base::Location& aim : aims) walk = std::min(walk, least_walk(from, aim));
    if (known != walks_.end()) walk = known->second;
    const double cost = costs_[from] + walk + (to != end_ ? portal_cost : 0);
    if (!(cost < costs_[to])) return;
    costs_[to] = cost;
    before_[to] = from;
    open_.emplace_back(cost, to);
    std::ranges::push_heap(open_, std::greater());
  }

  double search_walk(Node from, Node to) {
    if (to != end_ && !admits(*passages_[to].portal, store_, slot_)) return base::infinity;
    if (store_at(from) == nullptr) return 0;
    crowd::Crowd& host = store_at(from)->crowd;
    crowd::Body body = store_.crowd.bodies[slot_];
    const base::Location start = location_at(from);
    body.position = start.ground;
    body.height = start.height.value_or(0);
    if (from != start_ && !has_room_to_land(host, start, body)) return base::infinity;
    const std::span<const base::Location> aims = aims_for(to);
    if (aims.empty()) return 0;
    nearest_aims_.clear();
    for (std::size_t i = 0; i < aims.size(); ++i) nearest_aims_.emplace_back(least_walk(from, aims[i]), i);
    std::ranges::sort(nearest_aims_);
    nearest_aims_.resize(std::min(aims.size(), most_aims));

    const nav::TerrainTable terrain = rules_.empty() ? nav::TerrainTable{} : nav::terrain_table(host.mesh, rules_);
    const nav::Reach reach = nav::Reach::into_wall(solid_radius(body) + nav::lattice_step);
    grant_to_visitor(host, store_, slot_);
    double best = base::infinity;
    for (const auto& [least, index] : nearest_aims_) {
      if (least >= best || enquiry_.is_open) break;
      if (const std::optional<crowd::Way> way =
              host.way_finder.find(host, {body, crowd::visitor, terrain.costs}, {aims[index], reach}, enquiry_))
        best = std::min(best, way->cost);
    }
    revoke_from_visitor(host);
    return best;
  }

  ObjectStore& store_;
  crowd::Enquiry& enquiry_;
  Slot slot_;
  std::span<const Passage> passages_;
  std::string_view map_;
  const ObjectStore* goal_store_;
  std::span<const base::Location> goals_;
  Node start_;
  Node end_;
  std::span<const TerrainRule> rules_;
  double least_cost_ = 1;  // of a metre
  base::SortedMap<std::pair<Node, Node>, double> walks_;
  base::Vector<double> costs_;
  base::Vector<Node> before_;
  base::Vector<std::pair<double, Node>> open_;
  base::Vector<std::pair<double, std::size_t>> nearest_aims_;
};

}  // namespace

std::optional<Itinerary> plan_itinerary(ObjectStore& store, Slot slot, std::string_view map,
                                        std::span<const base::Location> goals, crowd::Enquiry& enquiry) {
  return ItinerarySearch(store, slot, map, goals, enquiry).run();
}

}  // namespace npc::objects
