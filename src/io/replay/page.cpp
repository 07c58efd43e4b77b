// Writes a history as the JSON that page/recording.js reads. Both go in one file, so the format is free to change.
#include "io/json.hpp"
#include "io/replay/ground_plan.hpp"
#include "io/replay/history.hpp"
#include "io/replay/packed_table.hpp"
#include "io/replay/recording.hpp"
#include "io/words.hpp"
#include "schema/events.hpp"

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace npc::io {
namespace {

constexpr std::string_view recording_mark = "RECORDING";

/// How loudly the page marks one who waits.
enum class Alarm : std::uint8_t { Quiet, Delayed, Stuck };

Alarm alarm_for(const Activity& activity) {
  using R = WaitReason;
  constexpr std::array quiet{R::NotWaiting, R::NoOrder,  R::Waypoint, R::Pause, R::Talk,    R::CloseEnough,
                             R::Steering,   R::Crossing, R::Spot,     R::Queue, R::Meeting, R::Stragglers};
  constexpr std::array stuck{R::DoorBarred, R::NoWay, R::NoSpeed, R::Host};
  if (std::ranges::count(quiet, activity.wait) > 0) return Alarm::Quiet;
  const bool is_stuck = std::ranges::count(stuck, activity.wait) > 0 || activity.walk_state == WalkState::Blocked;
  return is_stuck ? Alarm::Stuck : Alarm::Delayed;
}

/// An array of what `json_of` makes of each element.
template <class Range, class JsonOf>
Json json_array(const Range& range, JsonOf json_of) {
  Json array = Json::array();
  for (const auto& element : range) array.push_back(json_of(element));
  return array;
}

std::string points_json(std::span<const CentimetrePoint> points) {
  PackedTable<3> table;
  for (const CentimetrePoint& point : points) table.add(point.x, point.y, point.height);
  return table.text();
}

std::string outline_json(const Polygon& outline) {
  PackedTable<3> table;
  for (const Vec2 corner : outline) table.add(centimetres(corner.x), centimetres(corner.y), 0);
  return table.text();
}

Json band_json(const HeightBand& band) {
  Polygon ends;
  for (const auto& edge : band.edges) ends.insert(ends.end(), edge.begin(), edge.end());
  const auto kind_json = [](const auto& kind) {
    return Json::array({kind.first, json_array(kind.second, outline_json)});
  };
  return {{"height", json_number(band.height)},
          {"shade", css_of(band.shade)},
          {"floor", json_array(band.floor, outline_json)},
          {"low", json_array(band.low_walls, outline_json)},
          {"terrain", json_array(band.terrain, kind_json)},
          {"edges", outline_json(ends)}};
}

Json ground_json(const GroundPlan& plan) {
  const auto tint_json = [](const auto& kind) { return Json::array({kind.first, css_of(kind.second)}); };
  return {{"headroom", json_number(plan.headroom)},
          {"tints", json_array(plan.tints, tint_json)},
          {"bands", json_array(plan.bands, band_json)}};
}

/// Null if it sets no limit.
Json height_json(float metres) { return std::abs(metres) < limits::coordinate ? json_number(metres) : Json(); }

std::string lines_json(const Map& map, bool DebugDrawDef::*part) {
  const Up up = map.up();
  std::vector<CentimetrePoint> ends;
  for (const DebugShapes::Line& line : lines_of(map, part))
    ends.insert(ends.end(), {in_centimetres(line.from, up), in_centimetres(line.to, up)});
  return points_json(ends);
}

template <class Key>
std::string label_in(const std::map<Key, std::string>& labels, Key key, const std::string& otherwise) {
  const auto found = labels.find(key);
  return found == labels.end() || found->second.empty() ? otherwise : found->second;
}

const char* word_for(ObjectKind kind) {
  return std::array{"tile", "zone", "obstacle", "link", "door", "spot", "item"}[static_cast<std::size_t>(kind)];
}

/// All the agents of all maps, each with a number that is the same on every one, and its name.
using Cast = std::map<AgentId, std::pair<std::size_t, std::string>>;

Cast cast_of(const std::map<std::string, const History*>& histories) {
  Cast cast;
  std::size_t numbers_taken = 0;
  for (const auto& entry : histories) {
    const std::size_t first = numbers_taken;
    for (const auto& [id, agent] : entry.second->agents) {
      if (cast.try_emplace(id, first + agent.number, agent.name).second)
        numbers_taken = std::max(numbers_taken, first + agent.number);
    }
  }
  return cast;
}

class PageWriter {
 public:
  PageWriter(const History& history, const PageLabels& labels, const Cast& cast)
      : history_(history), labels_(labels), cast_(cast) {
    for (const auto& [id, timelines] : history.agents) agents_.emplace(timelines.number, id);
    for (const auto& [key, timeline] : history.objects) {
      const auto& changes = timeline.changes();
      const auto seen = std::ranges::find_if(changes, [](const auto& change) { return change.value.has_value(); });
      if (seen != changes.end())
        objects_.emplace(std::pair(key.first, seen->value->number), std::pair(key, &*seen->value));
    }
    std::map<ObjectKind, int> counts;
    for (const auto& entry : objects_) {
      const auto [key, object] = entry.second;
      const std::string numbered = fmt::format("{} {}", word_for(key.first), ++counts[key.first]);
      const std::string& unnamed = key.first == ObjectKind::Item ? object->text : numbered;
      object_names_[key] = label_in(labels.objects, key, object->name.empty() ? unnamed : object->name);
    }
  }

  Json json(const std::string& map, const PictureDef& def) && {
    PackedTable<1> frames;
    for (const std::uint64_t step : history_.frames) frames.add(step);
    const auto course_json = [](const auto& change) {
      return Json::array({change.step, change.value.origin, change.value.rate});
    };
    // A braced list is worked out in order, so the texts are complete by the end, and the same with every compiler.
    return {{"title", def.title},
            {"map", map},
            {"isFirst", map == def.map},
            {"yUp", def.screen == ScreenY::Up},
            {"stepsPerSecond", history_.steps_per_second},
            {"cutShort", history_.bytes_kept > 0},
            {"frames", frames.text()},
            {"ground", ground_json(plan_of(history_.map))},
            {"walls", lines_json(history_.map, &DebugDrawDef::walls)},
            {"oneWays", lines_json(history_.map, &DebugDrawDef::links)},
            {"lowest", height_json(def.lowest)},
            {"highest", height_json(def.highest)},
            {"agents", json_array(agents_, [&](const auto& entry) { return agent_json(entry.second); })},
            {"objects", json_array(objects_, [&](const auto& entry) { return object_json(entry.second.first); })},
            {"events", json_array(history_.events, [&](const Event& event) { return event_json(event); })},
            {"facts", facts_json(history_.facts)},
            {"clock", history_.uses_clock ? json_array(history_.clock.changes(), course_json) : Json::array()},
            {"texts", texts_}};
  }

 private:
  /// Its place in the page's list of texts, where each stands once.
  std::size_t text(std::string_view words) {
    const auto [entry, is_new] = text_places_.try_emplace(std::string(words), texts_.size());
    if (is_new) texts_.emplace_back(entry->first);
    return entry->second;
  }

  [[nodiscard]] std::size_t number_of(AgentId id) const {
    const auto found = cast_.find(id);
    return found == cast_.end() ? 0 : found->second.first;
  }

  [[nodiscard]] std::string agent_label(AgentId id) const {
    return label_in(labels_.agents, id, number_of(id) == 0 ? "" : cast_.at(id).second);
  }

  [[nodiscard]] std::string thing_name(const Target& thing) const {
    if (const auto* agent = thing.get_if<AgentId>()) {
      if (std::string label = agent_label(*agent); !label.empty()) return label;
      return number_of(*agent) == 0 ? "an agent" : fmt::format("agent {}", number_of(*agent));
    }
    const std::optional<ObjectKey> key = object_key(thing);
    return key ? label_in(object_names_, *key, label_in(labels_.objects, *key, word_for(key->first))) : "";
  }

  [[nodiscard]] std::string state_text(const Activity& activity) const {
    const auto link = history_.objects.find({ObjectKind::Link, activity.crossing.value});
    if (link == history_.objects.end()) return std::string(debug_text(activity.walk_state));
    return "crossing a link: " + link->second.changes().front().value.value_or(ObjectState{}).text;
  }

  std::string activities_json(const Timeline<Activity>& activities) {
    PackedTable<9> table;
    for (const auto& [step, activity] : activities.changes()) {
      table.add(step, activity.walk_state != WalkState::Gone, text(css_of(debug_colour(activity.behaviour))),
                text(debug_text(activity.behaviour)), text(state_text(activity)), text(debug_text(activity.wait)),
                text(thing_name(activity.waits_for)), alarm_for(activity), activity.wait_ends);
    }
    return table.text();
  }

  std::string profiles_json(const Timeline<Profile>& profiles) {
    const float tile_size = history_.map.tile_size() > 0 ? history_.map.tile_size() : 1;
    PackedTable<8> table;
    for (const auto& [step, profile] : profiles.changes()) {
      std::string tags;
      for (const std::string& tag : profile.tags) tags.append(tags.empty() ? "" : ", ").append(tag);
      const Senses& senses = profile.senses;
      const bool is_line = senses.sight_line > 0;
      const float range = is_line ? (static_cast<float>(senses.sight_line) + 0.5F) * tile_size : senses.sight_range;
      table.add(step, centimetres(profile.radius), senses.watches.empty() ? 0 : centimetres(range),
                is_line ? 0 : std::lround(std::min(glm::degrees(senses.field_of_view), 360.0F)),
                is_line ? centimetres(tile_size) : 0, text(tags),
                text(profile.inventory.empty() ? "" : stacks_text(profile.inventory)),
                text(profile.user_data == 0 ? "" : fmt::to_string(profile.user_data)));
    }
    return table.text();
  }

  Json orders_json(const Timeline<Order>& orders) {
    return json_array(orders.changes(), [&](const Timeline<Order>::Change& change) {
      std::vector<CentimetrePoint> waypoints;
      if (const auto* patrol = std::get_if<Patrol>(&change.value)) {
        for (const Waypoint& waypoint : patrol->waypoints)
          waypoints.push_back(in_centimetres(waypoint.position, history_.map.up()));
      }
      return Json::array({change.step, text(order_text(change.value, namer_)), points_json(waypoints)});
    });
  }

  template <class T, class TextOf>
  std::string texts_json(const Timeline<T>& timeline, TextOf text_of) {
    PackedTable<2> table;
    for (const auto& [step, value] : timeline.changes()) table.add(step, text(text_of(value)));
    return table.text();
  }

  std::string facts_json(const Timeline<std::vector<Fact>>& facts) {
    return texts_json(facts, [&](const std::vector<Fact>& all) { return facts_text(all, namer_); });
  }

  [[nodiscard]] Json spot_fields(const ObjectState& spot) const {
    std::string details = spot.details;
    if (spot.holder)
      details += fmt::format("\n{} by {}", spot.is_occupied ? "occupied" : "claimed", thing_name(spot.holder));
    for (std::size_t i = 0; i < spot.queue.size(); ++i)
      details += (i == 0 ? "\nqueue: " : ", ") + thing_name(spot.queue[i]);
    return {{"details", details}, {"holder", number_of(spot.holder)}, {"occupied", spot.is_occupied}};
  }

  Json agent_json(AgentId id) {
    const AgentHistory& timelines = history_.agents.at(id);
    PackedTable<6> poses;
    for (const auto& [step, pose] : timelines.poses.changes())
      poses.add(step, pose.position.x, pose.position.y, pose.position.height, pose.facing, pose.after_jump);
    const auto route_json = [](const auto& change) { return Json::array({change.step, points_json(change.value)}); };
    return {{"number", number_of(id)},
            {"name", thing_name(id)},
            {"labelled", !agent_label(id).empty()},
            {"poses", poses.text()},
            {"activities", activities_json(timelines.activities)},
            {"profiles", profiles_json(timelines.profiles)},
            {"orders", orders_json(timelines.orders)},
            {"steps", orders_json(timelines.steps)},
            {"reasons", texts_json(timelines.reasons, std::identity())},
            {"facts", facts_json(timelines.facts)},
            {"routes", json_array(timelines.routes.changes(), route_json)}};
  }

  [[nodiscard]] Json object_fields(ObjectKey key, const ObjectState& object) const {
    const ObjectKind kind = key.first;
    const Json amount = json_number(object.amount);
    Json fields{{"kind", word_for(kind)}, {"details", object.details}, {"points", points_json(object.points)}};
    std::string name = label_in(labels_.objects, key, kind == ObjectKind::Link ? object.text : object.name);
    if (kind == ObjectKind::Zone) {
      fields.update({{"radius", amount}, {"bottom", json_number(object.bottom)}, {"top", json_number(object.top)}});
    } else if (kind == ObjectKind::Item) {
      name = stacks_text(std::array{Stack{object.text, object.count}});
    } else if (kind == ObjectKind::Spot) {
      fields.update(spot_fields(object));
      // Its occupant's name stands there already.
      name = object.is_occupied ? "" : object.name + (object.holder ? " for " + thing_name(object.holder) : "");
    } else if (kind == ObjectKind::Link) {
      fields["twoWay"] = object.two_way;
    } else if (kind == ObjectKind::Door) {
      fields.update(
          {{"openness", amount}, {"state", word_of(object.state)}, {"colour", css_of(debug_colour(object.state))}});
      if (object.state == DoorState::Locked)
        name +=
            fmt::format("{}locked{}{}", name.empty() ? "" : ": ", object.text.empty() ? "" : ", needs ", object.text);
    } else {
      fields.update(
          {{"ground", static_cast<int>(object.ground)}, {"height", amount}, {"walledSides", object.walled_sides}});
      name.clear();
    }
    fields["name"] = name;
    return fields;
  }

  [[nodiscard]] Json object_json(ObjectKey key) const {
    const auto change_json = [&](const auto& change) {
      return Json::array({change.step, change.value ? object_fields(key, *change.value) : Json()});
    };
    return {{"name", object_names_.at(key)}, {"changes", json_array(history_.objects.at(key).changes(), change_json)}};
  }

  Json event_json(const Event& event) {
    const AgentId agent = schema::agent_of(event);
    Json concerned = Json::array({number_of(agent)});
    const Namer namer = [&](const Target& thing) {
      if (const auto* other = thing.get_if<AgentId>()) concerned.push_back(number_of(*other));
      return thing_name(thing);
    };
    const std::size_t sentence = text(event_text(event, namer));
    const auto* said = std::get_if<Said>(&event);
    return Json::array({std::visit([](const auto& held) { return held.step; }, event), concerned,
                        text(agent ? thing_name(agent) : ""), text(spaced(event_name(event))), sentence,
                        said != nullptr ? Json(text(said->text)) : Json()});
  }

  const History& history_;
  const PageLabels& labels_;
  const Cast& cast_;
  Namer namer_ = [this](const Target& thing) { return thing_name(thing); };
  // In order of appearance, and objects kind by kind, each as it first was.
  std::map<std::size_t, AgentId> agents_;
  std::map<std::pair<ObjectKind, std::size_t>, std::pair<ObjectKey, const ObjectState*>> objects_;
  std::map<ObjectKey, std::string> object_names_;
  std::map<std::string, std::size_t> text_places_;
  std::vector<std::string_view> texts_;
};

}  // namespace

std::string make_page(const std::map<std::string, const History*>& histories, const PageLabels& labels,
                      const PictureDef& def) {
  const Cast cast = cast_of(histories);
  Json maps = Json::array();
  for (const auto& [map, history] : histories) maps.push_back(PageWriter(*history, labels, cast).json(map, def));
  // In a script element only a `<` can start markup. JSON has it only in strings, where an escape means the same.
  std::string recording;
  for (const char byte : json_text(maps)) {
    recording += byte == '<' ? std::string_view("\\u003c") : std::string_view(&byte, 1);
  }
  std::string page(page_template());
  return page.replace(page.find(recording_mark), recording_mark.size(), recording);
}

}  // namespace npc::io
