// launch: k<<<1, 32>>>(i64[32]=rand, i64[64])
// expect: clean
__global__ void k(const unsigned long long* in, unsigned long long* out) {
    unsigned long long a = in[threadIdx.x] * 0x9E3779B97F4A7C15ull;
    unsigned __int128 p = (unsigned __int128)a * (a + 12345);
    out[threadIdx.x] = p >> 64;
    out[32 + threadIdx.x] = p % (1000000007ull + threadIdx.x);
}
