// launch: k<<<1, 64>>>(i32[64]=rand, i32[64]=zeros, i32[2]=zeros)
// expect: clean
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(const int* in, int* out, int* counts) {
    if (in[threadIdx.x] > 99) {
        auto g = cg::coalesced_threads();
        int first = 0;
        if (g.thread_rank() == g.size() - 1) first = atomicAdd(&counts[threadIdx.x / 32], g.size());
        out[threadIdx.x / 32 * 32 + g.shfl(first, g.size() - 1) + g.thread_rank()] = in[threadIdx.x];
    }
}
