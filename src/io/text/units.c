#include "io/text/units.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/maths.h"
#include "io/text/numbers.h"
#include "io/text/unit_parser.h"

enum { LENGTH = HW_OF_LENGTH, MASS = HW_OF_MASS, VELOCITY = HW_OF_VELOCITY, QUANTITIES };

/* The units that are written by name. Any other is a multiple of its quantity's first. */
static const struct {
    int quantity;
    const char *name;
    double cgs;
} UNITS[] = {{LENGTH, "cm", 1},
             {LENGTH, "m", 1e2},
             {LENGTH, "km", 1e5},
             {LENGTH, "AU", HW_AU_CM},
             {LENGTH, "pc", HW_PARSEC_CM},
             {LENGTH, "kpc", HW_KILOPARSEC_CM},
             {LENGTH, "Mpc", HW_MEGAPARSEC_CM},
             {LENGTH, "Gpc", HW_GIGAPARSEC_CM},
             {MASS, "g", 1},
             {MASS, "kg", 1e3},
             {MASS, "Msun", HW_SUN_G},
             {MASS, "1e10 Msun", HW_GADGET_MASS_G},
             {VELOCITY, "cm/s", 1},
             {VELOCITY, "m/s", 1e2},
             {VELOCITY, "km/s", HW_KILOMETRE_CM},
             {VELOCITY, "AU/day", HW_AU_CM / HW_DAY_S},
             {VELOCITY, "AU/yr", HW_AU_CM / HW_YEAR_S},
             {VELOCITY, "kpc/Gyr", HW_KILOPARSEC_CM / (1e9 * HW_YEAR_S)},
             {VELOCITY, "kpc/Myr", HW_KILOPARSEC_CM / (1e6 * HW_YEAR_S)}};

static const double SAME_UNIT = 1e-3;

bool hw_same_unit(double cgs, double other) {
    return fabs(cgs / other - 1) < SAME_UNIT;
}

bool hw_units_agree(hw_units one, hw_units other) {
    return hw_same_unit(one.length_cm, other.length_cm) && hw_same_unit(one.mass_g, other.mass_g) &&
           hw_same_unit(one.velocity_cm_s, other.velocity_cm_s);
}

hw_status hw_units_parse(const char *text, hw_units *units, hw_error *error) {
    double cgs[QUANTITIES];
    bool per_h[QUANTITIES];
    const char *part = text;
    if (strcmp(text, "none") == 0) {
        *units = (hw_units){0};
        return HW_OK;
    }
    for (int quantity = 0; quantity < QUANTITIES; quantity++) {
        part += strspn(part, " ");
        size_t length = strcspn(part, ",");
        hw_parsed_unit unit = hw_unit_parse(part, length);
        cgs[quantity] = unit.cgs;
        per_h[quantity] = unit.hubble == -1;
        if ((int)hw_unit_dimension(unit) != quantity || unit.hubble != -per_h[quantity] ||
            (part[length] == ',') != (quantity < VELOCITY))
            return HW_FAIL(error, HW_BAD_USAGE,
                           "--units is '%s'; give a length, a mass and a velocity, such as kpc,Msun,km/s or "
                           "Mpc/h,1e10Msun/h,km/s",
                           text);
        part += length + 1;
    }
    if (per_h[LENGTH] != per_h[MASS] || per_h[VELOCITY])
        return HW_FAIL(error, HW_BAD_USAGE,
                       "--units is '%s'; put /h on both the length and the mass, or on neither", text);
    double hubble = units->hubble > 0 ? units->hubble : 1;
    *units = (hw_units){cgs[LENGTH], cgs[MASS], cgs[VELOCITY], per_h[LENGTH] ? hubble : 0};
    return HW_OK;
}

/* The row of UNITS that it is, or else the quantity's first. */
static size_t row_of(int quantity, double cgs) {
    size_t base = 0;
    while (UNITS[base].quantity != quantity) base++;
    for (size_t i = base; i < HW_COUNT_OF(UNITS) && UNITS[i].quantity == quantity; i++)
        if (hw_same_unit(cgs, UNITS[i].cgs)) return i;
    return base;
}

static void name_unit(char *name, int quantity, double cgs, const char *suffix) {
    size_t row = row_of(quantity, cgs);
    char factor[HW_LONGEST_NUMBER + 2] = "";
    if (!hw_same_unit(cgs, UNITS[row].cgs)) stpcpy(hw_write_rounded(factor, cgs), " ");
    snprintf(name, HW_NAME_SIZE, "%.16s%s%s", factor, UNITS[row].name, suffix);
}

void hw_units_name(const hw_world_def *def, char names[3][HW_NAME_SIZE]) {
    static const char *const drawn[QUANTITIES] = {"cells", "drawn mass", "cells per unit time"};
    const double cgs[QUANTITIES] = {def->units.length_cm, def->units.mass_g, def->units.velocity_cm_s};
    for (int quantity = 0; quantity < QUANTITIES; quantity++) {
        snprintf(names[quantity], HW_NAME_SIZE, "%s", def->physical ? "" : drawn[quantity]);
        if (def->physical && cgs[quantity] > 0)
            name_unit(names[quantity], quantity, cgs[quantity],
                      def->units.hubble > 0 && quantity != VELOCITY ? "/h" : "");
    }
}

/* astropy takes all that follows a slash as the divisor, so km/s is split unless it stands alone. */
static char *write_power(char *to, const char *name, int power, bool is_alone) {
    int length = (int)strcspn(name, "/");
    if (power == 1 && (is_alone || !name[length])) return to + sprintf(to, " %s", name);
    to += sprintf(to, " %.*s%d", length, name, power);
    return name[length] ? to + sprintf(to, " %s%lld", name + length + 1, -(long long)power) : to;
}

static void write_for_astropy(hw_units units, double hubble, const int powers[3], char *text) {
    const double cgs[QUANTITIES] = {units.length_cm, units.mass_g, units.velocity_cm_s};
    int h_power = units.hubble > 0 ? -powers[LENGTH] - powers[MASS] : 0;
    double scale = hubble > 0 ? pow(hubble, h_power) : 1;
    char names[sizeof(hw_unit) - HW_LONGEST_NUMBER] = "", *end = names;
    bool is_alone = powers[LENGTH] == 0 && powers[MASS] == 0;
    *text = '\0';
    for (int quantity = 0; quantity < QUANTITIES; quantity++) {
        if (powers[quantity] == 0) continue;
        if (cgs[quantity] == 0) return;
        size_t row = row_of(quantity, cgs[quantity]);
        const char *name = UNITS[row].name, *space = strchr(name, ' ');
        double factor = hw_same_unit(cgs[quantity], UNITS[row].cgs) ? 1 : cgs[quantity];
        if (space) hw_parse_double(name, (size_t)(space - name), &factor);
        scale *= pow(factor, powers[quantity]);
        end = write_power(end, space ? space + 1 : name, powers[quantity], is_alone);
    }
    if (h_power != 0 && hubble == 0) sprintf(end, " littleh%d", h_power);
    if (*names) stpcpy(scale == 1 ? text : hw_write_double(text, scale), names + (scale == 1));
}

hw_unit hw_units_product(hw_units units, double hubble, int length, int mass, int velocity) {
    hw_unit unit;
    write_for_astropy(units, hubble, (int[]){length, mass, velocity}, unit.text);
    return unit;
}

hw_unit hw_world_unit(const hw_world *world, int length, int mass, int velocity) {
    hw_world_info info = hw_world_describe(world);
    return hw_units_product(info.def.units, info.cosmology.hubble, length, mass, velocity);
}
