// launch: twice<<<1, 32>>>(f32[32]=rand, 32)
// expect: clean
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/sort.h>
#include <iostream>
struct Negate { __host__ __device__ float operator()(float x) const { return -x; } };
__global__ void twice(float* x, int n) { if (threadIdx.x < n) x[threadIdx.x] = 2 * Negate()(x[threadIdx.x]); }
int main() {
    thrust::device_vector<float> d(32, 1.0f);
    twice<<<1, 32>>>(thrust::raw_pointer_cast(d.data()), 32);
    std::cout << d[0] << std::endl;
}
