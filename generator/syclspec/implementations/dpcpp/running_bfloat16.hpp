// The run-time compiler crashes when it links its own library of bfloat16 conversions. It does not
// link that library for a source that defines them. These round to the nearest, ties to even.
#ifdef __SYCL_DEVICE_ONLY__
extern "C" SYCL_EXTERNAL float __devicelib_ConvertBF16ToFINTEL(const uint16_t &bits) noexcept {
  return __builtin_bit_cast(float, uint32_t(bits) << 16);
}

extern "C" SYCL_EXTERNAL uint16_t __devicelib_ConvertFToBF16INTEL(const float &value) noexcept {
  uint32_t bits = __builtin_bit_cast(uint32_t, value);
  if ((bits & 0x7fffffff) > 0x7f800000) return bits >> 16 | 0x40; // a NaN stays one
  return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

#define SYCLSPEC_CONVERSIONS(N)                                                                    \
  extern "C" SYCL_EXTERNAL void __devicelib_ConvertBF16ToFINTELVec##N(const uint16_t *from,        \
                                                                      float *to) noexcept {        \
    for (int k = 0; k < N; ++k) to[k] = __devicelib_ConvertBF16ToFINTEL(from[k]);                  \
  }                                                                                                \
  extern "C" SYCL_EXTERNAL void __devicelib_ConvertFToBF16INTELVec##N(const float *from,           \
                                                                      uint16_t *to) noexcept {     \
    for (int k = 0; k < N; ++k) to[k] = __devicelib_ConvertFToBF16INTEL(from[k]);                  \
  }
SYCLSPEC_CONVERSIONS(1)
SYCLSPEC_CONVERSIONS(2)
SYCLSPEC_CONVERSIONS(3)
SYCLSPEC_CONVERSIONS(4)
SYCLSPEC_CONVERSIONS(8)
SYCLSPEC_CONVERSIONS(16)
#endif
