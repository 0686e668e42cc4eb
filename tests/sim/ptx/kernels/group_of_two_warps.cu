// launch: k<<<2, 128>>>(i32[256]=rand, i32[256])
// expect: clean
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__global__ void k(const int* in, int* out) {
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    int i = blockIdx.x * 128 + threadIdx.x;
    out[i] = cg::reduce(tile, in[i], cg::plus<int>());
}
