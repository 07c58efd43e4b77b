#include "crowd/planning/long_ways.hpp"

#include "crowd/locomotion/ground.hpp"

namespace npc::crowd {
namespace {

// Seconds after which a question that nobody has asked again is forgotten.
constexpr double question_lifetime = 1.5;
// Metres. Questions from one square of this size are alike, so an asker that is jostled still gets its answer.
constexpr double asking_square = 2;
// A search looks this much further than it was asked to, for the same reason.
constexpr double asking_slack = 1.25;

struct QuestionHash {
  std::uint64_t bits = 0;

  void add(double number) { bits = base::scrambled(bits + 1) ^ std::bit_cast<std::uint64_t>(number); }
  void add(Vec ground, double height) {
    for (const double number : {ground.x, ground.y, height}) add(number);
  }
};

std::uint64_t likeness_of(const WayQuestion& question) {
  QuestionHash hash;
  const auto square_of = [](double metres) { return std::floor(metres / asking_square); };
  hash.add({square_of(question.from.ground.x), square_of(question.from.ground.y)},
           square_of(question.from.height.value_or(0)));
  hash.add(question.to.ground, question.to.height.value_or(0));
  hash.add(question.radius);
  hash.add(question.height_class);
  for (const float cost : question.terrain_costs) hash.add(cost);
  for (const std::string& tag : question.link_tags) {
    for (const char letter : tag) hash.add(static_cast<unsigned char>(letter));
    hash.add(-1);
  }
  return hash.bits;
}

std::uint64_t hash_of_doors(const WayQuestion& question) {
  QuestionHash hash;
  for (const nav::ClosedLine& door : question.barred) {
    for (const Vec end : {door.line.from, door.line.to}) hash.add(end, door.height);
  }
  return hash.bits;
}

}  // namespace

Way way_found_by(const Crowd& crowd, const nav::PathSearch& search, float height) {
  const auto location_at = [&](nav::Place place) {
    return Location{place.position, height_or(crowd.mesh, place, height)};
  };
  const nav::Leg& leg = search.legs().back();
  Way way{location_at(leg.from), {}, search.cost()};
  for_each_path_place(mesh_to_search(crowd), leg.from.triangle, leg.bends,
                      [&](nav::Place place) { way.before_end = std::exchange(way.end, location_at(place)); });
  return way;
}

bool LongWays::knows(const WayQuestion& question) const {
  const std::uint64_t likeness = likeness_of(question);
  const auto first = entries_.lower_bound({likeness, 0});
  return first != entries_.end() && first->first[0] == likeness;
}

const LongWays::Entry& LongWays::ask(Crowd& crowd, const WayQuestion& question) {
  const Key key{likeness_of(question), hash_of_doors(question)};
  const auto [found, is_new] = entries_.try_emplace(key);
  Entry& entry = found->second;
  if (is_new || (!entry.way && entry.question.most < question.most)) {
    if (searching_ == key) restart_search();
    entry = {question, false, entry.ticket != 0 ? entry.ticket : ++crowd.serial, crowd.now, std::nullopt};
    entry.question.most = (question.most + asking_square) * asking_slack;
  }
  entry.asked_at = crowd.now;
  return entry;
}

void LongWays::forget_unasked(const Crowd& crowd) {
  const Step lifetime = crowd.steps_in(question_lifetime);
  // Time does not count against an asker that is waiting for its turn to search.
  const Step now = std::min(crowd.now, crowd.budget.first_refused);
  std::erase_if(entries_, [&](const auto& entry) { return entry.second.asked_at + lifetime < now; });
  if (searching_ && !entries_.contains(*searching_)) searching_.reset();
}

void LongWays::restart_search() {
  if (std::exchange(searching_, std::nullopt)) advance_ = 2 * searched_;
}

void LongWays::note_changed_ground(Crowd& crowd) {
  restart_search();
  for (auto& entry : entries_) {
    if (entry.second.ticket == 0) entry.second.ticket = ++crowd.serial;
  }
}

void LongWays::answer(const std::optional<Way>& way) {
  Entry& entry = entries_[*std::exchange(searching_, std::nullopt)];
  entry.has_answer = true;
  entry.ticket = 0;
  entry.way = way;
}

/// False if the ground has changed so that the question has no sense.
bool LongWays::start(Crowd& crowd, const WayQuestion& question) {
  const nav::Mesh& mesh = mesh_to_search(crowd);
  const nav::BodySize size{question.radius, question.height_class};
  const std::optional<nav::Place> from = crowd.mesh_query.start(mesh, question.from, size);
  const std::optional<nav::Place> to = crowd.mesh_query.start(mesh, question.to, size);
  if (!from || !to ||
      (!question.terrain_costs.empty() && question.terrain_costs.size() != mesh.layout->terrain_kinds.size()))
    return false;
  terrain_costs_ = question.terrain_costs;
  connections_ = crowd.links.connections_for(mesh, question.link_tags, size);
  guide_ = is_guided_ ? crowd.planner.guides.peek(crowd, terrain_costs_) : nullptr;
  nav::PathProblem problem{&mesh,
                           &crowd.mesh_query,
                           {*from, *to, nav::width_for(question.radius), question.most},
                           question.radius,
                           {terrain_costs_, connections_.get(), guide_.get()}};
  if (!question.barred.empty() || !crowd.barriers.one_ways->empty()) {
    posts_.clear();
    for (const Location& post : question.posts) add_post(mesh, post, size.height_class, posts_);
    blockers_.prepare(mesh, posts_, question.radius, *from, *to, crowd.mesh_query);
    blockers_.add_closed_lines(question.barred);
    blockers_.add_one_ways(*crowd.barriers.one_ways, question.radius, crowd.mesh_query);
    problem.blockers = &blockers_;
  }
  search_.start(problem);
  searched_ = 0;
  return true;
}

bool LongWays::start_next(Crowd& crowd) {
  const Entry* first = nullptr;
  for (const auto& [key, entry] : entries_) {
    if (entry.ticket == 0 || (first != nullptr && first->ticket < entry.ticket)) continue;
    first = &entry;
    searching_ = key;
  }
  if (first == nullptr) return false;
  is_guided_ = crowd.planner.guides.peek(crowd, first->question.terrain_costs) != nullptr;
  if (!start(crowd, first->question)) answer(std::nullopt);
  return true;
}

void LongWays::go_on(Crowd& crowd, std::uint64_t allowance) {
  const std::uint64_t before = search_.work();
  const nav::SearchStatus status = search_.run(allowance);
  searched_ += search_.work() - before;
  if (status == nav::SearchStatus::Running) return;
  const float height = entries_[*searching_].question.from.height.value_or(0);
  const bool gets_there = status == nav::SearchStatus::Found && !search_.ends_short();
  answer(gets_there ? std::optional(way_found_by(crowd, search_, height)) : std::nullopt);
}

std::uint64_t LongWays::run(Crowd& crowd, std::uint64_t allowance) {
  const std::uint64_t began = search_.work();
  while (search_.work() - began < allowance && (searching_ || start_next(crowd))) {
    if (!searching_) continue;
    const std::uint64_t before = search_.work();
    go_on(crowd, allowance - std::min(allowance, before - began) + std::exchange(advance_, 0));
    if (!is_guided_ && (!terrain_costs_.empty() || connections_ != nullptr))
      crowd.planner.guides.note_unguided(crowd, terrain_costs_, search_.work() - before);
  }
  return search_.work() - began;
}

void LongWays::catch_up(Crowd& crowd) {
  if (!std::exchange(was_copied_, false) || !searching_) return;
  const auto entry = entries_.find(*searching_);
  const std::uint64_t searched = searched_;
  if (entry == entries_.end() || !start(crowd, entry->second.question)) return searching_.reset();
  go_on(crowd, searched);
}

}  // namespace npc::crowd
