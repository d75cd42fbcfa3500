#include "dde/measure/output_variables.h"

#include "fleet/smoother.h"
#include "scenario/keys.h"
#include "signal/limits.h"

double power_bins(const Settings *settings)
{
    return floor_tolerant(settings->run.duration / settings->record.power_interval);
}

static double bin_centre(const Settings *settings, size_t index)
{
    return ((double)index + 0.5) * settings->record.power_interval;
}

static const Axis power_time_axis = {
    .name = "power_time",
    .unit = "s",
    .long_name = "time",
    .set_by = (const char *const[]){"run.duration", "record.power_interval", NULL},
    .length = power_bins,
    .value = bin_centre,
};

/* With the spectrum off it serves only the line amplitudes, and is quietly brought within range. */
double segment_size(const Settings *settings)
{
    const double size = round(settings->record.segment / settings->record.power_interval);
    if (settings->record.spectrum || (size >= MIN_SEGMENT && size <= MAX_SEGMENT))
        return size;
    return clamp(lesser(size, power_bins(settings)), MIN_SEGMENT, MAX_SEGMENT);
}

static double frequency_count(const Settings *settings)
{
    return floor(segment_size(settings) / 2) + 1;
}

static double frequency(const Settings *settings, size_t index)
{
    return (double)index / (segment_size(settings) * settings->record.power_interval);
}

static const Axis frequency_axis = {
    .name = "frequency",
    .unit = "Hz",
    .long_name = "frequency",
    .set_by = (const char *const[]){"record.segment", "record.power_interval", NULL},
    .length = frequency_count,
    .value = frequency,
};

static double job_count(const Settings *settings)
{
    return (double)settings->fleet.jobs;
}

static double job_number(const Settings *settings, size_t index)
{
    (void)settings;
    return (double)index;
}

static const Axis job_axis = {
    .name = "job",
    .unit = "1",
    .long_name = "job",
    .whole_numbers = true,
    .set_by = (const char *const[]){"fleet.jobs", NULL},
    .padded = true,
    .length = job_count,
    .value = job_number,
};

static AxisValues domain_names(const Point *point)
{
    return (AxisValues){.count = point->site->count, .labels = point->site->names};
}

static const Axis domain_axis = {"domain", "1", "domain", .listing = domain_names};

static AxisValues priorities(const Point *point)
{
    return (AxisValues){.count = point->job_table->priority_count,
                        .values = point->job_table->priorities};
}

static const Axis priority_axis = {"priority", "1", "priority", .listing = priorities};

static AxisValues limit_names(const Point *point)
{
    static const char *const names[ALL_LIMITS + 1] = {
        "swing", "ramp", "band_rms", "rule1", "rule2", "rule3", "rule4", "rule5", "rule6"};
    (void)point;
    return (AxisValues){.count = ALL_LIMITS, .labels = names};
}

static const Axis limit_axis = {"limit", "1", "limit", .listing = limit_names};

static bool spectrum_wanted(const Settings *settings)
{
    return settings->record.spectrum;
}

static bool phases_wanted(const Settings *settings)
{
    return settings->record.phases || settings->record.phase_series;
}

static bool phase_series_wanted(const Settings *settings)
{
    return settings->record.phase_series;
}

static bool locking_wanted(const Settings *settings)
{
    return settings->record.locking || settings->record.phase_series;
}

bool job_rates_wanted(const Settings *settings)
{
    return phases_wanted(settings) || locking_wanted(settings);
}

static bool job_power_wanted(const Settings *settings)
{
    return settings->record.job_power;
}

static bool has_cap(const Settings *settings)
{
    return isfinite(settings->throttle.cap) || settings->domains > 0;
}

static bool has_window(const Settings *settings)
{
    return isfinite(settings->limits.window);
}

static bool has_ramp_time(const Settings *settings)
{
    return isfinite(settings->limits.ramp_time);
}

static bool has_band(const Settings *settings)
{
    return settings->limits.band.count > 0;
}

static bool has_limits(const Settings *settings)
{
    return limits_are_set(&settings->limits);
}

/* A picture of the power needs the cap and the limits beside it. */
static bool cap_wanted(const Settings *settings)
{
    return has_cap(settings) && series_wanted(settings);
}

static bool limits_wanted(const Settings *settings)
{
    return has_limits(settings) && series_wanted(settings);
}

static bool charge_series_wanted(const Settings *settings)
{
    return has_storage(settings) && series_wanted(settings);
}

static bool fills_gaps(const Settings *settings)
{
    return settings->smoother.floor > 0 || smoother_ramps(&settings->smoother);
}

static bool has_priorities(const Settings *settings)
{
    return settings->file_columns & HAS_PRIORITY;
}

static bool has_domains(const Settings *settings)
{
    return settings->domains > 0;
}

static bool domain_series_wanted(const Settings *settings)
{
    return has_domains(settings) && series_wanted(settings);
}

// clang-format off
#define HAS_RULE(n) \
    static bool has_rule##n(const Settings *settings) \
    { \
        return rule_is_set(&settings->limits.rules[(n) - 1]); \
    }
HAS_RULE(1) HAS_RULE(2) HAS_RULE(3) HAS_RULE(4) HAS_RULE(5) HAS_RULE(6)

#define RULE(n) \
    [DDE_RULE + (n) - 1] = {"dde_rule" #n, "W", "measure of limits.rule" #n, \
                            .wanted = has_rule##n, .headline = true}

const Variable dde_variables[DDE_VARIABLES] = {
    [DDE_R] = {"dde_r", "1", "order parameter", {&harmonic_axis}, .headline = true},
    [DDE_R_STD] = {"dde_r_std", "1", "standard deviation of the order parameter", {&harmonic_axis}},
    [DDE_R_DRIFT] = {"dde_r_drift", "1", "drift of the order parameter", {&harmonic_axis}},
    [DDE_R_FLOOR] = {"dde_r_floor", "1", "order parameter of independent jobs"},
    [DDE_R_TWISTED] = {"dde_r_twisted", "1", "twisted order parameter"},
    [DDE_LINE_AMPLITUDE] = {"dde_line_amplitude", "W", "amplitude of the power's harmonic",
                            {&harmonic_axis}},
    [DDE_PSD] = {"dde_psd", "W^2/Hz", "spectral density of power", {&frequency_axis},
                 spectrum_wanted},
    [DDE_POWER_MEAN] = {"dde_power_mean", "W", "mean power", .headline = true},
    [DDE_POWER_STD] = {"dde_power_std", "W", "standard deviation of power", .headline = true},
    [DDE_POWER_PEAK] = {"dde_power_peak", "W", "peak power", .headline = true},
    [DDE_AMPLIFICATION] = {"dde_amplification", "1", "swing over that of independent jobs",
                           .headline = true},
    [DDE_THROUGHPUT] = {"dde_throughput", "1", "throughput over that of unthrottled jobs",
                        .headline = true},
    [DDE_THROTTLE_MEAN] = {"dde_throttle_mean", "1", "mean slowdown"},
    [DDE_TIME_OVER_CAP] = {"dde_time_over_cap", "1", "share of the time over the cap",
                           .wanted = has_cap, .headline = true},
    [DDE_SWING] = {"dde_swing", "W", "greatest peak to peak within limits.window",
                   .wanted = has_window, .headline = true},
    [DDE_RAMP] = {"dde_ramp", "W/s", "fastest change over limits.ramp_time",
                  .wanted = has_ramp_time, .headline = true},
    [DDE_BAND_RMS] = {"dde_band_rms", "W", "RMS of power within limits.band",
                      .wanted = has_band, .headline = true},
    RULE(1), RULE(2), RULE(3), RULE(4), RULE(5), RULE(6),
    [DDE_LIMITS_MET] = {"dde_limits_met", "1", "1 if every limit is kept, else 0",
                        .wanted = has_limits, .headline = true},
    [DDE_LIMIT_SHARE] = {"dde_limit_share", "1", "measure over its limit", {&limit_axis},
                         limits_wanted},
    [DDE_SWING_LIMIT] = {"dde_swing_limit", "W", "least limit on a peak to peak",
                         .wanted = limits_wanted},
    [DDE_CAP] = {"dde_cap", "W", "cap of the whole site", .wanted = cap_wanted},
    [DDE_STORAGE_POWER_PEAK] = {"dde_storage_power_peak", "W", "most power given or taken",
                                .wanted = has_storage, .headline = true},
    [DDE_STORAGE_CHARGE_MIN] = {"dde_storage_charge_min", "1", "least state of charge",
                                .wanted = has_storage},
    [DDE_STORAGE_CHARGE_MAX] = {"dde_storage_charge_max", "1", "greatest state of charge",
                                .wanted = has_storage},
    [DDE_STORAGE_CYCLES] = {"dde_storage_cycles", "1", "equivalent full cycles a day",
                            .wanted = has_storage},
    [DDE_STORAGE_LOSS] = {"dde_storage_loss", "W", "mean power lost in storage",
                          .wanted = has_storage, .headline = true},
    [DDE_STORAGE_CHARGE_SERIES] = {"dde_storage_charge_series", "1", "state of charge",
                                   {&power_time_axis}, charge_series_wanted},
    [DDE_EXTRA_ENERGY] = {"dde_extra_energy", "1", "energy of dummy work over that of real work",
                          .wanted = fills_gaps, .headline = true},
    [DDE_PRIORITY_THROUGHPUT] = {"dde_priority_throughput", "1", "throughput of each priority",
                                 {&priority_axis}, has_priorities},
    [DDE_DOMAIN_R] = {"dde_domain_r", "1", "order parameter", {&domain_axis, &harmonic_axis},
                      has_domains},
    [DDE_DOMAIN_POWER_MEAN] = {"dde_domain_power_mean", "W", "mean power", {&domain_axis},
                               has_domains},
    [DDE_DOMAIN_POWER_PEAK] = {"dde_domain_power_peak", "W", "peak power", {&domain_axis},
                               has_domains},
    [DDE_DOMAIN_HEADROOM] = {"dde_domain_headroom", "W", "cap less mean power", {&domain_axis},
                             has_domains},
    [DDE_DOMAIN_AMPLIFICATION] = {"dde_domain_amplification", "1",
                                  "swing over that of independent jobs", {&domain_axis}, has_domains},
    [DDE_DOMAIN_THROTTLE_MEAN] = {"dde_domain_throttle_mean", "1", "mean slowdown", {&domain_axis},
                                  has_domains},
    [DDE_DOMAIN_TIME_OVER_CAP] = {"dde_domain_time_over_cap", "1", "share of the time over the cap",
                                  {&domain_axis}, has_domains},
    [DDE_DOMAIN_POWER_SERIES] = {"dde_domain_power_series", "W", "power",
                                 {&domain_axis, &power_time_axis}, domain_series_wanted},
    [DDE_R_SERIES] = {"dde_r_series", "1", "order parameter", {&time_axis, &harmonic_axis},
                      series_wanted},
    [DDE_POWER_SERIES] = {"dde_power_series", "W", "power", {&power_time_axis}, series_wanted},
    [DDE_THROTTLE_SERIES] = {"dde_throttle_series", "1", "slowdown", {&power_time_axis},
                             series_wanted},
    [DDE_PHASE] = {"dde_phase", "cycle", "final phase, unwrapped", {&job_axis}, phases_wanted},
    [DDE_JOB_RATE] = {"dde_job_rate", "Hz", "achieved iteration rate", {&job_axis}, phases_wanted},
    [DDE_JOB_POWER] = {"dde_job_power", "W", "power", {&power_time_axis, &job_axis},
                       job_power_wanted},
    [DDE_JOB_NATURAL_RATE] = {"dde_job_natural_rate", "Hz", "iteration rate with no throttle",
                              {&job_axis}, phases_wanted},
    [DDE_PHASE_SERIES] = {"dde_phase_series", "cycle", "phase, unwrapped", {&time_axis, &job_axis},
                          phase_series_wanted},
    [DDE_FREQUENCY] = {"dde_frequency", "Hz", "mean achieved rate", .wanted = locking_wanted,
                       .headline = true},
    [DDE_LOCKED_SHARE] = {"dde_locked_share", "1", "share of the jobs that are locked",
                          .wanted = locking_wanted, .headline = true},
    [DDE_LOCKED_FREQUENCY] = {"dde_locked_frequency", "Hz", "rate of the locked jobs",
                              .wanted = locking_wanted},
    [DDE_LOCK_TIME] = {"dde_lock_time", "s", "time to lock", .wanted = locking_wanted,
                       .headline = true},
};
// clang-format on

const char *const dde_cautions[] = {
    "did not settle: an order parameter still drifts; raise run.duration",
    "saturated: the throttle stays at throttle.max_slowdown",
    "never throttled: power stays under the cap, so the jobs are independent",
    "harmonics unresolved: record.power_interval is too long for some line amplitudes",
    "too short: under two periods are measured, so there is no spectrum",
    "long delay: the throttle first answers the jobs after the transient; raise run.duration",
    "cap cannot be met: no slowdown that is allowed brings the mean power under it",
    "clipped: over 1% of the time is spent at throttle.max_slowdown, so results depend on it",
    NULL,
};
