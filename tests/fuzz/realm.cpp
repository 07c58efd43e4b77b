// A realm's snapshots and parties' bytes, with their checksums put right. What is accepted must be safe to run and
// skip.
#include "base/checksum.hpp"
#include "fuzz/use_map.hpp"
#include "support/busy_realm.hpp"

namespace {

using namespace npc;
using Bytes = std::vector<std::uint8_t>;

/// The one part's length and checksum. The snapshots of the maps inside have a fuzzer of their own.
Bytes resealed(const std::uint8_t* data, std::size_t size) {
  constexpr std::size_t magic = 4;
  constexpr std::size_t header = magic + sizeof(std::uint32_t) + sizeof(std::uint64_t);
  Bytes bytes(data, data + size);
  if (size < header + sizeof(std::uint32_t)) return bytes;
  const std::size_t end = size - sizeof(std::uint32_t);
  base::store_little_endian(&bytes[magic + sizeof(std::uint32_t)], std::uint64_t{end - header});
  base::store_little_endian(&bytes[end], base::crc32c(std::span(bytes).subspan(magic, end - magic)));
  return bytes;
}

void use_realm(Realm& realm) {
  for (const Departure& departure : realm.departures()) realm.recall(departure.ticket);
  realm.run_for(1);
  realm.skip(20);
  realm.step();
  for (const std::string& map : realm.maps()) {
    const World& world = *realm.world(map);
    for (const Agent& agent : world.agents())
      fuzz::require(fuzz::is_finite(agent.position) && world.why(agent.id) && world.waiting(agent.id),
                    "an agent can be asked about");
  }
  fuzz::require(static_cast<bool>(realm.restore(realm.save().value())), "what it saves, it restores");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Bytes bytes = resealed(data, size);
  const bool is_party = size > 3 && data[3] == 'T';
  Realm realm = is_party ? test::realm_abroad() : test::empty_realm();
  const std::uint64_t hash = realm.state_hash();
  if (is_party ? static_cast<bool>(realm.receive(bytes)) : static_cast<bool>(realm.restore(bytes))) {
    use_realm(realm);
  } else {
    fuzz::require(realm.state_hash() == hash, "a refusal changes nothing");
  }
  return 0;
}
