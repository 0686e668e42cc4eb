// launch: k<<<1, 64>>>(u8[64]=rand, i32[16])
// expect: clean
__global__ void k(const unsigned char* in, unsigned* out) {
    __shared__ __align__(4) unsigned char s[64];
    s[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    if (threadIdx.x < 16) out[threadIdx.x] = ((unsigned*)s)[threadIdx.x];
}
