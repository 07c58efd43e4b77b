// The benchmarks of docs/performance.md and docs/crowds.md. Their results are the counters; the times on the left
// include the peer's.
#include <benchmark/benchmark.h>

BENCHMARK_MAIN();
