/* The tables of the power spectrum and the mass function. */
#include "io/results/row_writer.h"
#include "io/results/table_writer.h"

static char *power_row(const hw_rows *self, size_t row, char *to) {
    const hw_power_bin *bin = (const hw_power_bin *)self->values + row;
    to = hw_put_double(hw_put_double(hw_put_double(to, bin->k), bin->power), bin->raw_power);
    return hw_put_whole(hw_put_whole(to, bin->modes), bin->past_nyquist);
}

hw_status hw_write_power(hw_output *output, hw_world *world, const hw_power *power, hw_error *error) {
    hw_rows rows = {{"k,power,raw_power,modes,past_nyquist", "", ""},
                    power_row,
                    world,
                    power->rows,
                    .count = power->count};
    return hw_write_rows(output, rows, (hw_progress){0}, error);
}

static char *mass_row(const hw_rows *self, size_t row, char *to) {
    const hw_mass_bin *bin = (const hw_mass_bin *)self->values + row;
    to = hw_put_double(hw_put_double(hw_put_double(to, bin->mass), bin->mass_low), bin->mass_high);
    return hw_put_double(hw_put_double(hw_put_whole(to, bin->count), bin->number_density), bin->error);
}

hw_status hw_write_mass_function(hw_output *output, hw_world *world, const hw_mass_function *function,
                                 hw_error *error) {
    hw_rows rows = {{"mass,mass_low,mass_high,count,number_density,error", "", ""},
                    mass_row,
                    world,
                    function->rows,
                    .count = function->count};
    return hw_write_rows(output, rows, (hw_progress){0}, error);
}
