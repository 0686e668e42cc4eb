// launch: fill<<<1, 32>>>(u8[512]=zeros, f64[32])
// expect: clean
struct Entry { char tag; double value; };
__global__ void fill(Entry* entries, double* out) {
    __shared__ Entry staged[32];
    int t = threadIdx.x;
    staged[t].tag = t;
    staged[t].value = t * 0.5;
    __syncthreads();
    Entry e = staged[31 - t];
    out[t] = e.value + e.tag;
    entries[t].value = e.value;
}
