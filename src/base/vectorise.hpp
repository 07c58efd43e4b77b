#pragma once

/// Goes before a short loop of fixed length that should become vector code. GCC would otherwise unroll it first, and
/// then leave it scalar.
#if defined(__GNUC__) && !defined(__clang__)
#define NPC_VECTOR_LOOP _Pragma("GCC unroll 1")
#else
#define NPC_VECTOR_LOOP
#endif
