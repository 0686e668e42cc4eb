// launch: k<<<1, 32>>>(f32[32])
// expect: clean
#include <cuda/std/array>
#include <cuda/std/utility>
#include <cuda/std/complex>
__global__ void k(float* out) {
    cuda::std::array<float, 3> a = {1, 2, 3};
    auto [p, q] = cuda::std::pair<int, float>{1, 2};
    cuda::std::complex<float> z(p, q);
    float s = 0;
    for (float v : a) s += v;
    for (int v : {4, 5}) s += v;
    out[threadIdx.x] = s + (z * z).real();
}
