// launch: k<<<1, 2>>>(f32[2]=rand)
// expect: clean
#include <cinttypes>
#include <cstdio>
__global__ void k(float* x) { printf("%d %5.2f %s %c %lu %p %x %% %e %*d %" PRId64 "\n", threadIdx.x, x[0], "hi", 'a', sizeof(x), x, 255, 1.5, 3, 4, (int64_t)9); }
