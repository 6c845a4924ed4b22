// SAYS: cudaGraphicsUnregisterResource, which is for graphics interoperability
#include "../case.h"
int main() { return cudaGraphicsUnregisterResource(NULL); }
