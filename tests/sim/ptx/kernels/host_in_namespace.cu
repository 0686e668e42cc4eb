// launch: ops::scale<<<1, 32>>>(f32[32]=rand, 2)
// expect: clean
#include <cstdio>
#include <vector>
namespace ops {
namespace detail { __device__ __forceinline__ float times(float a, float b) { return a * b; } }
__global__ void scale(float* x, float by) { x[threadIdx.x] = detail::times(x[threadIdx.x], by); }
void launch(std::vector<float>& v, cudaStream_t s = 0) { scale<<<1, 32, 0, s>>>(v.data(), 2); }
}
extern "C" {
void solve(float* x) { ops::scale<<<1, 32>>>(x, 1); cudaDeviceSynchronize(); }
}
