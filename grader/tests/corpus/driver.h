/* A lab's driver in small: code that is not the student's, and runs solve() as two cases. */
void clinic_case_begin(int index);
void clinic_case_end(void);
static void solve(int index);

int main(void) {
    start();
    for (int index = 0; index < 2; index++) {
        clinic_case_begin(index);
        solve(index);
        MPI_Barrier(WORLD);
        clinic_case_end();
    }
    return finish();
}
