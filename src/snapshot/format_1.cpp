// The migration of a snapshot's meaning from format 1. Its layouts are those of a released format, so they never
// change. The tests' stored snapshots use every one.
#include "schema/format_1.hpp"

#include "snapshot/parts.hpp"

#include <set>

namespace npc::snapshot {
namespace {

using base::ByteReader;
namespace old = schema::format_1;
using old::byte, old::f32, old::f64, old::i32, old::u32, old::u64, old::text, old::list, old::record, old::Layout;
using old::encoded, old::encoded_record, old::number, old::read_each;

/// One byte said which. `renumber` gives today's number for it.
Layout variant(std::vector<Layout> alternatives, char (*renumber)(std::uint8_t) = nullptr) {
  return [alternatives = std::move(alternatives), renumber](ByteReader& in) {
    const auto index = in.get<std::uint8_t>();
    if (index >= alternatives.size()) in.fail();
    return in.failed() ? std::string()
                       : (renumber != nullptr ? renumber(index) : static_cast<char>(index)) + alternatives[index](in);
  };
}

/// A value that followed one which is not stored any more.
Layout after(Layout dropped, Layout kept) {
  return [dropped = std::move(dropped), kept = std::move(kept)](ByteReader& in) {
    dropped(in);
    return kept(in);
  };
}

std::string nothing(ByteReader& /*in*/) { return {}; }

std::string optional_f32(ByteReader& in) {
  const std::string is_present = byte(in);
  const std::string number = f32(in);
  return is_present == std::string(1, 0) ? is_present : is_present + number;
}

/// The values that the others are made of.
struct CommonLayouts {
  std::size_t depth = 0;
  const Layout id = f64;
  const Layout vec = record({f64, f64});
  const Layout vec2 = record({f32, f32});
  const Layout vec3 = record({f32, f32, f32});
  const Layout point = record({f32, f32, f32, byte});
  const Layout spot = record({vec, optional_f32});
  const Layout polygon = list(vec2);
  const Layout stacks = list(record({text, i32}));
  const Layout target = variant({nothing, point, id, id, id});
  const Layout order = [this](ByteReader& in) {
    if (++depth > limits::routine_depth + 1) in.fail();
    std::string bytes = any_order(in);
    --depth;
    return bytes;
  };
  /// By `Behaviour`.
  const std::vector<Layout> orders{record({}),
                                   record({f32, byte, target, polygon, f32, f32, f32, byte}),
                                   record({list(record({point, f32})), byte, f32, f32, byte, byte}),
                                   record({target, f32, byte, byte}),
                                   record({}),
                                   record({target, f32, byte}),
                                   record({f32}),
                                   record({target, point}),
                                   record({point, f32, byte}),
                                   record({text, f32}),
                                   record({text}),
                                   record({target, byte}),
                                   record({text, i32, target, byte}),
                                   record({target, text, i32, byte}),
                                   record({text, target, byte, byte}),
                                   record({target, stacks, stacks, byte}),
                                   record({target, byte, byte}),
                                   record({target, f32, f32, byte}),
                                   record({target, f32, f32, byte, f32, f32, byte}),
                                   record({target, f32, byte}),
                                   record({text, target, list(f32, 4)}),
                                   record({list(order), byte, byte})};
  const Layout any_order = variant(orders);
};

class Migration : CommonLayouts {
 public:
  explicit Migration(base::Bytes meaning) : rest_(meaning), text_allowance_(most_growth * meaning.size()) {}

  /// Empty if the bytes are not those of a meaning.
  std::string run() && {
    const std::string heading = section("HEAD", {record({u64, byte, number<std::uint16_t>, i32, byte})}).front();
    std::vector<std::string> fields;
    const auto add = [&](std::string_view name, const std::vector<Layout>& layouts) {
      for (std::string& value : section(name, layouts)) fields.push_back(std::move(value));
    };
    const Layout tags = [this](ByteReader& in) { return look_up(tag_sets_, in); };
    const auto by_slot = [](Layout value) { return list(record({u32, std::move(value)})); };
    const Layout senses = record({list(text), f32, f32, f32, f32, f32, f32});
    const Layout contact = record({id, spot, u64, f32, byte, byte, byte});
    const Layout zone = record({polygon, point, f32, text, text, byte, target, u64, f32, f32});
    const Layout link = record({point, point, byte, byte, f32, f32, text, text, u64});

    add("TIME", {u64, u64});
    section("NAME", {[this](ByteReader& in) { return read_names(in); }});
    add("AGNT", {pool(agent())});
    add("PROF", {by_slot(record({tags, i32, byte}))});
    add("HELD", {by_slot(list(record({name_, i32})))});
    add("SENS", {by_slot(record({senses, after(u32, f64), id, list(contact)}))});
    add("REAC", {by_slot(list(record({byte, order, text, i32})))});
    add("DOOR", {pool([this](ByteReader& in) { return door(in); }), [this](ByteReader& in) { return shut_doors(in); }});
    add("ZONE", {pool(record({zone, after(u32, f32), f32})), by_slot(u32)});
    add("ITEM", {pool(record({record({name_, i32}), vec, f32}))});
    add("OBST", {pool(record({record({point, polygon, f32, f32, f32, byte, u64})}))});
    add("TILE", {record({u32, by_slot(byte)})});
    add("TERR", {by_slot(record({list(record({text, f32, f32, byte}))}))});
    add("LINK", {pool(record({link, after(u32, nothing)})), by_slot(record({u32, spot, spot, byte, u64, u64, byte}))});
    add("EVNT", {events(), events(), list(record({id, id})), list(u32), by_slot(byte)});
    const std::vector<std::string> frame = section("FRAM", {record({f32, f64, f64, f64, f64}), events(), events()});
    if (rest_.failed() || rest_.remaining() > 0) return {};
    return encoded_record({heading, encoded_record(fields), frame[0], frame[1], frame[2]});
  }

 private:
  // Each use of a tag or a kind of item was a number, and becomes text. This keeps a forged file from filling memory.
  static constexpr std::size_t most_growth = 1'000;

  /// Four letters, a length and the values. One that was left out read as zeros.
  std::vector<std::string> section(std::string_view name, const std::vector<Layout>& layouts) {
    static constexpr std::array<std::uint8_t, 64> zeros{};
    const base::Bytes next = ByteReader(rest_).get_bytes(name.size());
    const bool is_present = std::equal(next.begin(), next.end(), name.begin(), name.end());
    if (is_present) rest_.get_bytes(name.size());
    ByteReader in(is_present ? rest_.get_bytes(rest_.get<std::uint64_t>()) : zeros);
    std::vector<std::string> values = read_each(layouts, in);
    if (in.failed() || (is_present && in.remaining() > 0)) rest_.fail();
    return values;
  }

  std::string look_up(const std::vector<std::string>& known, ByteReader& in) {
    const auto index = in.get<std::uint32_t>();
    if (index >= known.size() || known[index].size() > text_allowance_) in.fail();
    if (in.failed()) return {};
    text_allowance_ -= known[index].size();
    return known[index];
  }

  std::string read_names(ByteReader& in) {
    names_.resize(in.get_count(sizeof(std::uint32_t)));
    for (std::string& name : names_) name = in.get_text();
    tag_sets_.resize(in.get_count(sizeof(std::uint32_t)));
    for (std::string& set : tag_sets_) {
      std::set<std::string> sorted;
      for (std::uint32_t left = in.get_count(sizeof(std::uint32_t)); left > 0 && !in.failed(); --left)
        sorted.insert(look_up(names_, in));
      set = encoded(sorted);
    }
    return {};
  }

  /// The ids, and then a thing for each live slot.
  Layout pool(Layout thing) {
    return [this, thing = std::move(thing)](ByteReader& in) {
      std::uint32_t slot = 0;
      live_.clear();
      const auto alive = [&](ByteReader& entry) {
        if (ByteReader(entry).get<std::uint8_t>() != 0) live_.push_back(slot);
        ++slot;
        return byte(entry);
      };
      return record({record({u64, list(record({u64, u64, u32, alive})), list(u32)}),
                     [&](ByteReader& things) { return list(thing, live_.size())(things); }})(in);
    };
  }

  std::string door(ByteReader& in) {
    const std::vector<std::string> was =
        read_each({record({vec, vec}), f32, byte, byte, name_, f32, f32, u64, u64, id, u64}, in);
    const std::string definition = encoded_record({{}, {}, was[2], was[4], was[5], was[6], was[10]});
    return encoded_record({definition, was[0], was[1], was[3], was[7], was[8], was[9]});
  }

  std::string shut_doors(ByteReader& in) {
    std::erase_if(live_, [&](std::uint32_t /*door*/) { return in.get<std::uint8_t>() == 0; });
    return encoded(live_);
  }

  [[nodiscard]] Layout agent() const {
    const Layout body = record({vec, vec2, vec2, vec2, f32, f32, f32, vec2, f32, byte, byte});
    const Layout params = record({f32, f32, f32, u32, number<std::int8_t>, byte, byte});
    const Layout trip = record({record({spot, f32, u32}), u64, record({byte, byte}), byte, byte});
    const auto task = [this](std::size_t index, std::vector<Layout> progress = {}) {
      progress.insert(progress.begin(), orders[index]);
      return record(std::move(progress));
    };
    const Layout begun = after(byte, nothing);
    // The last was the pause between a routine's steps.
    const Layout current =
        variant({task(0),
                 task(1, {vec, spot, byte}),
                 task(2, {list(u32), u32, u32, byte, byte, byte, vec, f32}),
                 task(3, {f32}),
                 task(4, {vec, byte}),
                 task(5),
                 task(6, {begun}),
                 task(7, {begun}),
                 task(8, {spot}),
                 task(9, {begun}),
                 task(10, {begun}),
                 task(11),
                 task(12),
                 task(13),
                 task(14),
                 task(15),
                 task(16),
                 task(17, {u64, byte, byte}),
                 task(18, {vec, spot, u64, u64, u64, byte}),
                 task(19, {vec, u64}),
                 task(0)},
                [](std::uint8_t index) { return static_cast<char>(index == 20 ? UINT8_MAX : index); });
    const Layout parents =
        list(variant({task(21, {u32, u64, byte}), task(20, {record({list(f64, 8), list(target, 2)}), u64})},
                     [](std::uint8_t index) { return static_cast<char>(21 - index); }));
    const Layout agenda = record({parents, list(record({current, parents, u64, i32})), i32});
    const auto any_agenda = [agenda](ByteReader& in) {
      return in.get<std::uint8_t>() != 0 ? agenda(in) : std::string();
    };
    return record({body, params, trip, u64, record({record({u64}), current, any_agenda})});
  }

  [[nodiscard]] Layout events() const {
    const auto event = [this](std::vector<Layout> fields) {
      fields.insert(fields.begin(), {id, u64, u64});
      return record(std::move(fields));
    };
    const Layout trip_end = event({target, f32, i32});
    const Layout zone = event({id, text, vec3, u64});
    const Layout item = event({id, text, i32});
    return list(variant({trip_end,
                         trip_end,
                         trip_end,
                         event({target}),
                         event({byte, byte, target, i32}),
                         event({byte}),
                         event({text}),
                         event({text}),
                         event({id}),
                         event({id, byte}),
                         zone,
                         zone,
                         item,
                         event({id, text, i32, vec3}),
                         item,
                         event({text, target, byte}),
                         event({id, stacks, stacks}),
                         event({id}),
                         event({id}),
                         event({id, vec3}),
                         event({id, vec3}),
                         event({text, vec3, f32, id}),
                         event({id, f32}),
                         event({id, byte}),
                         event({target}),
                         event({id, text, vec3, vec3, u64}),
                         event({id, text, byte, u64})}));
  }

  ByteReader rest_;
  std::size_t text_allowance_;
  std::vector<std::string> names_;
  const Layout name_ = [this](ByteReader& in) { return encoded(look_up(names_, in)); };
  std::vector<std::string> tag_sets_;
  std::vector<std::uint32_t> live_;  // the slots of the latest pool
};

}  // namespace

std::vector<std::uint8_t> migrate_from_format_1(base::Bytes meaning, base::Validator& valid) {
  const std::string bytes = Migration(meaning).run();
  if (bytes.empty()) valid.fail(ErrorCode::BadFile, "the snapshot is corrupt: its meaning is not as format 1 had it");
  return {bytes.begin(), bytes.end()};
}

}  // namespace npc::snapshot
