// args: --grid rows --block 256 --let rows --buffer 'logits=rows*vocab' --buffer target=rows --buffer loss=rows --requires 'rows >= 1 && rows <= 4096 && vocab >= 1 && vocab <= 65536 && target[_] >= 0 && target[_] < vocab'
// expect: proved
// why: A barrier separates the loss from the gradients.
__global__ void classify(float *logits, const int *target, float *loss, int vocab)
{
    float *row = logits + (size_t)blockIdx.x * vocab;
    const int t = target[blockIdx.x];
    if (threadIdx.x == 0)
        loss[blockIdx.x] = -logf(row[t]);
    __syncthreads();
    for (int i = vocab - 1 - threadIdx.x; i >= 0; i -= blockDim.x)
        row[i] -= i == t;
}
