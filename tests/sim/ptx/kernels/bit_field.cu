// launch: k<<<1, 32>>>(i32[32]=rand, i32[32])
// expect: clean
struct Flags { unsigned low : 4, high : 4; };
__global__ void k(const int* in, int* out) {
    __shared__ Flags s[32];
    s[threadIdx.x].low = in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = s[31 - threadIdx.x].low;
}
