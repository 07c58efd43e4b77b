// Loads arbitrary map files, with their length and checksum put right.
#include "base/checksum.hpp"
#include "fuzz/use_map.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace npc;
  constexpr std::size_t word = sizeof(std::uint64_t);
  constexpr std::size_t header = 12 + word;
  std::vector<std::uint8_t> bytes(data, data + size);
  // Those that end in 0 go in as they are, for the sake of the checks on the frame.
  if (size >= header + word && bytes.back() != 0) {
    const bool is_format_1 = bytes[8] == 1;
    const std::size_t end = size - (is_format_1 ? word : sizeof(std::uint32_t));
    base::store_little_endian<std::uint64_t>(&bytes[header - word], end - header);
    const base::Bytes summed = base::Bytes(bytes).first(end);
    if (is_format_1) {
      base::store_little_endian(&bytes[end], base::checksum(summed));
    } else {
      base::store_little_endian(&bytes[end], base::crc32c(summed));
    }
  }
  const Result<Map> map = Map::load(bytes);
  if (map) {
    fuzz::require(Map::is_map_file(map->save()), "a map that was loaded can be saved");
    fuzz::use_map(*map);
  } else {
    fuzz::require(!map.error().message.empty(), "a refusal has a cause");
  }
  return 0;
}
