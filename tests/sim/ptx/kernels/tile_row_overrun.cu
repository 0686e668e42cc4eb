// launch: k<<<1, (16, 16)>>>(f32[256]=rand, f32[256])
// expect: out_of_bounds
__global__ void k(const float* in, float* out) {
    __shared__ float a[16][16], b[16][16];
    int x = threadIdx.x, y = threadIdx.y;
    a[y][x] = b[y][x] = in[y * 16 + x];
    __syncthreads();
    out[y * 16 + x] = a[y + 1][x] + b[x][y];  // fault
}
