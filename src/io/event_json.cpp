#include "io/keywords.hpp"
#include "io/text.hpp"

#include <npc/io/event_json.hpp>

#include <fmt/format.h>

#include <concepts>
#include <span>

namespace npc::io {
namespace {

/// Writes the kinds of value that events hold.
class EventWriter {
 public:
  explicit EventWriter(const Namer& namer) : namer_(namer) {}

  template <class T>
  void field(std::string_view name, const T& value) {
    json_ += fmt::format(R"({}"{}":{})", json_.empty() ? '{' : ',', name, text_of(value));
  }
  std::string finish() && { return std::move(json_) + '}'; }

 private:
  template <std::integral T>
  static std::string text_of(T value) {
    return fmt::format("{}", value);
  }
  /// To the millimetre, which is all that a position means.
  static std::string text_of(float metres) {
    std::string text = fmt::format("{:.3f}", metres);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text == "-0" ? "0" : text;
  }
  static std::string text_of(std::string_view text) { return json_quoted(text); }
  static std::string text_of(const Vec3& point) {
    return fmt::format("[{},{},{}]", text_of(point.x), text_of(point.y), text_of(point.z));
  }
  static std::string word_of(std::span<const std::string_view> words, std::size_t index) {
    return index < words.size() ? json_quoted(words[index]) : text_of(index);
  }
  static std::string text_of(Failure reason) { return word_of(keywords::failures, static_cast<std::size_t>(reason)); }
  static std::string text_of(Behaviour what) { return word_of(keywords::behaviours, static_cast<std::size_t>(what)); }
  static std::string text_of(const std::vector<Stack>& stacks) {
    std::string list;
    for (const Stack& stack : stacks) {
      list += fmt::format(R"({}{{"kind":{},"count":{}}})", list.empty() ? "" : ",", text_of(stack.kind), stack.count);
    }
    return '[' + list + ']';
  }
  template <class Kind>
  [[nodiscard]] std::string text_of(Id<Kind> id) const {
    if (!id) return "null";
    const std::string name = namer_ ? namer_(id) : "";
    return name.empty() ? fmt::format(R"("{:#x}")", id.value) : json_quoted(name);
  }
  [[nodiscard]] std::string text_of(const Target& target) const {
    if (const auto* agent = target.get_if<AgentId>()) return text_of(*agent);
    if (const auto* door = target.get_if<DoorId>()) return text_of(*door);
    if (const auto* item = target.get_if<ItemId>()) return text_of(*item);
    const auto* point = target.get_if<Point>();
    if (point == nullptr) return "null";
    if (point->has_height) return text_of(Vec3(point->x, point->y, point->z));
    return fmt::format("[{},{}]", text_of(point->x), text_of(point->y));
  }

  const Namer& namer_;
  std::string json_;
};

// Events use the same name for the same thing, so one list of names serves them all.
#define NPC_WRITE_IF_PRESENT(member) \
  if constexpr (requires { event.member; }) writer.field(#member, event.member)

template <class E>
void write_things(EventWriter& writer, const E& event) {
  NPC_WRITE_IF_PRESENT(target);
  NPC_WRITE_IF_PRESENT(partner);
  NPC_WRITE_IF_PRESENT(receiver);
  NPC_WRITE_IF_PRESENT(source);
  NPC_WRITE_IF_PRESENT(door);
  NPC_WRITE_IF_PRESENT(item);
  NPC_WRITE_IF_PRESENT(name);
  NPC_WRITE_IF_PRESENT(text);
  NPC_WRITE_IF_PRESENT(kind);
  NPC_WRITE_IF_PRESENT(count);
  NPC_WRITE_IF_PRESENT(gave);
  NPC_WRITE_IF_PRESENT(got);
}

template <class E>
void write_details(EventWriter& writer, const E& event) {
  NPC_WRITE_IF_PRESENT(position);
  NPC_WRITE_IF_PRESENT(from);
  NPC_WRITE_IF_PRESENT(to);
  NPC_WRITE_IF_PRESENT(distance);
  NPC_WRITE_IF_PRESENT(waypoint);
  NPC_WRITE_IF_PRESENT(reason);
  NPC_WRITE_IF_PRESENT(behaviour);
  NPC_WRITE_IF_PRESENT(routine_step);
  NPC_WRITE_IF_PRESENT(completed);
  NPC_WRITE_IF_PRESENT(locked);
  NPC_WRITE_IF_PRESENT(consumed);
  NPC_WRITE_IF_PRESENT(leashed);
  NPC_WRITE_IF_PRESENT(zone_user_data);
  NPC_WRITE_IF_PRESENT(link_user_data);
  NPC_WRITE_IF_PRESENT(user_data);
}

#undef NPC_WRITE_IF_PRESENT

}  // namespace

std::string_view event_name(const Event& event) { return keywords::events[event.index()]; }

std::string to_json(const Event& event, const Namer& namer) {
  EventWriter writer(namer);
  std::visit(
      [&](const auto& happened) {
        writer.field("step", happened.step);
        writer.field("event", event_name(event));
        writer.field("agent", happened.agent);
        write_things(writer, happened);
        write_details(writer, happened);
      },
      event);
  return std::move(writer).finish();
}

}  // namespace npc::io
