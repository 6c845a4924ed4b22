int twice(int number, int size);

int twice(int number, int size) {
    (void)size;
    return 2 * number;
}
