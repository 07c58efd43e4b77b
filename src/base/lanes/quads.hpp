// The quads of plain.hpp for any width, given its `zip_low`, `zip_high`, `load_row` and `store_row`. A row is a quad
// from one record in each 128 bits, and zipping works within those 128. It is included inside each width's namespace.

struct Quad {
  Ints a, b, c, d;
};

inline Quad transposed(const Quad& rows) {
  const Quad half{zip_low(rows.a, rows.c), zip_low(rows.b, rows.d), zip_high(rows.a, rows.c), zip_high(rows.b, rows.d)};
  return {zip_low(half.a, half.b), zip_high(half.a, half.b), zip_low(half.c, half.d), zip_high(half.c, half.d)};
}

inline Quad load_quad(const std::byte* const* records, std::size_t offset) {
  return transposed({load_row(records, offset), load_row(records + 1, offset), load_row(records + 2, offset),
                     load_row(records + 3, offset)});
}

inline void store_quad(std::byte* const* records, std::size_t offset, const Quad& quad) {
  const Quad rows = transposed(quad);
  store_row(records, offset, rows.a);
  store_row(records + 1, offset, rows.b);
  store_row(records + 2, offset, rows.c);
  store_row(records + 3, offset, rows.d);
}
