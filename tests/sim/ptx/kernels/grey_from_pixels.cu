// launch: grey<<<2, 64>>>(u8[400]=rand, u8[300]=rand, u8[100], 100)
// expect: clean
__global__ void grey(const uchar4* rgba, const uchar3* rgb, unsigned char* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        uchar4 p = rgba[i];
        uchar3 q = rgb[i];
        out[i] = (unsigned char)(0.25f * p.x + 0.5f * p.y + 0.125f * q.z + 0.125f * q.x);
    }
}
