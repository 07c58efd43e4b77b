#include "base/bytes.hpp"

namespace npc::base {

void ByteWriter::grow(std::size_t count) {
  const std::size_t used = size();
  const std::size_t needed = used + count;
  // A little at a time, since resizing clears the bytes. The capacity doubles all the same.
  constexpr std::size_t spare = 4'096;
  if (needed > buffer_.capacity()) buffer_.reserve(2 * needed);
  buffer_.resize(std::min(needed + spare, buffer_.capacity()));
  next_ = buffer_.data() + used;
  end_ = buffer_.data() + buffer_.size();
}

void put_runs(ByteWriter& out, Bytes values) {
  for (auto run = values.begin(); run != values.end();) {
    const auto longest = run + std::min<std::ptrdiff_t>(UINT8_MAX, values.end() - run);
    const auto end = std::find_if(run, longest, [value = *run](std::uint8_t other) { return other != value; });
    out.put(static_cast<std::uint8_t>(end - run));
    out.put(*run);
    run = end;
  }
}

void get_runs(ByteReader& in, std::size_t count, std::vector<std::uint8_t>& values) {
  while (values.size() < count && !in.failed()) {
    const auto length = in.get<std::uint8_t>();
    values.insert(values.end(), length, in.get<std::uint8_t>());
    if (length == 0 || values.size() > count) in.fail();
  }
}

}  // namespace npc::base
