// The release that these headers belong to. Macros, so that a game can test them with #if. CMake reads them too.
#pragma once

#define NPC_VERSION_MAJOR 0
#define NPC_VERSION_MINOR 1
#define NPC_VERSION_PATCH 0
