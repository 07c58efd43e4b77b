// An encoder or a decoder behind the same calls, so that one function describes a part of a snapshot to both.
#pragma once

#include "schema/base_types.hpp"
#include "schema/encoding.hpp"

namespace npc::snapshot {

namespace as = schema::as;

/// What it reads is checked against its table at once.
template <class Coder>
struct Archive : Coder {
  using Coder::Coder;

  base::Validator faults{"the snapshot is corrupt"};

  template <class T>
  void value(std::string_view name, T& held, const schema::Spec& spec = as::plain) {
    Coder::value(held);
    if constexpr (Coder::reads) {
      if (!this->failed()) this->require(schema::validate(held, spec, name, faults));
    }
  }
  template <class T>
  void field(std::uint8_t number, std::string_view name, T& held, const schema::Spec& spec = as::plain) {
    if (this->has(number)) value(name, held, spec);
  }

  /// For a decoder that has come to the end of its part.
  void report_faults(std::string_view part, base::Validator& valid) {
    if (this->has_read_all()) return;
    faults.fail(ErrorCode::BadFile, std::string(part) + " holds what no world can");
    valid.fail(ErrorCode::BadFile, faults.error().message);
  }
};

using Writer = Archive<schema::Encoder>;
using Reader = Archive<schema::Decoder>;

}  // namespace npc::snapshot
