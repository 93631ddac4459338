#include "files/numbers.h"

numbers read_numbers(const char *path, const char *header) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    char line[1024] = "";
    numbers table = {.columns = 1, .header = header};
    while (fgets(line, sizeof line, file)) table.rows++;
    rewind(file);
    assert_non_null(fgets(line, sizeof line, file));
    table.rows--;
    line[strcspn(line, "\n")] = '\0';
    assert_string_equal(line, header);
    for (const char *letter = header; *letter; letter++) table.columns += *letter == ',';
    table.cells = zeroed_array(table.rows * table.columns, sizeof *table.cells);
    for (double *cell = table.cells; fgets(line, sizeof line, file);) {
        char *text = line, *end;
        for (size_t column = 0; column < table.columns; column++) {
            double value = strtod(text, &end);
            *cell++ = end > text ? value : NAN;
            text = end + strcspn(end, ",\n");
            assert_int_equal(*text++, column + 1 < table.columns ? ',' : '\n');
        }
    }
    fclose(file);
    return table;
}

const double *row_of(const numbers *table, size_t row) {
    assert_true(row < table->rows);
    return &table->cells[row * table->columns];
}

const double *cell_of(const numbers *table, size_t row, const char *name) {
    const double *cell = row_of(table, row);
    for (const char *at = table->header;
         strcspn(at, ",") != strlen(name) || strncmp(at, name, strlen(name)) != 0; cell++) {
        at = strchr(at, ',');
        assert_non_null(at++);
    }
    return cell;
}

void write_sample(const char *path, const sample *source) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    int dimensions = dimensions_of(source);
    bool softened = source->particles[0].softening >= 0;
    fprintf(file, "id,mass,x,vx,y,vy%s%s\n", dimensions == 3 ? ",z,vz" : "", softened ? ",softening" : "");
    for (size_t row = 0; row < source->count; row++) {
        const hw_particle *particle = &source->particles[row];
        fprintf(file, "%llu,%.17g", (unsigned long long)particle->id, particle->mass);
        for (int axis = 0; axis < dimensions; axis++)
            fprintf(file, ",%.17g,%.17g", particle->position[axis], particle->velocity[axis]);
        if (softened) fprintf(file, ",%.17g", particle->softening);
        fputc('\n', file);
    }
    assert_int_equal(fclose(file), 0);
}

void read_volume(const char *path, sample *target) {
    expect(0, "halowell convert %s --out ../converted.csv", path);
    numbers table = read_numbers("../converted.csv", "id,kind,x,y,z,vx,vy,vz,mass,softening,pinned");
    for (size_t row = 0; row < table.rows; row++) {
        const double *cells = row_of(&table, row);
        hw_particle *added = add_point(target, cells[2], cells[3], cells[4], cells[8], HW_AUTO_SOFTENING);
        added->id = (uint64_t)cells[0];
        memcpy(added->velocity, &cells[5], sizeof added->velocity);
    }
    free(table.cells);
}
