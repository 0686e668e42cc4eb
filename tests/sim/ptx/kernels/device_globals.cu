// launch: k<<<2, 32>>>(f32[64])
// expect: clean
__device__ float table[4] = {1.5f, 2.5f, 3.5f, 4.5f};
__device__ int calls;
__device__ int offset = 3;
__constant__ struct { float scale; int shift; } setting = {2.0f, 1};
const float local_table[3] = {1, 2, 3};
namespace maths { template <int N> __host__ __device__ constexpr int power(int x) { if constexpr (N == 0) return 1; else return x * power<N - 1>(x); } }
__global__ void __launch_bounds__(32) k(float* out) {
    int i = blockIdx.x * 32 + threadIdx.x;
    auto scaled = [&](float v) { return v * setting.scale + setting.shift; };
    atomicAdd(&calls, 1);
    out[i] = scaled(table[i % 4]) + maths::power<3>(i) + offset;
}
