/* `fmod`, which is several times slower than a division of integers. Times, hashes and checksums all have a whole
   divisor. */
static inline double engine_remainder(double dividend, double divisor)
{
    const double limit = MAX_SAFE_INTEGER;
    if (!(fabs(dividend) <= limit && divisor >= 1 && divisor <= limit) || (int64_t)divisor != divisor)
        return fmod(dividend, divisor);
    int64_t whole = dividend;
    /* A remainder always fits in a double, so the sum is exact. */
    return copysign(whole % (int64_t)divisor + (dividend - whole), dividend);
}
