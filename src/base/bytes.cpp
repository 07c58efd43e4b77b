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

}  // namespace npc::base
