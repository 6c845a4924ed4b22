/* The given half of the lab: every rank has the mesh, and calls mesh_paths for its share of the sources. */
#include "driver.h"

#include "mesh_picture.h"
#include "paths.h"
#include "shares.h"

#include <errno.h>

enum { MOST_SOURCES = 15, MOST_PRINTED = 12, NOT_SET = -2 };

static Mesh mesh_of(const Arrays *input) {
    return (Mesh){ARRAY_COUNT(input, "points", Point), ARRAY_COUNT(input, "first corner", int) - 1,
                  ARRAY(input, "points", Point), ARRAY(input, "first corner", int),
                  ARRAY(input, "corners", int)};
}

/* The answer's arrays have one row for each source. */
static void solve(const Arrays *input, Arrays *answer) {
    Mesh mesh = mesh_of(input);
    int n = mesh.vertex_count, source_count = ARRAY_COUNT(input, "sources", int);
    Slice mine = driver_slice(source_count, driver_rank());
    float *distances = case_owns(share_unset(mine.count * n));
    int *previous = CASE_ARRAY(int, mine.count *n);
    for (int i = 0; i < mine.count * n; i++) previous[i] = NOT_SET;
    for (int i = 0; i < mine.count; i++)
        mesh_paths(&mesh, ARRAY(input, "sources", int)[mine.first + i], distances + i * n, previous + i * n);
    share_collect(distances, ARRAY_ADD(answer, "distance", double, source_count *n), source_count, n);
    share_gather(previous, ARRAY_ADD(answer, "previous", int, source_count *n), source_count, n, MPI_INT);
}

static void read_mesh(const char *path, Arrays *input, char error[LINES_ERROR]) {
    Mesh mesh;
    if (!mesh_read(path, &mesh, error)) return;
    ARRAY_PUT(input, "points", Point, mesh.points, mesh.vertex_count);
    ARRAY_PUT(input, "first corner", int, mesh.first_corner, mesh.face_count + 1);
    ARRAY_PUT(input, "corners", int, mesh.corners, mesh.first_corner[mesh.face_count]);
    mesh_free(&mesh);
}

/* Lists the vertices from v back to the source, and counts them. It ends even if `previous` is wrong. */
static int walk_back(const int *previous, int n, int v, int *path) {
    int length = 0;
    for (; v >= 0 && v < n && length < n; v = previous[v]) path[length++] = v;
    return length;
}

/* Vertices are printed as the file numbers them, from 1. */
static void report(const Mesh *mesh, int source, const double *distance, const int *previous,
                   const char *picture) {
    int n = mesh->vertex_count, reached = 0, farthest = source, *path = CASE_ARRAY(int, n);
    double sum = 0;
    for (int v = 0; v < n; v++) {
        if (distance[v] == UNREACHABLE) continue;
        reached++;
        sum += distance[v];
        if (distance[v] > distance[farthest]) farthest = v;
    }
    printf("From vertex %d: %d reached, farthest %d at %.6g, distances sum to %.7g\n", source + 1, reached,
           farthest + 1, distance[farthest], sum);
    int length = walk_back(previous, n, farthest, path);
    printf("The way back has %d edge%s:", length - 1, length == 2 ? "" : "s");
    for (int i = 0; i < length; i++)
        if (i < MOST_PRINTED || i == length - 1) printf(i > MOST_PRINTED ? " ... %d" : " %d", path[i] + 1);
    printf("\n");
    float *shades = CASE_ARRAY(float, n);
    for (int v = 0; v < n; v++) shades[v] = (float)distance[v];
    if (picture && !mesh_draw(picture, mesh, shades, path, length)) {
        fprintf(stderr, "cannot write %s: %s\n", picture, strerror(errno));
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

static void run(int count, char **arguments) {
    const char *ending = strrchr(arguments[count - 1], '.');
    const char *picture = count > 1 && ending && strcmp(ending, ".svg") == 0 ? arguments[--count] : NULL;
    if (count - 1 > MOST_SOURCES) driver_refuse("there may be at most %d sources", MOST_SOURCES);
    Arrays input = driver_read(arguments[0], read_mesh);
    Mesh mesh = mesh_of(&input);
    if (picture && mesh.face_count > MESH_MOST_DRAWN)
        driver_refuse("a picture may have at most %d faces, and this mesh has %d", MESH_MOST_DRAWN,
                      mesh.face_count);
    int n = mesh.vertex_count, source_count = count > 1 ? count - 1 : 1,
        *sources = ARRAY_ADD(&input, "sources", int, source_count);
    for (int i = 1; i < count; i++) sources[i - 1] = driver_number("SOURCE", arguments[i], 1, n) - 1;
    Arrays answer = driver_solve(&input);
    for (int i = 0; i < source_count && driver_rank() == 0; i++)
        report(&mesh, sources[i], ARRAY(&answer, "distance", double) + i * n,
               ARRAY(&answer, "previous", int) + i * n, i == 0 ? picture : NULL);
}

int main(int argc, char **argv) {
    return driver_main(
        argc, argv,
        &(Driver){"mesh-paths FILE.obj [SOURCE...] [PICTURE.svg]", 1, 2 + MOST_SOURCES, run, solve});
}
