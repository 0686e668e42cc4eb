// launch: mandel<<<(2, 2), (16, 8)>>>(i32[512], 32, 16)
// expect: clean
#include <cuComplex.h>
__global__ void mandel(int* out, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, n = 0;
    cuFloatComplex c = make_cuFloatComplex(x * 3.0f / w - 2, y * 2.0f / h - 1), z = c;
    while (n < 20 && cuCabsf(z) < 2) { z = cuCaddf(cuCmulf(z, z), c); n++; }
    out[y * w + x] = n;
}
