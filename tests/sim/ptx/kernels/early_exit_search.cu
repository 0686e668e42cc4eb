// launch: k<<<1, 64>>>(i32[256]=iota, i32[64]=rand, i32[64], 256)
// expect: clean
__global__ void k(const int* sorted, const int* wanted, int* out, int n) {
    int low = 0, high = n - 1, key = wanted[threadIdx.x];
    while (low <= high) {
        int mid = (low + high) / 2;
        if (sorted[mid] == key) { out[threadIdx.x] = mid; return; }
        if (sorted[mid] < key) low = mid + 1; else high = mid - 1;
    }
    out[threadIdx.x] = -1;
}
