#pragma once

#include "io/replay/film.hpp"

#include <npc/io/recorder.hpp>

#include <map>
#include <string>
#include <string_view>

namespace npc::io {

struct PageLabels {
  const std::map<AgentId, std::string>& agents;
  const std::map<DoorId, std::string>& doors;
  const std::map<ItemId, std::string>& items;
};

std::string make_page(const Film& film, const PageLabels& labels, const PictureDef& def);

/// The files in page/ as one text, which embed-page.cmake defines.
std::string_view page_template();

}  // namespace npc::io
