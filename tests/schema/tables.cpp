// What holds for every table at once.
#include "schema/definitions.hpp"
#include "schema/encoding.hpp"
#include "schema/events.hpp"
#include "schema/maps.hpp"
#include "snapshot/container.hpp"
#include "support/catalogue.hpp"
#include "support/catch.hpp"

#include <fmt/format.h>

#include <fstream>
#include <set>

using namespace npc;

namespace {

/// A line for each field, enumerator and alternative in a type, with the number that stored files know it by.
template <class T>
void list_numbers(std::set<std::string>& lines, std::set<std::string_view>& seen) {
  if constexpr (std::is_enum_v<T>) {
    for (std::size_t i = 0; i < schema::table<T>.names.size(); ++i)
      lines.insert(fmt::format("{} {} {}", schema::table<T>.name, i, schema::table<T>.names[i]));
  } else if constexpr (schema::Variant<T>) {
    schema::for_each_alternative<T>([&]<class Held>(std::type_identity<Held>) {
      lines.insert(fmt::format("{} {} {}", std::same_as<T, Order> ? "Order" : "Event", schema::table<Held>.number,
                               schema::table<Held>.name));
      list_numbers<Held>(lines, seen);
    });
  } else if constexpr (schema::List<T>) {
    list_numbers<typename T::value_type>(lines, seen);
  } else if constexpr (schema::Record<T>) {
    if (!seen.insert(schema::table<T>.name).second) return;
    T value{};
    schema::for_each_field(value, [&]<class Member>(const schema::FieldInfo& info, Member& /*member*/) {
      CHECK(info.spec.format <= snapshot::format_version);
      lines.insert(fmt::format("{} {} {} since {}", schema::table<T>.name, info.number, info.name, info.spec.format));
      list_numbers<Member>(lines, seen);
    });
  }
}

template <class... T>
std::set<std::string> numbers_in() {
  std::set<std::string> lines;
  std::set<std::string_view> seen;
  (list_numbers<T>(lines, seen), ...);
  return lines;
}

#if defined(__GNUC__) || defined(__clang__)
/// The compiler's own name for an enumerator, or a number.
template <auto Value>
std::string_view spelling() {
  const std::string_view whole = __PRETTY_FUNCTION__;
  const std::string_view value = whole.substr(whole.find("Value = "));
  const std::string_view qualified = value.substr(0, value.find_first_of(";]"));
  return qualified.substr(qualified.find_last_of(": )") + 1);
}

template <class Enum>
void check_enumerators() {
  constexpr std::size_t count = schema::table<Enum>.names.size();
  const auto spelt = []<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::array{spelling<static_cast<Enum>(Index)>()...};
  }
  (std::make_index_sequence<count + 1>());
  CAPTURE(schema::table<Enum>.name);
  for (std::size_t i = 0; i < count; ++i) CHECK(spelt[i] == schema::table<Enum>.names[i]);
  CHECK(spelt[count] == std::to_string(count));
}

TEST_CASE("The table of an enumeration has all of its enumerators, in their places") {
  []<class... Enum>(Enum...) { (check_enumerators<Enum>(), ...); }(
      Behaviour{}, DoorState{}, ErrorCode{}, Failure{}, Gait{}, LinkKind{}, OnFailure{}, Outcome{}, PatrolMode{},
      ScreenY{}, SpriteDirection{}, TileKind{}, Trigger{}, Up{}, WaitReason{}, WalkState{}, WanderStyle{}, ChooseBy{},
      Relation{}, Repeat{}, ValueKind{}, Weekday{});
}
#endif

}  // namespace

TEST_CASE("A stored number keeps its meaning, and a new one is added to the list of them") {
  const std::set<std::string> now =
      numbers_in<Order, Event, AgentDef, DoorDef, ZoneDef, ItemDef, LinkDef, ObstacleDef, RuleMemory, TileMapDef,
                 ShapeMapDef, SurfaceDef, WalkState, TileKind, Outcome, SpotDef, Clock, Standing, Place, PortalDef>();
  std::set<std::string> listed;
  std::ifstream file(NPC_TESTS_FOLDER "/schema/stored-numbers.txt");
  for (std::string line; std::getline(file, line);) listed.insert(line);
  for (const std::string& line : listed) {
    if (!now.contains(line)) FAIL_CHECK("stored files rely on this, which has changed: " << line);
  }
  for (const std::string& line : now) {
    if (!listed.contains(line)) FAIL_CHECK("add this line to tests/schema/stored-numbers.txt: " << line);
  }
  std::set<std::uint8_t> events;
  schema::for_each_alternative<Event>([&]<class E>(std::type_identity<E>) { events.insert(schema::table<E>.number); });
  CHECK(events.size() == std::variant_size_v<Event>);
}

TEST_CASE("The tables of types that have constructors account for their size") {
  // Those of plain structs are counted when compiling.
  STATIC_REQUIRE(sizeof(Point) == 4 * sizeof(float));
  STATIC_REQUIRE(sizeof(Value) == alignof(Value) + sizeof(double) + sizeof(std::string) + sizeof(Target));
  STATIC_REQUIRE(sizeof(Waypoint) == 2 * sizeof(Point) + sizeof(float));
}

TEST_CASE("Every order and event is decoded as it was encoded, and none that is cut short") {
  const test::Subjects the{{1}, {2}, {3}, {4}, {5}};
  const auto round_trip = []<class T>(const T& value) {
    const std::vector<std::uint8_t> bytes = schema::encode(value);
    for (std::size_t size = 0; size <= bytes.size(); ++size) {
      schema::Decoder in(base::Bytes(bytes).first(size));
      T again;
      in.value(again);
      REQUIRE(in.has_read_all() == (size == bytes.size()));
      if (size == bytes.size()) CHECK(again == value);
    }
  };
  for (const Order& order : test::catalogue_of_orders(the)) round_trip(order);
  for (const Event& event : test::catalogue_of_events({6}, the)) round_trip(event);
  for (const Target& target :
       {Target("name"), Target(ZoneId{7}), Target(LinkId{8}), Target(ObstacleId{9}), Target(SpotId{10})})
    round_trip(target);
  for (const int number : {0, -1, 63, -64, 64, INT32_MAX, INT32_MIN}) round_trip(number);
  round_trip(UINT64_MAX);
}

TEST_CASE("A field that the bytes lack keeps its default, and one that the table lacks is refused") {
  const auto decoded = [](std::vector<std::uint8_t> bytes) {
    schema::Decoder in(bytes);
    Give order;
    in.value(order);
    return in.has_read_all() ? std::optional(order) : std::nullopt;
  };
  CHECK(decoded({2, 1, 'x', 4, 1, 0}) == Give{{}, "x", 1, true});
  CHECK_FALSE(decoded({2, 1, 'x', 5, 1, 0}));
  CHECK_FALSE(decoded({4, 1, 2, 1, 'x', 0}));
  CHECK_FALSE(decoded({4, 2, 0}));
  CHECK_FALSE(decoded({3, 0x80, 0x80, 0x80, 0x80, 0x10, 0}));
}
