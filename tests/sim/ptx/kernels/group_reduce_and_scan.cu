// launch: k<<<1, 128>>>(i32[128]=rand, i32[384])
// expect: clean
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;
__global__ void k(const int* in, int* out) {
    auto block = cg::this_thread_block();
    auto tile = cg::tiled_partition<16>(block);
    int t = block.thread_rank(), v = in[t];
    out[t] = cg::reduce(tile, v, cg::greater<int>());
    out[128 + t] = cg::inclusive_scan(tile, v);
    auto same = cg::labeled_partition(cg::tiled_partition<32>(block), v % 3);
    out[256 + t] = cg::reduce(same, v, cg::plus<int>());
}
