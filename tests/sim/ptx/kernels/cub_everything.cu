// launch: total<<<1, 64>>>(f32[64]=rand, f32[1])
// expect: clean
#include <cub/cub.cuh>
__global__ void total(const float* in, float* out) {
    __shared__ cub::BlockReduce<float, 64>::TempStorage a;
    float sum = cub::BlockReduce<float, 64>(a).Sum(in[threadIdx.x]);
    if (threadIdx.x == 0) *out = sum;
}
