// launch: mm<<<(2, 2), (16, 16)>>>(f32[1024]=rand, f32[1024]=rand, f32[1024], 32)
// expect: clean
__global__ void mm(const float* a, const float* bt, float* c, int n) {
    __shared__ float sa[16][16], sb[16][16];
    int x = threadIdx.x, y = threadIdx.y;
    float sum = 0;
    for (int k0 = 0; k0 < n; k0 += 16) {
        sa[y][x] = a[(blockIdx.y * 16 + y) * n + k0 + x];
        sb[y][x] = bt[(blockIdx.x * 16 + y) * n + k0 + x];
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += sa[y][k] * sb[x][k];
        __syncthreads();
    }
    c[(blockIdx.y * 16 + y) * n + blockIdx.x * 16 + x] = sum;
}
