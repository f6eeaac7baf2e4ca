//===- images.cu - Filters and convolution layers -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Images are row-major, and tensors are channel by height by width.
//
//===----------------------------------------------------------------------===//

__constant__ float binomial[9] = {1, 8, 28, 56, 70, 56, 28, 8, 1};
__constant__ float sharpen[5][5] = {{0, 0, -1, 0, 0},
                                    {0, -1, -2, -1, 0},
                                    {-1, -2, 17, -2, -1},
                                    {0, -1, -2, -1, 0},
                                    {0, 0, -1, 0, 0}};

// The width is a multiple of 128; pixels outside the image are zero.
extern "C" __global__ void blur_rows(const float *in, float *out, int width) {
  __shared__ float line[128 + 8];
  int x = blockIdx.x * 128 + threadIdx.x;
  in += blockIdx.y * width;
  line[threadIdx.x + 4] = in[x];
  if (threadIdx.x < 4) {
    line[threadIdx.x] = x >= 4 ? in[x - 4] : 0;
    line[threadIdx.x + 132] = x + 128 < width ? in[x + 128] : 0;
  }
  __syncthreads();
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 9; k++)
    sum += binomial[k] * line[threadIdx.x + k];
  out[blockIdx.y * width + x] = sum / 256;
}

extern "C" __global__ void blur_columns(const float *in, float *out, int width,
                                        int height, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y < radius || y >= height - radius)
    return;
  float sum = 0;
  for (int k = -radius; k <= radius; k++)
    sum += binomial[4 + k] * in[(y + k) * width + x];
  out[y * width + x] = sum / 256;
}

extern "C" __global__ void sharpen_5x5(const float *in, float *out, int width,
                                       int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  float sum = 0;
  for (int j = 0; j < 5; j++)
    for (int i = 0; i < 5; i++) {
      int sx = x + i - 2, sy = y + j - 2;
      if (sx >= 0 && sx < width && sy >= 0 && sy < height)
        sum += sharpen[j][i] * in[sy * width + sx];
    }
  out[y * width + x] = sum;
}

// Halves an interleaved RGB image; width and height are the result's.
extern "C" __global__ void downsample_rgb(const unsigned char *in,
                                          unsigned char *out, unsigned width,
                                          unsigned height) {
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  unsigned pitch = width * 6, from = 2 * y * pitch + x * 6;
  for (unsigned c = 0; c < 3; c++)
    out[(y * width + x) * 3 + c] =
        (in[from + c] + in[from + 3 + c] + in[from + pitch + c] +
         in[from + pitch + 3 + c] + 2) /
        4;
}

// A 3 by 3 layer without padding, one output channel for each blockIdx.z.
extern "C" __global__ void convolution_layer(const float *__restrict__ in,
                                             const float *__restrict__ weights,
                                             float *__restrict__ out,
                                             int channels, int height,
                                             int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int filter = blockIdx.z;
  if (x >= width - 2 || y >= height - 2)
    return;
  float sum = 0;
  for (int c = 0; c < channels; c++)
    for (int j = 0; j < 3; j++)
      for (int i = 0; i < 3; i++)
        sum += in[(c * height + y + j) * width + x + i] *
               weights[((filter * channels + c) * 3 + j) * 3 + i];
  out[(filter * (height - 2) + y) * (width - 2) + x] = fmaxf(sum, 0);
}

// Windows do not overlap; height and width are the result's.
extern "C" __global__ void max_pool(const float *in, float *out, int count,
                                    int height, int width, int window) {
  for (int index = blockIdx.x * blockDim.x + threadIdx.x; index < count;
       index += blockDim.x * gridDim.x) {
    int x = index % width, y = index / width % height,
        c = index / width / height;
    const float *plane = in + c * height * width * window * window;
    float best = -INFINITY;
    for (int j = y * window; j < (y + 1) * window; j++)
      for (int i = x * window; i < (x + 1) * window; i++)
        best = fmaxf(best, plane[j * width * window + i]);
    out[index] = best;
  }
}
