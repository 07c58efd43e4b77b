#pragma once

#include "io/replay/recording.hpp"

#include <npc/io/recorder.hpp>

#include <string>

namespace npc::io {

std::string draw_svg(const Recording& recording, const PictureDef& def);

}  // namespace npc::io
