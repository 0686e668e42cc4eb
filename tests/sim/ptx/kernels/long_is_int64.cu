// launch: k<<<1, 32>>>(i64[32]=rand)
// expect: clean
#include <cstdint>
__global__ void k(int64_t* x) { x[threadIdx.x] = max(x[threadIdx.x], 5L) + min((uint64_t)threadIdx.x, (size_t)7); }
