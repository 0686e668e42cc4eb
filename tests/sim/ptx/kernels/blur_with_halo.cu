// launch: blur<<<(3, 2), (16, 16)>>>(u8[1200]=rand, u8[1200], 40, 30)
// expect: clean
__constant__ int weights[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};
__global__ void blur(const unsigned char* in, unsigned char* out, int w, int h) {
    __shared__ unsigned char tile[18][18];
    for (int i = threadIdx.y * 16 + threadIdx.x; i < 18 * 18; i += 256) {
        int x = min(max((int)blockIdx.x * 16 + i % 18 - 1, 0), w - 1), y = min(max((int)blockIdx.y * 16 + i / 18 - 1, 0), h - 1);
        tile[i / 18][i % 18] = in[y * w + x];
    }
    __syncthreads();
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y, sum = 0;
    for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++) sum += weights[dy][dx] * tile[threadIdx.y + dy][threadIdx.x + dx];
    if (x < w && y < h) out[y * w + x] = sum / 16;
}
