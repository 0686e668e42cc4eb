// launch: rows<<<1, 32>>>(f32[1024]=rand, f32[32])
// expect: clean
__global__ void rows(const float* in, float* out) {
    __shared__ float tile[32][34];
    for (int r = 0; r < 32; r++) tile[r][threadIdx.x] = in[r * 32 + threadIdx.x];
    __syncthreads();
    float sum = 0;
    for (int c = 0; c < 32; c++) sum += tile[threadIdx.x][c];
    out[threadIdx.x] = sum;
}
