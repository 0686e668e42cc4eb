// launch: conv<<<(2, 2), (16, 16)>>>(f32[784]=rand, f32[784], 28)
// expect: clean
__global__ void conv(const float* in, float* out, int n) {
    __shared__ float tile[16][16];
    int x = blockIdx.x * 14 + threadIdx.x - 1, y = blockIdx.y * 14 + threadIdx.y - 1;
    bool inside = x >= 0 && x < n && y >= 0 && y < n;
    tile[threadIdx.y][threadIdx.x] = inside ? in[y * n + x] : 0.0f;
    __syncthreads();
    if (inside && threadIdx.x >= 1 && threadIdx.x < 15 && threadIdx.y >= 1 && threadIdx.y < 15) {
        float sum = 0;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++) sum += tile[threadIdx.y + dy][threadIdx.x + dx];
        out[y * n + x] = sum;
    }
}
