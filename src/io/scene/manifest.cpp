// docs/scenes.md describes the bytes.
#include "io/scene/manifest.hpp"

#include "base/bytes.hpp"
#include "io/scene/fingerprint.hpp"
#include "io/scene/scene_limits.hpp"

namespace npc::io {
namespace {

constexpr std::uint8_t manifest_version = 1;
// The first byte of a record.
constexpr unsigned type_bits = 0x07;
constexpr unsigned named_bit = 0x08;
constexpr unsigned height_bit = 0x10;
constexpr unsigned same_as_before = 0x80;

template <class... T>
void append(std::string& bytes, T... values) {
  const auto append_one = [&](auto value) {
    bytes.resize(bytes.size() + sizeof value);
    base::store_little_endian(reinterpret_cast<std::uint8_t*>(&bytes[bytes.size() - sizeof value]), value);
  };
  (append_one(values), ...);
}

/// What the things of one entry have in common.
std::string shared_part(const Thing& thing) {
  const Point& middle = thing.region.middle;
  const Fingerprints& prints = thing.fingerprints;
  std::string bytes;
  append(bytes,
         static_cast<std::uint8_t>(static_cast<unsigned>(thing.type) | (thing.is_named ? named_bit : 0) |
                                   (middle.has_height ? height_bit : 0)),
         middle.x, middle.y, middle.z, prints.place, prints.settings, prints.order, prints.reactions,
         static_cast<std::uint32_t>(thing.name.size()));
  return bytes + thing.name;
}

}  // namespace

void take_fingerprints(SceneFile& file) {
  const Namer namer = [&](const Target& id) { return file.directory.label_of(id); };
  for (const Entry& entry : file.entries) {
    Fingerprint place;
    Fingerprint settings;
    const auto add_fields = [&](const auto& def) {
      schema::for_each_field(def, [&]<class T>(const auto& field, const T& /*member*/) {
        const bool is_place = (std::same_as<T, Point> || std::same_as<T, Polygon>)&&field.spec.role != Role::Direction;
        (is_place ? place : settings).add_field(field, def);
      });
    };
    std::visit(add_fields, entry.def);
    const Fingerprints prints{place.hash, settings.hash, Fingerprint{namer}.add(entry.order).hash,
                              Fingerprint{namer}.add(entry.reactions).hash};
    for (Thing* thing : entry.things) thing->fingerprints = prints;
  }
}

std::string write_manifest(const Directory& directory) {
  std::string records;
  std::string before;
  for (const Thing& thing : directory.things()) {
    if (thing.type == ThingType::Place) continue;
    std::string shared = shared_part(thing);
    records += shared == before ? std::string(1, static_cast<char>(same_as_before)) : shared;
    before = std::move(shared);
    append(records, thing.number, thing.id);
  }
  std::string header;
  append(header, manifest_version, Fingerprint{}.add_bytes(records).hash);
  return header + records;
}

Result<Directory> read_manifest(std::string_view bytes) {
  base::ByteReader in({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
  const auto version = in.get<std::uint8_t>();
  if (version > manifest_version) {
    return Error{ErrorCode::NewerFormat, "the save's list of the scene's things was written by a later release of npc"};
  }
  const auto checksum = in.get<std::uint64_t>();
  if (version == 0 || in.failed() || checksum != Fingerprint{}.add_bytes(bytes.substr(manifest_header_size)).hash) {
    in.fail();
  }
  Directory directory;
  Thing thing;
  // A long name that is repeated often could otherwise ask for any amount of memory.
  std::size_t name_bytes = 0;
  constexpr std::size_t most_name_bytes = 2 * scene_limits::pieces * scene_limits::bytes_in_piece;
  while (in.remaining() > 0) {
    if (const unsigned first = in.get<std::uint8_t>(); first != same_as_before) {
      if (first > (type_bits | named_bit | height_bit)) in.fail();
      thing.type = static_cast<ThingType>(first & type_bits);
      thing.is_named = (first & named_bit) != 0;
      Point& middle = thing.region.middle;
      middle.has_height = (first & height_bit) != 0;
      for (float* number : {&middle.x, &middle.y, &middle.z}) *number = in.get<float>();
      thing.fingerprints = {in.get<std::uint64_t>(), in.get<std::uint64_t>(), in.get<std::uint64_t>(),
                            in.get<std::uint64_t>()};
      thing.name = in.get_text();
    }
    thing.number = in.get<std::uint32_t>();
    thing.id = in.get<std::uint64_t>();
    name_bytes += thing.name.size();
    if (thing.type == ThingType::Place || thing.id == 0 || name_bytes > most_name_bytes ||
        directory.find_id(thing.handle()) != nullptr) {
      in.fail();
    }
    if (!in.failed()) directory.add(thing);
  }
  if (in.failed()) return Error{ErrorCode::BadFile, "the save's list of the scene's things is damaged"};
  return directory;
}

}  // namespace npc::io
