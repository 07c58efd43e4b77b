#include "base/bytes.hpp"

#include "support/catch.hpp"

using namespace npc::base;

TEST_CASE("Numbers and text are written little-endian, in place of what the buffer held") {
  std::vector<std::uint8_t> buffer(100, 0xff);
  const std::uint8_t* memory = buffer.data();
  ByteWriter out(buffer);
  out.put<std::uint16_t>(0);
  out.put(-2.0F);
  out.put_text("ab");
  out.overwrite<std::uint16_t>(0, 0x0102);
  out.finish();
  CHECK(buffer == std::vector<std::uint8_t>{2, 1, 0, 0, 0, 0xc0, 2, 0, 0, 0, 'a', 'b'});
  CHECK(buffer.data() == memory);

  ByteReader in(buffer);
  CHECK(in.get<std::uint16_t>() == 0x0102);
  CHECK(in.get<float>() == -2.0F);
  CHECK(in.get_text() == "ab");
  CHECK(in.remaining() == 0);
  CHECK_FALSE(in.failed());
}

TEST_CASE("A reader fails for good at the end of its bytes, or at a list too long to follow") {
  const std::vector<std::uint8_t> bytes{3, 0, 0, 0, 1, 2, 3, 4, 5, 6};
  CHECK(ByteReader(bytes).get_count(2) == 3);
  ByteReader list(bytes);
  CHECK(list.get_count(3) == 0);
  CHECK(list.failed());

  ByteReader in(bytes);
  in.get<std::uint64_t>();
  CHECK(in.get<std::uint32_t>() == 0);
  CHECK(in.get<std::uint8_t>() == 0);
  CHECK(in.failed());
}
