/* A bin's density is right only if its width is the range of mass that its objects can have. So the lowest
 * bin starts where the catalogue is complete, and where all particles have one mass every edge lies half way
 * between two multiples of it. */
#include "analysis/mass_function.h"

#include "base/maths.h"

static const double BINS_PER_DEX = 5;

/* Mean particle masses that differ by less than this part are taken to be the same. */
static const double SAME_MASS = 1e-6;

/* With unequal particles the cut in members is blurred in mass. It ends this many standard deviations up. */
static const double BLUR_DEVIATIONS = 2;

typedef struct binning {
    double particle_mass; /* 0 if the particles' masses differ */
    double complete_from; /* the least mass at which no object is missing */
} binning;

static double mean_particle_mass(const hw_mass_object *object) {
    return object->mass / (double)object->members;
}

static double common_particle_mass(hw_mass_sample sample) {
    double common = 0;
    for (const hw_mass_object *object = sample.objects; object < sample.objects + sample.count; object++) {
        if (object->mass == 0) continue;
        if (common == 0) common = mean_particle_mass(object);
        if (fabs(mean_particle_mass(object) - common) > SAME_MASS * common) return 0;
    }
    return common;
}

/* An upper bound on the mean particle mass of the objects just under the cut, judged by those just over it.
 * It is 0 if there are none, as when only halos far above the cut have stars. */
static double particle_mass_at_cut(hw_mass_sample sample) {
    const hw_mass_object *end = sample.objects + sample.count;
    uint64_t fewest = UINT64_MAX;
    for (const hw_mass_object *object = sample.objects; object < end; object++)
        if (object->mass > 0) fewest = HW_MIN(fewest, object->members);
    if (fewest >= 2 * (uint64_t)sample.min_members) return 0;
    double count = 0, sum = 0, squares = 0, greatest = 0;
    for (const hw_mass_object *object = sample.objects; object < end; object++) {
        if (object->mass == 0 || object->members >= 2 * fewest) continue;
        double logarithm = log(mean_particle_mass(object));
        greatest = fmax(greatest, mean_particle_mass(object));
        count++;
        sum += logarithm;
        squares += logarithm * logarithm;
    }
    if (count == 0) return 0;
    double mean = sum / count;
    return fmin(exp(mean + BLUR_DEVIATIONS * sqrt(fmax(squares / count - mean * mean, 0))), greatest);
}

/* Half way between the multiples of the particle mass that lie either side of an edge. */
static double between_multiples(const binning *self, double edge) {
    return self->particle_mass > 0 ? (ceil(edge / self->particle_mass) - 0.5) * self->particle_mass : edge;
}

static binning binning_for(hw_mass_sample sample) {
    double common = common_particle_mass(sample);
    binning self = {.particle_mass = common > 0 ? common : sample.particle_mass};
    if (sample.min_members > 1)
        self.complete_from = between_multiples(
            &self, (sample.min_members - 0.5) * (common > 0 ? common : particle_mass_at_cut(sample)));
    return self;
}

static double lower_edge(const binning *self, int bin) {
    return fmax(between_multiples(self, pow(10, bin / BINS_PER_DEX)), self->complete_from);
}

static bool is_counted(const binning *self, double mass) {
    return mass > 0 && mass >= self->complete_from;
}

/* By the edges as they are reported, however the logarithm rounds. */
static int bin_of(const binning *self, double mass) {
    int bin = (int)floor(log10(mass) * BINS_PER_DEX) + 1;
    while (mass < lower_edge(self, bin)) bin--;
    return bin;
}

/* Drops the bins that are too narrow to hold a multiple of the particle mass. Returns how many are left. */
static size_t set_densities(hw_mass_bin *rows, size_t count, double volume) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        hw_mass_bin row = rows[i];
        if (row.mass_high == row.mass_low) continue;
        double per_object = 1 / (log10(row.mass_high / row.mass_low) * volume);
        row.mass = row.mass_low * sqrt(row.mass_high / row.mass_low);
        row.number_density = (double)row.count * per_object;
        row.error = sqrt((double)row.count) * per_object;
        rows[kept++] = row;
    }
    return kept;
}

hw_status hw_mass_function_fill(hw_mass_function *function, hw_buffer *bins, hw_mass_sample sample,
                                hw_error *error) {
    const binning self = binning_for(sample);
    const hw_mass_object *end = sample.objects + sample.count;
    double lightest = INFINITY, heaviest = 0;
    for (const hw_mass_object *object = sample.objects; object < end; object++) {
        if (!is_counted(&self, object->mass)) continue;
        lightest = fmin(lightest, object->mass);
        heaviest = fmax(heaviest, object->mass);
    }
    if (heaviest == 0) return HW_OK;
    int first = bin_of(&self, lightest), last = bin_of(&self, heaviest);
    size_t count = (size_t)(last - first) + 1;
    HW_TRY(hw_buffer_reserve(bins, count, sizeof(hw_mass_bin), error));
    hw_mass_bin *rows = bins->data;
    for (int bin = first; bin <= last; bin++)
        rows[bin - first] =
            (hw_mass_bin){.mass_low = lower_edge(&self, bin), .mass_high = lower_edge(&self, bin + 1)};
    for (const hw_mass_object *object = sample.objects; object < end; object++)
        if (is_counted(&self, object->mass)) rows[bin_of(&self, object->mass) - first].count++;
    function->rows = rows;
    function->count = set_densities(rows, count, function->volume);
    return HW_OK;
}
