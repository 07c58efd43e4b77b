// Writes a film as the JSON that page/recording.js reads. Both are in the same file, so the format is free to change.
#include "io/replay/page.hpp"

#include "io/replay/ground_plan.hpp"
#include "io/replay/order_text.hpp"
#include "io/replay/packed_table.hpp"
#include "io/replay/recording.hpp"
#include "io/text.hpp"

#include <npc/io/event_json.hpp>

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include <cmath>
#include <iterator>

namespace npc::io {
namespace {

constexpr std::string_view recording_mark = "RECORDING";

/// How loudly the page marks one who waits.
enum class Alarm : std::uint8_t { Quiet, Delayed, Stuck };

Alarm alarm_for(const Activity& activity) {
  switch (activity.wait) {
    case WaitReason::NotWaiting:
    case WaitReason::NoOrder:
    case WaitReason::Waypoint:
    case WaitReason::Pause:
    case WaitReason::Talk:
    case WaitReason::CloseEnough:
    case WaitReason::Steering:
    case WaitReason::Crossing:
      return Alarm::Quiet;
    case WaitReason::DoorBarred:
    case WaitReason::NoWay:
    case WaitReason::NoSpeed:
    case WaitReason::Host:
      return Alarm::Stuck;
    default:
      return activity.walk_state == WalkState::Blocked ? Alarm::Stuck : Alarm::Delayed;
  }
}

/// A JSON array of what `text_of` makes of each element.
template <class Range, class TextOf>
std::string json_array(const Range& range, TextOf text_of) {
  std::string json = "[";
  for (const auto& element : range) json.append(json.size() > 1 ? "," : "").append(text_of(element));
  return json + ']';
}

std::string points_json(std::span<const FilmPoint> points) {
  PackedTable<3> table;
  for (const FilmPoint& point : points) table.add(point.x, point.y, point.height);
  return table.json();
}

std::string outline_json(const Polygon& outline) {
  PackedTable<3> table;
  for (const Vec2 corner : outline) table.add(centimetres(corner.x), centimetres(corner.y), 0);
  return table.json();
}

std::string stratum_json(const Stratum& stratum) {
  Polygon ends;
  for (const auto& edge : stratum.edges) ends.insert(ends.end(), edge.begin(), edge.end());
  const std::string terrain = json_array(stratum.terrain, [](const auto& kind) {
    return fmt::format("[{},{}]", json_quoted(kind.first), json_array(kind.second, outline_json));
  });
  return fmt::format(R"({{"height":{},"shade":"{}","floor":{},"low":{},"terrain":{},"edges":{}}})", stratum.height,
                     css_of(stratum.shade), json_array(stratum.floor, outline_json),
                     json_array(stratum.low_walls, outline_json), terrain, outline_json(ends));
}

std::string ground_json(const GroundPlan& plan) {
  const std::string tints = json_array(plan.tints, [](const auto& kind) {
    return fmt::format(R"([{},"{}"])", json_quoted(kind.first), css_of(kind.second));
  });
  return fmt::format(R"({{"headroom":{},"tints":{},"strata":{}}})", plan.headroom, tints,
                     json_array(plan.strata, stratum_json));
}

/// Null if it sets no limit.
std::string height_json(float metres) {
  return std::abs(metres) < limits::coordinate ? fmt::to_string(metres) : "null";
}

std::string walls_json(const Map& map) {
  const Up up = map.up();
  std::vector<FilmPoint> ends;
  for (const Sketch::Line& line : walls_of(map))
    ends.insert(ends.end(), {film_point(line.from, up), film_point(line.to, up)});
  return points_json(ends);
}

template <class Key>
std::string label_in(const std::map<Key, std::string>& labels, Key key) {
  const auto found = labels.find(key);
  return found == labels.end() ? std::string() : found->second;
}

class PageWriter {
 public:
  PageWriter(const Film& film, const PageLabels& labels) : film_(film), labels_(labels) {
    for (const auto& [key, timeline] : film.props) {
      if (key.first == PropKind::Door) door_numbers_.emplace(DoorId{key.second}, door_numbers_.size() + 1);
    }
  }

  std::string json(const PictureDef& def) && {
    PackedTable<1> frames;
    for (const std::uint64_t step : film_.frames) frames.add(step);
    std::string json =
        fmt::format(R"({{"title":{},"yUp":{},"stepsPerSecond":{},"cutShort":{},"frames":{},"ground":{},"walls":{})",
                    json_quoted(def.title), def.screen == ScreenY::Up, film_.steps_per_second, film_.bytes_kept > 0,
                    frames.json(), ground_json(plan_of(film_.map)), walls_json(film_.map));
    json += fmt::format(R"(,"lowest":{},"highest":{})", height_json(def.lowest), height_json(def.highest));
    json += ",\n\"agents\":" +
            json_array(film_.performers, [&](const auto& entry) { return agent_json(entry.first, entry.second); });
    json += ",\n\"props\":" + json_array(film_.props, [&](const auto& entry) {
              return prop_json(entry.first.first, entry.first.second, entry.second);
            });
    json += ",\n\"events\":" + json_array(film_.events, [&](const Event& event) { return event_json(event); });
    return json + ",\n\"texts\":" + json_array(texts_, json_quoted) + '}';
  }

 private:
  /// Its place in the page's list of texts, where each stands once.
  std::size_t text(std::string_view words) {
    const auto [entry, is_new] = text_places_.try_emplace(std::string(words), texts_.size());
    if (is_new) texts_.emplace_back(entry->first);
    return entry->second;
  }

  [[nodiscard]] std::size_t number_of(AgentId id) const {
    const auto found = film_.performers.find(id);
    return found == film_.performers.end() ? 0 : found->second.number;
  }

  [[nodiscard]] std::string thing_name(const Target& thing) const {
    if (const auto* agent = thing.get_if<AgentId>()) {
      if (std::string label = label_in(labels_.agents, *agent); !label.empty()) return label;
      return number_of(*agent) == 0 ? "an agent" : fmt::format("agent {}", number_of(*agent));
    }
    if (const auto* door = thing.get_if<DoorId>()) {
      if (std::string label = label_in(labels_.doors, *door); !label.empty()) return label;
      return door_numbers_.contains(*door) ? fmt::format("door {}", door_numbers_.at(*door)) : "a door";
    }
    const auto* item = thing.get_if<ItemId>();
    if (item == nullptr) return "";
    if (std::string label = label_in(labels_.items, *item); !label.empty()) return label;
    const auto found = film_.props.find({PropKind::Item, item->value});
    if (found == film_.props.end() || found->second.latest() == nullptr) return "an item";
    return found->second.changes().front().value.value_or(Prop{.text = "an item"}).text;
  }

  [[nodiscard]] std::string state_text(const Activity& activity) const {
    const auto link = film_.props.find({PropKind::Link, activity.crossing.value});
    if (link == film_.props.end()) return std::string(debug_text(activity.walk_state));
    return "crossing a link: " + link->second.changes().front().value.value_or(Prop{}).text;
  }

  std::string activities_json(const Timeline<Activity>& activities) {
    PackedTable<8> table;
    for (const auto& [step, activity] : activities.changes()) {
      std::string why(debug_text(activity.wait));
      if (activity.waits_for) why += ": " + thing_name(activity.waits_for);
      table.add(step, activity.walk_state != WalkState::Gone, text(css_of(debug_colour(activity.behaviour))),
                text(debug_text(activity.behaviour)), text(state_text(activity)), text(why), alarm_for(activity),
                activity.wait_ends);
    }
    return table.json();
  }

  std::string outfits_json(const Timeline<Outfit>& outfits) {
    PackedTable<7> table;
    for (const auto& [step, outfit] : outfits.changes()) {
      std::string tags;
      for (const std::string& tag : outfit.tags) tags.append(tags.empty() ? "" : ", ").append(tag);
      const Senses& senses = outfit.senses;
      table.add(step, centimetres(outfit.radius), senses.watches.empty() ? 0 : centimetres(senses.sight_range),
                std::lround(std::min(glm::degrees(senses.field_of_view), 360.0F)), text(tags),
                text(outfit.inventory.empty() ? "" : stacks_text(outfit.inventory)),
                text(outfit.user_data == 0 ? "" : fmt::to_string(outfit.user_data)));
    }
    return table.json();
  }

  std::string orders_json(const Timeline<Order>& orders) {
    return json_array(orders.changes(), [&](const Timeline<Order>::Change& change) {
      std::vector<FilmPoint> waypoints;
      if (const auto* patrol = std::get_if<Patrol>(&change.value)) {
        for (const Waypoint& waypoint : patrol->waypoints)
          waypoints.push_back(film_point(waypoint.position, film_.map.up()));
      }
      return fmt::format("[{},{},{}]", change.step, text(order_text(change.value, namer_)), points_json(waypoints));
    });
  }

  std::string agent_json(AgentId id, const Performer& performer) {
    PackedTable<6> poses;
    for (const auto& [step, pose] : performer.poses.changes())
      poses.add(step, pose.position.x, pose.position.y, pose.position.height, pose.facing, pose.after_jump);
    const std::string routes = json_array(performer.routes.changes(), [](const auto& change) {
      return fmt::format("[{},{}]", change.step, points_json(change.value));
    });
    // One at a time, so that texts get the same places whichever compiler built this.
    const std::string activities = activities_json(performer.activities);
    const std::string outfits = outfits_json(performer.outfits);
    const std::string orders = orders_json(performer.orders);
    return fmt::format(
        "\n"
        R"({{"number":{},"name":{},"labelled":{},"poses":{},"activities":{},"outfits":{},"orders":{},"steps":{},"routes":{}}})",
        performer.number, json_quoted(thing_name(id)), !label_in(labels_.agents, id).empty(), poses.json(), activities,
        outfits, orders, orders_json(performer.steps), routes);
  }

  [[nodiscard]] std::string prop_fields(PropKind kind, std::uint64_t id, const Prop& prop) const {
    const auto common = [&](std::string_view word, std::string_view name) {
      return fmt::format(R"("kind":"{}","name":{},"points":{})", word, json_quoted(name), points_json(prop.points));
    };
    if (kind == PropKind::Zone) {
      return fmt::format(R"({},"radius":{},"bottom":{},"top":{})", common("zone", prop.text), prop.amount, prop.bottom,
                         prop.top);
    }
    if (kind == PropKind::Item) return common("item", stacks_text(std::array{Stack{prop.text, prop.count}}));
    if (kind == PropKind::Link) return fmt::format(R"({},"twoWay":{})", common("link", prop.text), prop.two_way);
    if (kind == PropKind::Tile || kind == PropKind::Obstacle) {
      return fmt::format(R"({},"ground":{},"height":{},"walledSides":{})",
                         common(kind == PropKind::Tile ? "tile" : "obstacle", ""), static_cast<int>(prop.ground),
                         prop.amount, prop.walled_sides);
    }
    std::string name = label_in(labels_.doors, DoorId{id});
    if (prop.state == DoorState::Locked) {
      name += fmt::format("{}locked{}{}", name.empty() ? "" : ": ", prop.text.empty() ? "" : ", needs ", prop.text);
    }
    return fmt::format(R"({},"openness":{:.2f},"colour":"{}")", common("door", name), prop.amount,
                       css_of(debug_colour(prop.state)));
  }

  [[nodiscard]] std::string prop_json(PropKind kind, std::uint64_t id,
                                      const Timeline<std::optional<Prop>>& timeline) const {
    return json_array(timeline.changes(), [&](const auto& change) {
      return change.value ? fmt::format("[{},{{{}}}]", change.step, prop_fields(kind, id, *change.value))
                          : fmt::format("[{},null]", change.step);
    });
  }

  [[nodiscard]] std::string event_json(const Event& event) const {
    const AgentId agent = std::visit([](const auto& fields) { return fields.agent; }, event);
    return fmt::format("\n[{},{}]", number_of(agent), to_json(event, namer_));
  }

  const Film& film_;
  const PageLabels& labels_;
  Namer namer_ = [this](const Target& thing) { return thing_name(thing); };
  std::map<DoorId, std::size_t> door_numbers_;
  std::map<std::string, std::size_t> text_places_;
  std::vector<std::string_view> texts_;
};

}  // namespace

std::string make_page(const Film& film, const PageLabels& labels, const PictureDef& def) {
  std::string page(page_template());
  return page.replace(page.find(recording_mark), recording_mark.size(), PageWriter(film, labels).json(def));
}

}  // namespace npc::io
