/* The given half of the lab: it cuts the plate into tiles, puts each on its rank's GPU, and calls relax. */
#include "driver.h"

#include "cuda_check.h"
#include "own_device.h"
#include "relax.h"

enum { WIDEST = 1 << 14, MOST_STEPS = 1000000, DOWN = 0, ACROSS = 1 };

static Slice part_of(int length, int part, int parts) {
    int first = length * part / parts;
    return (Slice){first, length * (part + 1) / parts - first};
}

/* Leaves the tile's owned cells in their places in `result`. */
static void relax_tile(const float *plate, float *result, int columns, Slice down, Slice across, int steps,
                       MPI_Comm grid) {
    size_t pitch = (size_t)(across.count + 2) * sizeof(float), height = (size_t)down.count + 2;
    float *d_tile = NULL, *d_spare = NULL, *d_result = NULL;
    CUDA_CHECK(cudaMalloc((void **)&d_tile, height * pitch));
    CUDA_CHECK(cudaMalloc((void **)&d_spare, height * pitch));
    CUDA_CHECK(cudaMemcpy2D(d_tile, pitch, plate + down.first * (columns + 2) + across.first,
                            (size_t)(columns + 2) * sizeof(float), pitch, height, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(d_spare, d_tile, height * pitch, cudaMemcpyDeviceToDevice));
    CUDA_CHECK(cudaDeviceSynchronize());
    MPI_Barrier(grid);
    TIMED(d_result = relax(d_tile, d_spare, down.count, across.count, steps, grid));
    if (d_result == d_tile || d_result == d_spare)
        CUDA_CHECK(cudaMemcpy2D(result + down.first * columns + across.first, (size_t)columns * sizeof(float),
                                d_result + across.count + 3, pitch, (size_t)across.count * sizeof(float),
                                (size_t)down.count, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_spare));
    CUDA_CHECK(cudaFree(d_tile));
}

static void solve(const Arrays *input, Arrays *answer) {
    if (!MPIX_Query_cuda_support())
        driver_refuse("this lab needs a CUDA-aware MPI. Without one, use: make run BACKEND=gpu");
    use_own_device();
    int columns = *ARRAY(input, "columns", int),
        rows = ARRAY_COUNT(input, "plate", float) / (columns + 2) - 2;
    int shape[2] = {0, 0}, place[2];
    MPI_Dims_create(driver_ranks(), 2, shape);
    if (shape[DOWN] > rows) shape[DOWN] = rows; /* the ranks that are left over take no part */
    if (shape[ACROSS] > columns) shape[ACROSS] = columns;
    MPI_Comm grid;
    MPI_Cart_create(MPI_COMM_WORLD, 2, shape, (const int[]){false, false}, false, &grid);

    float *result = CASE_ARRAY(float, rows *columns);
    if (grid != MPI_COMM_NULL) {
        MPI_Cart_coords(grid, driver_rank(), 2, place);
        relax_tile(ARRAY(input, "plate", float), result, columns, part_of(rows, place[DOWN], shape[DOWN]),
                   part_of(columns, place[ACROSS], shape[ACROSS]), *ARRAY(input, "steps", int), grid);
        MPI_Comm_free(&grid);
    }
    MPI_Reduce(driver_rank() == 0 ? MPI_IN_PLACE : result, result, rows * columns, MPI_FLOAT, MPI_SUM, 0,
               MPI_COMM_WORLD);
    double *plate = ARRAY_ADD(answer, "plate", double, driver_rank() == 0 ? rows * columns : 0);
    for (int i = 0; driver_rank() == 0 && i < rows * columns; i++) plate[i] = result[i];
}

static void run(int count, char **arguments) {
    (void)count;
    int n = driver_number("N", arguments[0], 1, WIDEST),
        steps = driver_number("STEPS", arguments[1], 0, MOST_STEPS);
    Attempt attempt = suite_attempt(suite_input("rows=%d,columns=%d,steps=%d", n, n, steps));
    if (driver_rank() == 0)
        printf("%d x %d cells after %d steps: %d wrong\n", n, n, steps, attempt.wrong_values);
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"halo-overlap N STEPS", 2, 2, run, solve});
}
