// launch: reverse<<<2, 64>>>(f32[128]=rand, f32[128])
// expect: clean
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void reverse(const float* in, float* out) {
    __shared__ float s[64];
    auto block = cg::this_thread_block();
    cg::memcpy_async(block, s, in + blockIdx.x * 64, sizeof(s));
    cg::wait(block);
    out[blockIdx.x * 64 + threadIdx.x] = s[63 - threadIdx.x];
}
