#pragma once

typedef struct {
    double sine, cosine;
} glow64_direction;

// Of an angle in radians, within two units in the last place up to 2^20, and the same on every machine.
glow64_direction glow64_direction_of(double angle);
