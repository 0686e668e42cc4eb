// launch: vote<<<1, 32>>>(i32[32]=rand, i32[32])
// expect: clean
__global__ void vote(const int* in, unsigned* out) {
    int t = threadIdx.x;
    if (t < 10) out[t] = __ballot_sync(0xffffffff, in[t] > 100);
    else atomicExch(&out[t], ~__ballot_sync(0xffffffff, in[t] < 50));
}
