#include "signal/band_filter.h"

/* `corner` is in cycles a sample. */
static Biquad butterworth(double corner, bool passes_high)
{
    if (corner <= 0 || corner > 0.499)
        return (Biquad){.b0 = 1};
    const double k = tan(PI * corner), scale = 1 / (1 + sqrt(2) * k + k * k);
    const double b0 = passes_high ? scale : k * k * scale;
    return (Biquad){.b0 = b0,
                    .b1 = passes_high ? -2 * b0 : 2 * b0,
                    .b2 = b0,
                    .a1 = 2 * (k * k - 1) * scale,
                    .a2 = (1 - sqrt(2) * k + k * k) * scale};
}

BandFilter band_filter_for(double low, double high, double interval)
{
    return (BandFilter){.high_pass = butterworth(low * interval, true),
                        .low_pass = butterworth(high * interval, false)};
}
