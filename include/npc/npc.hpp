// The whole core of npc. Start reading at world.hpp.
#pragma once

#include <npc/agent.hpp>
#include <npc/custom_rule.hpp>
#include <npc/debug_draw.hpp>
#include <npc/events.hpp>
#include <npc/geometry.hpp>
#include <npc/ids.hpp>
#include <npc/jobs.hpp>
#include <npc/limits.hpp>
#include <npc/links.hpp>
#include <npc/map.hpp>
#include <npc/objects.hpp>
#include <npc/obstacles.hpp>
#include <npc/orders.hpp>
#include <npc/pathfinder.hpp>
#include <npc/reactions.hpp>
#include <npc/result.hpp>
#include <npc/senses.hpp>
#include <npc/target.hpp>
#include <npc/terrain.hpp>
#include <npc/text.hpp>
#include <npc/version.hpp>
#include <npc/viewers.hpp>
#include <npc/waiting.hpp>
#include <npc/world.hpp>
