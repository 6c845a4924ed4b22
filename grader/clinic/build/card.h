/* The real GPU, if there is one, as NVIDIA's driver describes it, and what stands in the way of using it. */
#ifndef CLINIC_BUILD_CARD_H
#define CLINIC_BUILD_CARD_H

#include "clinic/system/trouble.h"

#include <stdbool.h>

enum { OLDEST_ARCHITECTURE = 75, CARD_NAME_BYTES = 256 };

/* Versions are CUDA's: 12090 is 12.9. */
typedef struct {
    char name[CARD_NAME_BYTES];
    int architecture; /* such as 90; 0 if no GPU answers */
    int driver_version, toolkit_version;
    bool wsl_driver_hidden; /* WSL2 has a driver, and another was loaded in its place */
    int devices;
} Card;

Card card_survey(void);
Advice card_advice(const Card *card);

int card_architecture(void);
/* The card's name. Ends the process by fail() if there is none, or it cannot be used. */
const char *card_require(void);

#endif
