// launch: k<<<1, 32>>>(f32[32]=rand)
// expect: clean
#include <stdio.h>
__host__ void fill(float* x, int n) { for (int i = 0; i < n; i++) x[i] = rand(); }
__host__ __device__ inline int up(int a, int b) {
#ifdef __CUDA_ARCH__
    return (a + b - 1) / b;
#else
    return std::div(a, b).quot;
#endif
}
static __global__ void k(float x[]) { x[threadIdx.x] = up(threadIdx.x, 3); }
__host__ int main(void) { k<<<1, 32>>>(0); }
